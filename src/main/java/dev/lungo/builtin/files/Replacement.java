package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.List;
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

  static Replacement of(String text, List<TextFile.Splice> splices, String surprise) {
    return new Replacement(splices, where(text, splices), surprise);
  }

  /** Looks for an exact match, and otherwise falls back to {@link #inexact}. */
  static Replacement find(String text, EditFileTool.Change change) throws ToolException {
    String old = change.oldText().replace("\r\n", "\n");
    String now = change.newText().replace("\r\n", "\n");
    return find(text, old, now, Boolean.TRUE.equals(change.replaceAll()));
  }

  private static Replacement find(String text, String old, String now, boolean all)
      throws ToolException {
    if (old.isEmpty() && !text.isEmpty()) {
      throw new ToolException("old_text is empty. To insert, repeat a neighbouring line.");
    }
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
      return inexact(text, old, now, all);
    } else if (now.contains("\n") || old.contains("\n")) {
      splices = PartialIndentation.keepInBlocks(text, splices, old, now);
    }
    String escapes = old.contains("\\n") ? "" : CopyingSlips.escapeNote(now);
    return of(text, splices, escapes + surprise(text, splices, old, now));
  }

  /** Tries {@link LooseMatch}, and then the corrections of {@link CopyingSlips}. */
  private static Replacement inexact(String text, String old, String now, boolean all)
      throws ToolException {
    List<TextFile.Splice> loose = LooseMatch.find(text, old, now).stream().toList();
    if (!loose.isEmpty()) {
      return of(text, loose, surprise(text, loose, old, now));
    }
    List<TextFile.Splice> unnumbered =
        CopyingSlips.withoutNumbers(text, old, now).stream().toList();
    if (!unnumbered.isEmpty() && !all) {
      return corrected(text, unnumbered, "line numbers");
    }
    String plain = CopyingSlips.unescaped(old);
    if (!text.contains(plain)) {
      throw miss(text, old, now);
    }
    Replacement found = find(text, plain, CopyingSlips.unescapedLike(old, now), all);
    return corrected(text, found.splices(), "extra backslashes");
  }

  private static Replacement corrected(String text, List<TextFile.Splice> splices, String slip) {
    TextFile.Splice first = splices.get(0);
    String lines =
        first.replacement().isEmpty()
            ? ""
            : " Saved:"
                + NearestLines.numbered(
                    lineOf(text, first.start()), LooseMatch.wholeLines(first.replacement()));
    return of(text, splices, "\nold_text had " + slip + ", which were left out." + lines);
  }

  /** Shows the first place at which other text is saved than was sent, or lines are left uneven. */
  static String surprise(String text, List<TextFile.Splice> splices, String old, String now) {
    List<String> sent = LooseMatch.lines(now);
    int level = PartialIndentation.firstLevelLine(LooseMatch.lines(old), sent);
    for (TextFile.Splice splice : splices) {
      String saved = splice.replacement();
      int indent = PartialIndentation.indentationBefore(text, splice.start());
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
      } else if (level > 0 && indent > 0) {
        String first = text.substring(splice.start() - indent, splice.start()) + sent.get(0);
        int line = lineOf(text, splice.start());
        return "\nOnly the first line has the indentation that came before old_text:"
            + NearestLines.numbered(line, List.of(first))
            + NearestLines.numbered(line + level, List.of(sent.get(level)));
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

  static int lineOf(String text, int index) {
    int line = 1;
    for (int end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) {
      line++;
    }
    return line;
  }
}
