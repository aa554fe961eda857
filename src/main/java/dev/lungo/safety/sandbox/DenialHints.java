package dev.lungo.safety.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Guesses from a command's output whether the sandbox made it fail, and tells the model what to do
 * about it.
 */
final class DenialHints {
  private static final List<String> READ_ONLY =
      Seatbelt.MAC
          ? List.of("operation not permitted", "eperm")
          : List.of("read-only file system", "erofs", "device or resource busy");
  private static final List<String> PROGRAM_CACHES =
      List.of(".m2/wrapper", "/_npx", "pypoetry/virtualenvs");

  /** The proxy reports on its own connections. These come from a program that does not use it. */
  private static final List<String> NO_DNS =
      List.of(
          "temporary failure in name resolution",
          "nodename nor servname",
          "unknownhostexception",
          "eai_again",
          "network is unreachable");

  private static final List<String> HIDDEN =
      List.of(
          "docker.sock",
          "docker daemon",
          "failed to connect to bus",
          "on socket \"/",
          "through socket '/",
          "permission denied (publickey",
          "host key verification failed",
          "could not read from remote repository",
          "could not read username",
          "unable to locate credentials",
          "gh auth login",
          "401 unauthorized",
          "code e401",
          "eneedauth",
          "no new privileges",
          "cannot open display");
  private static final List<String> REFUSED =
      List.of(
          "connection refused",
          "econnrefused",
          "couldn't connect to server",
          "could not connect to server");

  private static final String GIT_WRITING =
      "\\bgit(\\s+-[Cc]\\s+\\S+|\\s+--\\S+){0,9}\\s+(add|am|bisect|branch|checkout|cherry-pick|commit"
          + "|fetch|gc|merge|mv|notes|pull|rebase|reset|restore|revert|rm|stash|submodule|switch|tag"
          + "|update-index|update-ref|worktree)(?![\\w-]|\\s+(list|show|status|--list|--show))";

  private DenialHints() {}

  /** Empty if nothing in the output points at the sandbox. */
  static String of(String output, boolean network) {
    String text = output.toLowerCase(Locale.ROOT);
    if (mentions(text, READ_ONLY) && mentions(text, PROGRAM_CACHES)) {
      return "Only a command with network=true may add a program to that cache.";
    } else if (mentions(text, READ_ONLY)) {
      return text.contains(".git/") || text.contains("fatal: ")
          ? "The sandbox keeps .git read-only. Run it with outside=true."
          : "The sandbox lets commands write only the workspace (not .git, .env or agent settings)"
              + " and $TMPDIR. Write there, or run it with outside=true.";
    } else if (mentions(text, HIDDEN)) {
      return "The sandbox hides logins and this machine's sockets. If it needs them, run it with outside=true.";
    } else if (!network && mentions(text, NO_DNS)) {
      return "The sandbox reaches the network only through $HTTPS_PROXY. If the program cannot use that, run it with network=true.";
    } else if (mentions(text, REFUSED) && !Seatbelt.MAC) {
      return network
          ? "With the network, localhost is the user's machine: jobs started without it are out of reach."
          : "The sandbox has its own localhost. A server outside it takes the user's rule Network(localhost:PORT), or network=true.";
    }
    return "";
  }

  /**
   * A hint for a failed command whose output shows no cause. Git does not always say that it could
   * not write.
   */
  static String ofFailed(String command) {
    return command.contains("git") && Pattern.compile(GIT_WRITING).matcher(command).find()
        ? "The sandbox keeps .git read-only. If git had to write there, run it with outside=true."
        : "";
  }

  /**
   * Whether the output suggests that a command could not write some read-only paths. Programs word
   * that in many ways, so a failure that names one of the paths counts too.
   */
  static boolean pointAt(List<Path> readOnly, String output, boolean failed) {
    if (readOnly.isEmpty()) {
      return false;
    }
    String text = output.toLowerCase(Locale.ROOT);
    return mentions(text, READ_ONLY)
        || mentions(
            text, List.of("readonly database", "read-only database", "ebusy", "cross-device"))
        || (failed
            && readOnly.stream()
                .anyMatch(path -> output.contains(String.valueOf(path.getFileName()))));
  }

  private static boolean mentions(String text, List<String> signs) {
    for (String sign : signs) {
      if (text.contains(sign)) {
        return true;
      }
    }
    return false;
  }
}
