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
 */
record Replacement(List<TextFile.Splice> splices, String where) {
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
    } else if (!splices.isEmpty()) {
      return new Replacement(splices, where(text, splices));
    }
    Optional<TextFile.Splice> loose = LooseMatch.find(text, old, now);
    if (loose.isEmpty()) {
      throw new ToolException(
          text.isEmpty()
              ? "The file is empty. Use write_file."
              : "old_text was not found." + hint(text, old, now) + NearestLines.show(text, old));
    }
    splices.add(loose.get());
    return new Replacement(splices, where(text, splices) + ", keeping the file's own white space");
  }

  private static String hint(String text, String old, String now) {
    if (old.matches("(?s)\\s*\\d+\t.*")) {
      return " Leave out the line numbers.";
    }
    return now.length() > 20 && text.contains(now) ? " The file already holds new_text." : "";
  }

  private static String where(String text, List<TextFile.Splice> splices) {
    StringJoiner lines = new StringJoiner(", ");
    int line = 1;
    int next = text.indexOf('\n');
    for (TextFile.Splice splice : splices.subList(0, Math.min(splices.size(), MAX_NAMED))) {
      for (; next >= 0 && next < splice.start(); next = text.indexOf('\n', next + 1)) {
        line++;
      }
      lines.add(Integer.toString(line));
    }
    return splices.size() == 1
        ? "line " + lines
        : splices.size() + " places (lines " + lines + (splices.size() > MAX_NAMED ? ", …)" : ")");
  }
}
