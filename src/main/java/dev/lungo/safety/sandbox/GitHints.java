package dev.lungo.safety.sandbox;

import java.util.regex.Pattern;

/** Tells the model what to do when the output shows that the sandbox was in git's way. */
final class GitHints {
  private static final String SIGNING =
      "failed to sign|failed to write commit object|unable to sign the tag";
  private static final String LOCKED =
      "(?i)(\\.lock'|\\.git/(?!hooks)|FETCH_HEAD).*(read-only file system|operation not permitted)";
  private static final String CHECKOUT =
      "unable to (unlink|create file|rmdir).*(Read-only file system|resource busy)";

  private GitHints() {}

  /** Empty if there is no hint. */
  static String of(String output) {
    if (output.contains(" to sign ") || output.contains("commit object")) {
      if (Pattern.compile(SIGNING).matcher(output).find()) {
        return "This repository signs, and the sandbox hides the keys. Run the git command with"
            + " outside=true. Do not switch signing off.";
      }
    }
    if (output.contains("unable to ") && Pattern.compile(CHECKOUT).matcher(output).find()) {
      return "Git could not update files that are read-only here. See git status, and finish the"
          + " work with outside=true.";
    }
    return (output.contains("fatal: ") || output.contains("FETCH_HEAD"))
            && Pattern.compile(LOCKED).matcher(output).find()
        ? "Here the sandbox keeps .git read-only. Run it with outside=true."
        : "";
  }
}
