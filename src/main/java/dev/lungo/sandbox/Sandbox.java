package dev.lungo.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Failures;
import dev.lungo.conversation.Plain;
import dev.lungo.workspace.HostShell;
import dev.lungo.workspace.Runners;
import dev.lungo.workspace.Shell;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One session's sandbox. It is set up on first use, and ends with its {@link HostShell}. */
public final class Sandbox {
  private static final String INSTALL =
      "Install it with `sudo apt install bubblewrap` (or dnf, pacman, zypper, apk).";

  private final HostShell host;
  private final Bounds bounds;
  private final Runners runners;
  private @Nullable Machinery machinery;
  private volatile @Nullable String problem;

  private record Machinery(Policy policy, Jailer jailer) {}

  public Sandbox(HostShell host, Bounds bounds) {
    this.host = host;
    this.bounds = bounds;
    this.runners = new Runners(host);
  }

  /** Starts a sandbox to see whether that works here. If not, it says why and what to do. */
  public static Optional<String> check(Map<String, String> environment, Path workspace) {
    Path top = Objects.requireNonNullElse(View.real(workspace), workspace);
    Path nowhere = Path.of("/dev/null");
    try (HostShell host = new HostShell(environment)) {
      Bounds bounds =
          new Bounds(List.of(top), nowhere, List.of(), List.of(), List.of(), nowhere, false);
      return new Sandbox(host, bounds).prepare(false);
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
      Scratch scratch = new Scratch(host, bounds.cache());
      Jailer jailer =
          Seatbelt.MAC
              ? new Seatbelt(scratch::temporary, host.environment())
              : new Bubblewrap(host, find("bwrap").orElseThrow(), find("nsenter").orElseThrow());
      machinery = new Machinery(new Policy(bounds, host, scratch, !Seatbelt.MAC), jailer);
      host.whileOpen(() -> Caches.create(bounds));
      ByteArrayOutputStream said = new ByteArrayOutputStream();
      if (shell(network).start(":", bounds.roots().get(0), said).exit().join().status() != 0) {
        throw new IOException(said.toString(UTF_8));
      }
      return "";
    } catch (IOException failure) {
      machinery = null;
      String said = Plain.line(Failures.describe(failure), 200);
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
    Guarded guarded = new Guarded(bounds);
    View view = parts.policy().view(guarded, network);
    List<String> words = new ArrayList<>(parts.jailer().wrapper(view, guarded, network));
    words.add("/usr/bin/env");
    Caches.variables(bounds).forEach((name, value) -> words.add(name + "=" + value));
    String key = String.join("\0", words) + view.stamps();
    return new Confined(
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
    for (String folder : host.path()) {
      Path file = View.real(Path.of(folder, program));
      Path holder = file == null ? null : View.real(Path.of(folder));
      if (file != null
          && holder != null
          && Files.isExecutable(file)
          && !inWorkspace(holder)
          && !inWorkspace(file)) {
        return Optional.of(holder.resolve(program));
      }
    }
    return Optional.empty();
  }

  private boolean inWorkspace(Path path) {
    for (Path root : bounds.roots()) {
      if (path.startsWith(root) && root.getParent() != null) {
        return true;
      }
    }
    return false;
  }
}
