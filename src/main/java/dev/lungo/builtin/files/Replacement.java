package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The places in a text that one change of an edit replaces.
 *
 * @param where a description of those places, for the model
 * @param surprise shows what is saved, if that is not what the model sent or may have meant
 */
record Replacement(List<TextFile.Splice> splices, String where, String surprise) {
  private static final int MAX_NAMED = 8;
  private static final int MAX_PLACES = 100_000;

  /** Looks for an exact match, and otherwise falls back to {@link LooseMatch}. */
  static Replacement find(String text, EditFileTool.Change change) throws ToolException {
    String old = change.oldText().replace("\r\n", "\n");
    String now = change.newText().replace("\r\n", "\n");
    if (old.isEmpty() && !text.isEmpty()) {
      throw new ToolException("old_text is empty. To insert, repeat a neighbouring line.");
    }
    boolean all = Boolean.TRUE.equals(change.replaceAll());
    List<TextFile.Splice> splices = new ArrayList<>();
    int step = all ? Math.max(1, old.length()) : 1;
    for (int at = text.indexOf(old);
        at >= 0;
        at = old.isEmpty() ? -1 : text.indexOf(old, at + step)) {
      splices.add(new TextFile.Splice(at, at + old.length(), now));
      if (splices.size() > MAX_PLACES) {
        throw new ToolException("old_text matches too many places. Use a command.");
      }
    }
    if (splices.size() > 1 && !all) {
      throw new ToolException(
          "old_text matches "
              + where(text, splices)
              + ". Add neighbouring lines to single one out, or set replace_all.");
    } else if (splices.isEmpty()) {
      splices.add(LooseMatch.find(text, old, now).orElseThrow(() -> miss(text, old, now)));
    } else if (now.contains("\n") || old.contains("\n")) {
      for (int at = 0; at < splices.size(); at++) {
        splices.set(at, keepInBlock(text, splices.get(at), old, now));
      }
    }
    return new Replacement(splices, where(text, splices), surprise(text, splices, old, now));
  }

  /**
   * An exact match may begin after some of its line's indentation. That part would stay with
   * whatever line comes first, and be missing from the others. Where this would put a line into
   * another block, the match is widened to whole lines.
   */
  private static TextFile.Splice keepInBlock(
      String text, TextFile.Splice exact, String old, String now) throws ToolException {
    int lineStart = exact.start() - indentationBefore(text, exact.start());
    if (lineStart == exact.start() || old.lines().findFirst().orElse("").isBlank()) {
      return exact;
    } else if (now.isEmpty()) {
      return old.endsWith("\n") ? new TextFile.Splice(lineStart, exact.end(), "") : exact;
    }
    List<String> before = LooseMatch.lines(old);
    List<String> after = LooseMatch.lines(now);
    boolean shortIndent =
        !Indentation.leading(old).isEmpty()
            && old.stripTrailing().indexOf('\n') < 0
            && now.stripTrailing().indexOf('\n') >= 0;
    boolean firstMovesDown = !after.get(0).equals(before.get(0)) && after.contains(before.get(0));
    boolean otherMovesUp = !after.get(0).isBlank() && before.indexOf(after.get(0)) > 0;
    if (!shortIndent && !firstMovesDown && !otherMovesUp) {
      return exact;
    }
    Optional<TextFile.Splice> widened = LooseMatch.at(text, lineStart, old, now);
    if (widened.isEmpty()) {
      throw new ToolException(
          "old_text lacks some of its first line's indentation, so a line could land in another"
              + " block. Give whole lines, indented as they are:"
              + NearestLines.numbered(lineOf(text, lineStart), List.of(lineAt(text, lineStart))));
    }
    return widened.get();
  }

  /** How many characters lie before an index in its line, if they are all spaces and tabs. */
  private static int indentationBefore(String text, int index) {
    int start = index;
    while (start > 0 && " \t".indexOf(text.charAt(start - 1)) >= 0) {
      start--;
    }
    return start == 0 || text.charAt(start - 1) == '\n' ? index - start : 0;
  }

  /** Shows the first place at which other text is saved than was sent, or lines are left uneven. */
  private static String surprise(
      String text, List<TextFile.Splice> splices, String old, String now) {
    List<String> sent = LooseMatch.lines(now);
    boolean level =
        sent.size() > 1
            && !old.contains("\n")
            && !sent.get(0).isBlank()
            && !sent.get(1).isBlank()
            && Indentation.leading(sent.get(0)).equals(Indentation.leading(sent.get(1)));
    for (TextFile.Splice splice : splices) {
      String saved = splice.replacement();
      int indent = indentationBefore(text, splice.start());
      if (!saved.equals(now) && !now.equals(saved + "\n")) {
        List<String> lines =
            LooseMatch.lines(
                saved.stripTrailing().isEmpty() ? saved : saved.replaceFirst("\n\\z", ""));
        int same = 0;
        while (same < lines.size() - 1 && lines.get(same).equals(sent.get(same))) {
          same++;
        }
        return "\nThe file differs from old_text in indentation or unseen characters, and keeps its own."
            + LookAlikes.sentence("It", saved, now)
            + " Saved:"
            + NearestLines.numbered(
                lineOf(text, splice.start()) + same, lines.subList(same, lines.size()));
      } else if (level && indent > 0) {
        String first = text.substring(splice.start() - indent, splice.start()) + sent.get(0);
        return "\nOnly the first line has the indentation that came before old_text:"
            + NearestLines.numbered(lineOf(text, splice.start()), List.of(first, sent.get(1)));
      }
    }
    return "";
  }

  private static ToolException miss(String text, String old, String now) {
    return new ToolException(
        text.isEmpty()
            ? "The file is empty. Use write_file."
            : "old_text was not found." + hint(text, old, now) + NearestLines.show(text, old));
  }

  private static String hint(String text, String old, String now) {
    if (old.matches("(?s)\\s*\\d+\t.*")) {
      return " Leave out the line numbers.";
    }
    return now.length() > 20 && text.contains(now) ? " The file already holds new_text." : "";
  }

  private static String where(String text, List<TextFile.Splice> splices) {
    StringJoiner lines = new StringJoiner(", ");
    for (TextFile.Splice splice : splices.subList(0, Math.min(splices.size(), MAX_NAMED))) {
      lines.add(Integer.toString(lineOf(text, splice.start())));
    }
    return splices.size() == 1
        ? "line " + lines
        : splices.size() + " places (lines " + lines + (splices.size() > MAX_NAMED ? ", …)" : ")");
  }

  private static int lineOf(String text, int index) {
    int line = 1;
    for (int end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) {
      line++;
    }
    return line;
  }

  private static String lineAt(String text, int start) {
    int end = text.indexOf('\n', start);
    return text.substring(start, end < 0 ? text.length() : end);
  }
}
