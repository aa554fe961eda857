package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Corrects two slips that models make when they copy text into an edit: they keep the line numbers,
 * or they escape it once too often. It is tried only when the text as sent has no match.
 */
final class CopyingSlips {
  /** What tools put between a line's number and its text. */
  private static final List<String> SEPARATORS = List.of("\t", "→", ": ", "[:-]", " ?\\| ", "\\|");

  private static final Pattern ESCAPE = Pattern.compile("\\\\([nrt\"'`\\\\])");
  private static final Map<String, String> CONTROLS = Map.of("n", "\n", "r", "\r", "t", "\t");

  private CopyingSlips() {}

  /** The numbered lines must be at their numbers, or else in just one place. */
  static Optional<TextFile.Splice> withoutNumbers(String text, String old, String now) {
    for (String separator : SEPARATORS) {
      Pattern number = Pattern.compile("(?md)^ *(\\d{1,9})(?:" + separator + "|$)");
      Matcher first = number.matcher(old);
      // A copy that starts inside a line lacks the first number. Then the others must be right.
      boolean whole = first.lookingAt();
      String numbered = whole ? old : old.substring(old.indexOf('\n') + 1);
      if (!first.find(0)
          || !isOnEveryLine(number, numbered)
          || (!whole && !numbered.matches("(?s) *\\d+[\t→].*"))) {
        continue;
      }
      String bare = number.matcher(old).replaceAll("");
      // Where the text itself has numbers in front, nothing tells which kind a new line has.
      if (bare.isBlank() || (number.matcher(bare).find() && !isOnEveryLine(number, now))) {
        continue;
      }
      List<Integer> places = new ArrayList<>();
      for (int start = 0, line = 1; start >= 0; line++) {
        int end = text.indexOf('\n', start);
        int at = whole ? start : end - bare.indexOf('\n');
        boolean fits = at >= start && text.startsWith(bare, at);
        if (fits && line + (whole ? 0 : 1) == Integer.parseInt(first.group(1))) {
          places = List.of(at);
          break;
        } else if (fits && whole) {
          places.add(at);
        }
        start = end < 0 ? -1 : end + 1;
      }
      if (places.size() == 1) {
        // A new line that is only a number is text, unless all the lines have numbers.
        String fresh =
            isOnEveryLine(number, now)
                ? number.matcher(now).replaceAll("")
                : now.replaceAll("(?md)^ *\\d{1,9}" + separator, "");
        return Optional.of(
            new TextFile.Splice(places.get(0), places.get(0) + bare.length(), fresh));
      }
    }
    return Optional.empty();
  }

  private static boolean isOnEveryLine(Pattern number, String text) {
    return text.lines().allMatch(line -> number.matcher(line).lookingAt());
  }

  /** The text with one level of escapes undone. */
  static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(CONTROLS.getOrDefault(escape.group(1), escape.group(1))))
        .replace("\r\n", "\n");
  }

  /**
   * The new text of an edit whose old text has extra escapes. Its own are undone only if it is
   * escaped in just the same way, since a backslash can also be meant for the file.
   */
  static String unescapedLike(String old, String now) throws ToolException {
    Set<String> proven = escapesIn(old);
    Set<String> used = escapesIn(now);
    String rest = ESCAPE.matcher(now).replaceAll("");
    boolean same = proven.containsAll(used);
    for (String letter : proven) {
      same &= !rest.contains(CONTROLS.getOrDefault(letter, letter));
    }
    // After an odd number of plain quotes, an escape is inside a string of the program.
    for (String line : now.split("\\\\[nt]|\n")) {
      String plain = ESCAPE.matcher(line).replaceAll("");
      same &=
          "\"'`"
              .chars()
              .allMatch(quote -> plain.chars().filter(one -> one == quote).count() % 2 == 0);
    }
    if (!used.isEmpty() && !same) {
      throw new ToolException(
          "old_text is escaped once too often: it has a backslash where the file has none. Send"
              + " old_text and new_text again without the extra backslashes.");
    }
    return unescaped(now);
  }

  /**
   * A note if new text is one line with {@code \n} outside its strings. That may be meant for the
   * file, as in a regex, so it is saved as sent.
   */
  static String escapeNote(String now) {
    return now.contains("\\n")
            && now.strip().indexOf('\n') < 0
            && now.replace("\\\"", "")
                .replaceAll("\"[^\"]*\"|'[^']*'|`[^`]*`", "")
                .matches("(?s).*\\\\n.*")
        ? " Each \\n was saved as a backslash and an n, not as a line break."
        : "";
  }

  private static Set<String> escapesIn(String text) {
    Set<String> letters = new HashSet<>();
    ESCAPE.matcher(text).results().forEach(escape -> letters.add(escape.group(1)));
    return letters;
  }
}
