package dev.lungo.safety.sandbox;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A system's means of enforcing a {@link MountPlan}. */
interface SandboxBackend {

  /** The words that go before a program to confine it. */
  List<String> wrapper(MountPlan view, GuardedPaths guarded, boolean network) throws IOException;

  /** Lets the host reach a port of a command without the network; null if it can already. */
  @Nullable PortRelay relay(int port) throws IOException;
}
