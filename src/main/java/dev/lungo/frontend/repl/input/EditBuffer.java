package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jline.reader.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Text with a cursor. JLine edits it, and this class draws it. JLine is loaded at the first edit,
 * so that an empty prompt is shown without it.
 */
public final class EditBuffer {
  private final Consumer<LineEditor> setUp;
  private @Nullable LineEditor editor;

  /** A field of a dialog, which has the keys of emacs. */
  public EditBuffer() {
    this(unused -> {});
  }

  EditBuffer(Consumer<LineEditor> setUp) {
    this.setUp = setUp;
  }

  LineEditor editor() {
    if (editor == null) {
      try {
        editor = new LineEditor();
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
      setUp.accept(editor);
    }
    return editor;
  }

  /** The editor, if anything has been edited. */
  Optional<LineEditor> started() {
    return Optional.ofNullable(editor);
  }

  public String text() {
    return editor == null ? "" : editor.getBuffer().toString();
  }

  boolean isEmpty() {
    return editor == null || editor.getBuffer().length() == 0;
  }

  /** Replaces the text, and puts the cursor at its end. */
  public void set(String other) {
    if (editor != null || !other.isEmpty()) {
      Buffer buffer = editor().getBuffer();
      buffer.cursor(buffer.length());
      editor().replace(0, other);
    }
  }

  String beforeCursor() {
    return editor == null ? "" : editor.getBuffer().upToCursor();
  }

  /** Replaces what stands between an index of {@link #text} and the cursor. */
  void replaceFrom(int from, String replacement) {
    editor().replace(beforeCursor().codePointCount(0, from), replacement);
  }

  void insert(String more) {
    editor().replace(editor().getBuffer().cursor(), more);
  }

  /** Carries out a key, if it is one that edits. */
  public void press(KeyPress key) {
    edit(key);
  }

  /** The same. Returns the name of another key, if this one is bound to do what that does. */
  Optional<KeyPress.Name> edit(KeyPress key) {
    switch (key.name()) {
      case TEXT, EDIT, BACKSPACE, UP, DOWN, PAGE_UP, PAGE_DOWN, CTRL_B, CTRL_D -> {
        return editor().press(key.text());
      }
      case LINE -> insert(key.text());
      case PASTE -> insert(StyledLine.of(key.text()).text().strip());
      case TAKE_BACK -> {
        if (beforeCursor().endsWith(key.text())) {
          replaceFrom(beforeCursor().length() - key.text().length(), "");
        }
      }
      default -> {}
    }
    return Optional.empty();
  }

  /**
   * Draws as many rows around the cursor as fit.
   *
   * @param shown how a piece of the text appears
   */
  public LiveFrame frame(StyledLine prompt, UnaryOperator<String> shown, LiveFrame.Room room) {
    int columns = Math.max(2, room.columns() - prompt.width());
    List<StyledLine> rows = fold(shown.apply(text()), columns);
    List<StyledLine> before = fold(shown.apply(beforeCursor()), columns);
    int row = Math.min(before.size(), rows.size()) - 1;
    int index = before.get(row).text().length();
    boolean lineGoesOn = !isAtLineEnd() && row + 1 < rows.size();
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

  private boolean isAtLineEnd() {
    int next = editor == null ? 0 : editor.getBuffer().currChar();
    return next == 0 || next == '\n';
  }
}
