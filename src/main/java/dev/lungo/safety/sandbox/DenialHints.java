package dev.lungo.safety.sandbox;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Effect.Reach;
import dev.lungo.platform.files.HomeFolder;
import dev.lungo.platform.files.TemporaryFiles;
import dev.lungo.platform.process.SocketTable;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds out whether the sandbox made a command fail. The error lines say which paths and ports to
 * look at, and the mount plan and the host say whether those were really out of reach. Only a
 * missing login is a guess, and the hint says so. The proxy reports its own refusals.
 *
 * @param named the paths that the user's variables and git's settings name, with the setting's name
 * @param guarded the paths in the workspace that hold settings
 * @param checkouts the top folders of the repositories that are protected
 * @param direct whether the command had the host's network
 */
record DenialHints(
    MountPlan plan,
    SandboxConfig config,
    TemporaryFiles temporary,
    Map<Path, String> named,
    List<Path> credentials,
    List<Path> guarded,
    List<Path> checkouts,
    boolean direct) {
  private static final int MAX_LINES = 40;
  private static final int LAST_LINES = 4;
  private static final String WORD = "[\\w~./@+-]{2,300}";

  private static final List<String> READ_ONLY =
      Seatbelt.MAC
          ? List.of("operation not permitted", "eperm")
          : List.of("read-only file system", "erofs", "device or resource busy");
  private static final List<String> NO_DNS =
      split(
          "name resolution|nodename nor servname|unknownhostexception|eai_again|network is unreachable");
  private static final List<String> REFUSED =
      split("connection refused|econnrefused|t connect to server");
  private static final List<String> NO_LOGIN =
      split(
          "denied (publickey|could not read username|locate credentials|auth login|401 unauthorized|code e401|eneedauth");
  private static final List<String> OTHER_ERRORS =
      split(
          "no such|not found|not exist|enoent|denied|cannot|can't|could not|unable|failed|error|fatal|invalid|not defined|no new privileges");

  /** Empty if nothing points at the sandbox. */
  Optional<Denial> of(Effect.Run run, String output) {
    List<String> errors = new ArrayList<>();
    boolean failed = output.contains("[exit ") && !output.contains("[exit 0]");
    List<String> lines = output.lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      // A failure's last lines count in any wording and language.
      boolean last = failed && at >= lines.size() - LAST_LINES;
      if (last || (errors.size() < MAX_LINES && isError(lines.get(at)))) {
        errors.add(lines.get(at));
      }
    }
    String text = String.join("\n", errors);
    return errors.isEmpty()
        ? Optional.empty()
        : readOnly(run, errors)
            .or(() -> hidden(run, text))
            .or(() -> network(run, text))
            .or(() -> missingAccess(text));
  }

  private Optional<Denial> readOnly(Effect.Run run, List<String> errors) {
    List<String> lines = errors.stream().filter(line -> mentions(line, READ_ONLY)).toList();
    if (!lines.isEmpty() && plan.access(config.roots().get(0)) == Access.READ) {
      return Optional.of(
          new Denial(
              "Plan mode keeps the workspace read-only here; write in /tmp.", run.reach(), ""));
    }
    Optional<Path> repository = innerRepository(run, String.join("\n", lines));
    if (repository.isPresent()) {
      return denial(
          "The sandbox protects the repository "
              + repository.get()
              + ": it cannot be deleted or moved, nor its hooks changed.",
          "");
    }
    for (Path path : paths(String.join("\n", lines), run)) {
      boolean inWorkspace = config.roots().stream().anyMatch(path::startsWith);
      if (plan.access(path) == Access.WRITE || plan.access(path) == Access.PRIVATE) {
        continue;
      } else if (!inWorkspace && !path.toString().contains("/.git/")) {
        String why =
            path.startsWith("/tmp")
                ? ", since that folder is the user's own."
                : "; commands write the workspace and /tmp.";
        return denial("The sandbox keeps " + path + " read-only" + why, "sandbox.write");
      }
      // Git and undo explain their own read-only paths.
      return guarded.stream().noneMatch(path::startsWith) || path.toString().contains("/.git/")
          ? Optional.empty()
          : denial("The sandbox keeps " + path + " read-only, since it holds settings.", "");
    }
    return lines.isEmpty() || lines.stream().anyMatch(line -> line.contains("busy"))
        ? Optional.empty()
        : denial("Sandboxed commands write only the workspace and /tmp.", "");
  }

  /** A repository below a root whose git folder, or a folder above that, the errors name. */
  private Optional<Path> innerRepository(Effect.Run run, String errors) {
    List<Path> paths =
        words(errors, WORD).stream()
            .map(word -> run.directory().resolve(word).normalize())
            .filter(this::isBelowRoot)
            .toList();
    return checkouts.stream()
        .filter(this::isBelowRoot)
        .filter(
            top ->
                paths.stream()
                    .anyMatch(path -> top.startsWith(path) || path.startsWith(top.resolve(".git"))))
        .findFirst();
  }

  private boolean isBelowRoot(Path path) {
    return config.roots().stream().anyMatch(root -> path.startsWith(root) && !path.equals(root));
  }

  private Optional<Denial> hidden(Effect.Run run, String errors) {
    for (Path path : paths(errors + "\n" + run.command(), run)) {
      if (isHidden(path)) {
        return hides(path, named.getOrDefault(path, ""));
      }
    }
    List<String> words =
        words(run.command() + (errors.contains("(publickey") ? " ssh" : ""), "[\\w-]+");
    for (Map.Entry<Path, String> setting : named.entrySet()) {
      // DOCKER_HOST matters to docker, and SSH_AUTH_SOCK to ssh.
      String name = setting.getValue();
      String program = name.split("_", 2)[0].toLowerCase(Locale.ROOT);
      if ((errors.contains(name) || calls(words, program)) && isHidden(setting.getKey())) {
        return hides(setting.getKey(), name);
      }
    }
    for (Path store : credentials) {
      String program = String.valueOf(store.getFileName()).replace(".", "");
      if (calls(List.of(run.command().strip().split("\\s", 2)[0]), program)
          && Files.isDirectory(store)
          && isHidden(store)) {
        return hides(store, "");
      }
    }
    return Optional.empty();
  }

  /** Whether a word is the program, or of its family, as {@code kubectl} is of {@code .kube}. */
  private static boolean calls(List<String> words, String program) {
    return words.contains(program)
        || (program.startsWith("kube") && (words.contains("kubectl") || words.contains("helm")));
  }

  private Optional<Denial> hides(Path path, String setting) {
    String which = setting.isEmpty() ? "" : ", which " + setting + " names";
    if (plan.access(path) == Access.PRIVATE && Files.isRegularFile(path)) {
      return Optional.of(
          new Denial(
              path
                  + which
                  + " is in the host's /tmp, not the sandbox's. Open it with read_file, and commands can read it too.",
              Reach.SANDBOX,
              ""));
    }
    return denial("The sandbox hides " + path + which + ".", "sandbox.read");
  }

  private Optional<Denial> network(Effect.Run run, String errors) {
    if (!direct && mentions(errors, NO_DNS)) {
      return Optional.of(
          new Denial(
              "The sandbox reaches the network only through $HTTPS_PROXY, which this program did not use.",
              Reach.NETWORK,
              ""));
    } else if (Seatbelt.MAC || !mentions(errors, REFUSED)) {
      return Optional.empty();
    } else if (direct) {
      return Optional.of(
          new Denial(
              "With the network, localhost is the user's machine: jobs started without it are out of reach.",
              run.reach(),
              ""));
    }
    List<String> ports =
        words(
            errors + "\n" + run.command(), "(?<=[a-z\\d\\]][:/]|port |, )[1-9]\\d{1,4}(?![\\d.])");
    String cause =
        "The sandbox has its own localhost. A server of the user's takes their rule Network(localhost:%s).";
    Set<Integer> listening = SocketTable.listeningPorts(ProcessHandle.current());
    return ports.stream()
        .filter(port -> listening.contains(Integer.valueOf(port)))
        .findFirst()
        .or(() -> ports.isEmpty() ? Optional.of("PORT") : Optional.empty())
        .map(port -> new Denial(cause.formatted(port), Reach.NETWORK, ""));
  }

  private static Optional<Denial> missingAccess(String errors) {
    if (mentions(errors, List.of("no new privileges", "open display"))) {
      return denial("The sandbox has no sudo and no display.", "");
    }
    return mentions(errors, NO_LOGIN)
        ? denial("This may need one of the user's logins, which the sandbox hides.", "")
        : Optional.empty();
  }

  /** Whether the host has something at this path that a command could not see. */
  private boolean isHidden(Path path) {
    Path own = temporary.privateFolder();
    boolean hasOwn =
        own != null
            && plan.access(path) == Access.PRIVATE
            && path.startsWith("/tmp")
            && Files.exists(own.resolve(Path.of("/tmp").relativize(path)));
    return !plan.shows(path)
        && !hasOwn
        && path.getNameCount() > 1
        && Files.exists(path)
        && config.roots().stream().noneMatch(root -> root.startsWith(path))
        && !config.home().startsWith(path);
  }

  /** Each word that can be a path, as an absolute one with its links resolved. */
  private List<Path> paths(String text, Effect.Run run) {
    List<Path> paths = new ArrayList<>();
    for (String word :
        words(text.replace("$HOME/", "~/").replaceAll("(unix|file)://|\\w+://\\S*", " "), WORD)) {
      String name = word.replaceFirst("(?<=\\w)\\.$", "");
      if (name.contains("/")
          || name.startsWith(".")
          || plan.access(run.directory().resolve(name)) != plan.access(run.directory())) {
        Path path = run.directory().resolve(HomeFolder.expand(name, config.home()));
        path = Objects.requireNonNullElse(MountPlan.real(path), path.normalize());
        // A shell or a program puts its own name before an error.
        if (!(Files.isRegularFile(path) && Files.isExecutable(path) && plan.shows(path))) {
          paths.add(path);
        }
      }
    }
    return paths;
  }

  private static List<String> words(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .limit(1000)
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  private static Optional<Denial> denial(String cause, String setting) {
    return Optional.of(new Denial(cause, Reach.HOST, setting));
  }

  private static boolean isError(String line) {
    return mentions(line, OTHER_ERRORS)
        || mentions(line, READ_ONLY)
        || mentions(line, NO_DNS)
        || mentions(line, REFUSED)
        || mentions(line, NO_LOGIN);
  }

  private static boolean mentions(String text, List<String> signs) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String sign : signs) {
      if (lower.contains(sign)) {
        return true;
      }
    }
    return false;
  }

  private static List<String> split(String signs) {
    return List.of(signs.split("\\|", -1));
  }
}
