package dev.lungo.safety.sandbox;

import dev.lungo.platform.process.HostShell;
import java.nio.file.Path;

/** Decides what git may do in the sandbox. */
public final class SandboxedGit {
  SandboxedGit(HostShell host, SandboxConfig config) {}

  /** Adds git's folders to a plan that is otherwise complete. */
  void mount(MountPlan plan, GuardedPaths guarded, Path scratch, boolean keepsChanges) {}
}
