package dev.lungo.safety.sandbox;

import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Enforces a {@link MountPlan} on one operating system. */
interface SandboxBackend {

  /** The start of a command line that confines the program which follows it. */
  List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network) throws IOException;

  /** The same for a program that must not reach the proxy either, where that can be enforced. */
  default List<String> offlineWrapper(MountPlan plan, GuardedPaths guarded) throws IOException {
    return wrapper(plan, guarded, false);
  }

  /** The session's overlays; null on a system that has none. */
  default @Nullable Overlays overlays() throws IOException {
    return null;
  }

  /** The variables that send a command without the host's network to the proxy. */
  Map<String, String> proxyVariables(SandboxNetwork proxy) throws IOException;

  /** Makes the proxy reachable for such commands. It is quick if that is so already. */
  default void connect(SandboxNetwork proxy, Path privateFolder) throws IOException {}

  /**
   * Forwards a host port to a command without the network; null if the host can reach it already.
   */
  @Nullable PortRelay relay(int port) throws IOException;
}
