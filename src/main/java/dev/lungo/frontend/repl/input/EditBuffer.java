package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text with a cursor, and the keys that edit it. */
public final class EditBuffer {
  private String text = "";
  private int cursor;
  private String lastCut = "";

  public String text() {
    return text;
  }

  /** Replaces the text, and puts the cursor at its end. */
  public void set(String other) {
    text = other;
    cursor = other.length();
  }

  String beforeCursor() {
    return text.substring(0, cursor);
  }

  /** Replaces what stands between {@code from} and the cursor. */
  void replaceFrom(int from, String replacement) {
    text = text.substring(0, from) + replacement + text.substring(cursor);
    cursor = from + replacement.length();
  }

  void insert(String more) {
    replaceFrom(cursor, more);
  }

  /** Carries out a key, if it is one that edits. */
  public void press(KeyPress key) {
    switch (key.name()) {
      case TEXT, LINE -> insert(key.text());
      case PASTE -> insert(StyledLine.of(key.text()).text().strip());
      case TAKE_BACK ->
          remove(
              beforeCursor().endsWith(key.text()) ? cursor - key.text().length() : cursor, cursor);
      case LEFT, CTRL_B -> cursor = previous();
      case RIGHT -> cursor = next();
      case HOME -> cursor = lineStart(cursor);
      case END -> cursor = lineEnd(cursor);
      case WORD_LEFT -> cursor = wordStart();
      case WORD_RIGHT -> cursor = wordEnd();
      case BACKSPACE -> remove(previous(), cursor);
      case DELETE, CTRL_D -> remove(cursor, next());
      case CUT_WORD -> cut(wordStart(), cursor);
      case CUT_NEXT_WORD -> cut(cursor, wordEnd());
      case CUT_TO_START -> cut(lineStart(cursor), cursor);
      case CUT_TO_END -> cut(cursor, Math.max(lineEnd(cursor), next()));
      case YANK -> insert(lastCut);
      default -> {}
    }
  }

  /** Moves to the line above or below, and returns false if there is none. */
  boolean moveLine(boolean up) {
    int edge = up ? lineStart(cursor) - 1 : lineEnd(cursor) + 1;
    if (edge < 0 || edge > text.length()) {
      return false;
    }
    int column = text.codePointCount(lineStart(cursor), cursor);
    int start = lineStart(edge);
    cursor =
        text.offsetByCodePoints(start, Math.min(column, text.codePointCount(start, lineEnd(edge))));
    return true;
  }

  /**
   * Draws as many rows around the cursor as fit.
   *
   * @param shown how a piece of the text appears
   */
  public LiveFrame frame(StyledLine prompt, UnaryOperator<String> shown, LiveFrame.Room room) {
    int columns = Math.max(2, room.columns() - prompt.width());
    List<StyledLine> rows = fold(shown.apply(text), columns);
    List<StyledLine> before = fold(shown.apply(beforeCursor()), columns);
    int row = Math.min(before.size(), rows.size()) - 1;
    int index = before.get(row).text().length();
    boolean lineGoesOn = cursor < lineEnd(cursor) && row + 1 < rows.size();
    if (lineGoesOn && index == rows.get(row).text().length()) {
      row++;
      index = 0;
    }
    int first = Math.max(0, Math.min(row - room.rows() / 2, rows.size() - room.rows()));
    List<StyledLine> visible = new ArrayList<>();
    for (int at = first; at < Math.min(rows.size(), first + room.rows()); at++) {
      visible.add((at == 0 ? prompt : StyledLine.spaces(prompt.width())).plus(rows.get(at)));
    }
    return new LiveFrame(
        visible, row - first, (row == 0 ? prompt.text().length() : prompt.width()) + index);
  }

  private static List<StyledLine> fold(String shown, int columns) {
    List<StyledLine> rows = new ArrayList<>();
    for (String line : shown.split("\n", -1)) {
      rows.addAll(StyledLine.of(line).fold(columns));
    }
    return rows;
  }

  private void cut(int from, int to) {
    lastCut = from < to ? text.substring(from, to) : lastCut;
    remove(from, to);
  }

  private void remove(int from, int to) {
    cursor = to;
    replaceFrom(from, "");
  }

  private int lineStart(int at) {
    return text.lastIndexOf('\n', at - 1) + 1;
  }

  private int lineEnd(int at) {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }

  private int wordStart() {
    int at = beforeCursor().stripTrailing().length();
    while (at > 0 && !Character.isWhitespace(text.charAt(at - 1))) {
      at--;
    }
    return at;
  }

  private int wordEnd() {
    int at = text.length() - text.substring(cursor).stripLeading().length();
    while (at < text.length() && !Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private int previous() {
    Matcher glyphs = Glyph.PATTERN.matcher(text).region(lineStart(cursor - 1), cursor);
    int start = 0;
    while (glyphs.find()) {
      start = glyphs.start();
    }
    return start;
  }

  private int next() {
    Matcher glyphs = Glyph.PATTERN.matcher(text);
    return glyphs.find(cursor) ? glyphs.end() : cursor;
  }

  /** What a reader takes for one character, such as a flag or a letter with its accents. */
  private static final class Glyph {
    static final Pattern PATTERN = Pattern.compile("\\X");
  }
}
