package dev.lungo.safety.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of an unfinished rebase, cherry-pick or {@code git am} whatever would run a program if
 * the user continued it. The mirror keeps all of it, so it still runs in the sandbox.
 */
final class SequencerFiles {
  private static final String STRATEGY = "(ort|recursive|resolve|octopus|ours|subtree)";
  private static final String STEP =
      "(?s)[ \t]*((pick|reword|edit|squash|fixup|drop|label|reset|merge|update-ref|revert|break|noop"
          + "|[presfdltmub])(\\s.*)?|#.*|\r?)";
  private static final String APPLY_OPTIONS =
      "( '(-[pC]\\d+|--(whitespace=\\w+|ignore-[a-z-]+|reject|(directory|exclude|include)=[^']*))')*\n?";

  private SequencerFiles() {}

  /**
   * What the real repository may get of a file in the git folder.
   *
   * @param users what the real file holds now, which is the user's own and may stay
   */
  static @Nullable String harmless(String name, @Nullable String text, @Nullable String users) {
    if (text == null || text.equals(users)) {
      return text;
    } else if (name.endsWith("todo") || name.endsWith("todo.backup")) {
      List<String> own = Objects.requireNonNullElse(users, "").lines().toList();
      List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
      lines.replaceAll(
          line ->
              line.matches(STEP) || own.contains(line)
                  ? line
                  : "# Not run outside the sandbox: " + line);
      return String.join("\n", lines);
    } else if (name.endsWith("/strategy")) {
      return text.matches(STRATEGY + "\n?") ? text : null;
    } else if (name.endsWith("sequencer/opts")) {
      return text.replaceAll(
          "(?imd)^.*strategy(?!-option = [\\w=-]+$| = " + STRATEGY + "$).*\n?", "");
    } else if (name.endsWith("apply-opt")) {
      return text.matches(APPLY_OPTIONS) ? text : "\n";
    }
    return text;
  }
}
