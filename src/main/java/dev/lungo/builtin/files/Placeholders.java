package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.safety.secret.MaskedFile;
import dev.lungo.safety.secret.Secrets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Stops the model from saving a placeholder over real content: a masked secret, or a comment such
 * as "rest of the file unchanged".
 */
final class Placeholders {
  /** A change that removes fewer lines than this is not checked for placeholder comments. */
  private static final int MIN_REMOVED_LINES = 3;

  private final Secrets secrets;

  /** Compiled on first use. */
  private static final class Patterns {
    /** A comment, or words after an ellipsis; but not a spread such as {@code ...rest}. */
    static final Pattern COMMENT =
        Pattern.compile("(//|\\{?/\\*|#|--|<!--|;|%|[(\\[]?(\\.{3} |…)).*");

    /**
     * Matches text that stands for omitted code, such as "existing methods..." or "rest unchanged".
     */
    static final Pattern OMISSION =
        Pattern.compile(
            "(?i)(?=.*(\\.{3}|…|unchanged|as before|the same|omitted|as is|brevity|here\\W*$))"
                + "\\W*((the|all|keep|your) )*"
                + "(rest|remain\\w*|existing|other|previous|original|same|unchanged|everything)\\b.*"
                + "|\\W*rest of (the )?(file|code|class|methods)\\W*"
                + "|\\W*(\\.{3}|…)(\\W*|.*(unchanged|omitted).*)");
  }

  Placeholders(Secrets secrets) {
    this.secrets = secrets;
  }

  /** The file's text with its secrets taken out, for the model to edit. */
  MaskedFile masked(Path file, String text) throws ToolException {
    return secrets.masked(file, text);
  }

  /** The new content of a file, with the real values in place of the file's own placeholders. */
  String restore(Path file, String before, String content) throws ToolException {
    if (!content.contains("[secret")) {
      return content;
    }
    MaskedFile masked = masked(file, before);
    return masked.restore(masked.mark(content));
  }

  /** Refuses a change from {@code before} to {@code after} that puts a comment in place of code. */
  void check(Path file, String before, String after) throws ToolException {
    if (before.isEmpty()) {
      return;
    }
    Set<String> old = lines(before);
    Set<String> now = lines(after);
    if (old.stream().filter(line -> !now.contains(line)).count() < MIN_REMOVED_LINES) {
      return;
    }
    for (String line : now) {
      if (!old.contains(line)
          && line.length() < 120
          && Patterns.COMMENT.matcher(line).matches()
          && Patterns.OMISSION.matcher(line).matches()) {
        throw new ToolException(
            file.getFileName()
                + ": the line `"
                + line
                + "` looks like a placeholder, and would be saved in place of real code. Send the"
                + " text in full, or change only parts with edit_file.");
      }
    }
  }

  private static Set<String> lines(String text) {
    Set<String> lines = new LinkedHashSet<>();
    text.lines().forEach(line -> lines.add(line.strip()));
    return lines;
  }
}
