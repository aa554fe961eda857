package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.process.RunnerPool;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One session's sandbox. It is set up on first use, and ends with its {@link HostShell}. */
public final class SandboxLauncher {
  private static final String INSTALL =
      "Install it with `sudo apt install bubblewrap` (or dnf, pacman, zypper, apk).";

  private final HostShell host;
  private final SandboxConfig bounds;
  private final RunnerPool runners;
  private @Nullable Machinery machinery;
  private volatile @Nullable String problem;

  private record Machinery(MountPlanner policy, SandboxBackend jailer) {}

  public SandboxLauncher(HostShell host, SandboxConfig bounds) {
    this.host = host;
    this.bounds = bounds;
    this.runners = new RunnerPool(host);
  }

  /** Starts a sandbox to see whether that works here. If not, it says why and what to do. */
  public static Optional<String> check(Map<String, String> environment, Path workspace) {
    Path top = Objects.requireNonNullElse(MountPlan.real(workspace), workspace);
    Path nowhere = Path.of("/dev/null");
    try (HostShell host = new HostShell(environment)) {
      SandboxConfig bounds =
          new SandboxConfig(List.of(top), nowhere, List.of(), List.of(), List.of(), nowhere, false);
      return new SandboxLauncher(host, bounds).prepare(false);
    }
  }

  /** Gets a shell ready, the first time. Returns why there is no sandbox, if there is none. */
  public synchronized Optional<String> prepare(boolean network) {
    if (problem == null) {
      problem = lack().orElseGet(() -> open(network));
    }
    return Optional.of(problem).filter(text -> !text.isEmpty());
  }

  /** Whether there is a sandbox, as far as can be told without waiting. */
  public boolean seemsToWork() {
    String known = problem;
    return known == null ? lack().isEmpty() : known.isEmpty();
  }

  /** The confined shell. It fails, and runs nothing, if {@link #prepare} has not succeeded. */
  public Shell shell(boolean network) {
    return (command, directory, output) -> {
      try {
        return start(command, directory, output, network);
      } catch (IOException stale) {
        // A file that was to be covered may have gone meanwhile. The command has not begun.
        return start(command, directory, output, network);
      }
    };
  }

  /** A {@code PATH} for helpers that run unconfined, on which the system's programs come first. */
  static String trustedPath(HostShell host) {
    return "/usr/bin:/bin:" + String.join(":", host.path());
  }

  private Optional<String> lack() {
    if (HostShell.WINDOWS) {
      return Optional.of("Windows has none. Run lungo in WSL to get one.");
    } else if (Seatbelt.MAC) {
      return new File(Seatbelt.PROGRAM).exists()
          ? Optional.empty()
          : Optional.of(Seatbelt.PROGRAM + " is missing.");
    } else if (find("bwrap").isEmpty()) {
      return Optional.of("bubblewrap is missing. " + INSTALL);
    }
    return find("nsenter").isEmpty()
        ? Optional.of("nsenter is missing. Install util-linux.")
        : Optional.empty();
  }

  /** Returns what went wrong, or nothing. */
  private String open(boolean network) {
    try {
      ScratchFolder scratch = new ScratchFolder(host, bounds.cache());
      SandboxBackend jailer =
          Seatbelt.MAC
              ? new Seatbelt(scratch::temporary, host.environment())
              : new Bubblewrap(host, find("bwrap").orElseThrow(), find("nsenter").orElseThrow());
      machinery = new Machinery(new MountPlanner(bounds, host, scratch, !Seatbelt.MAC), jailer);
      host.whileOpen(() -> BuildCaches.create(bounds));
      ByteArrayOutputStream said = new ByteArrayOutputStream();
      if (shell(network).start(":", bounds.roots().get(0), said).exit().join().status() != 0) {
        throw new IOException(said.toString(UTF_8));
      }
      return "";
    } catch (IOException failure) {
      machinery = null;
      String said = PlainText.line(ErrorMessages.describe(failure), 200);
      boolean forbidden = said.contains("ermi") || said.contains("namespace");
      return "it cannot start here ("
          + said
          + ")."
          + (forbidden && !Seatbelt.MAC
              ? " Allow user namespaces for bwrap, as lungo's docs/sandbox.md describes."
              : "");
    }
  }

  private Shell.Running start(String command, Path directory, OutputStream output, boolean network)
      throws IOException {
    Machinery parts = machinery();
    GuardedPaths guarded = new GuardedPaths(bounds);
    MountPlan view = parts.policy().view(guarded, network);
    List<String> words = new ArrayList<>(parts.jailer().wrapper(view, guarded, network));
    words.add("/usr/bin/env");
    BuildCaches.variables(bounds).forEach((name, value) -> words.add(name + "=" + value));
    String key = String.join("\0", words) + view.stamps();
    return new SandboxedCommand(
        runners.start(words, key, command, directory, output),
        command,
        guarded,
        parts.jailer(),
        network);
  }

  private synchronized Machinery machinery() throws IOException {
    if (machinery == null) {
      throw new IOException("There is no sandbox.");
    }
    return machinery;
  }

  /** A program on the {@code PATH}, but not in a folder where a command could have put it. */
  private Optional<Path> find(String program) {
    return ProgramPath.of(host.environment()).findOutside(bounds.roots(), program);
  }
}
