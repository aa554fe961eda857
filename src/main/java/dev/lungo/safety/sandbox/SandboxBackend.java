package dev.lungo.safety.sandbox;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Enforces a {@link MountPlan} on one operating system. */
interface SandboxBackend {

  /** The start of a command line that confines the program which follows it. */
  List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network) throws IOException;

  /**
   * Forwards a host port to a command without the network; null if the host can reach it already.
   */
  @Nullable PortRelay relay(int port) throws IOException;
}
