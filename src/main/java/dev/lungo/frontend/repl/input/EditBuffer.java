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
 * Text with a cursor. JLine edits it, and this class draws it. JLine is slow to load, so letters
 * are shown without it until a key needs more.
 */
public final class EditBuffer {
  private final Consumer<LineEditor> setUp;
  private @Nullable LineEditor editor;

  /** What was typed before the editor was started. */
  private String typedEarly = "";

  private UnaryOperator<String> shown = UnaryOperator.identity();
  private int columns = Integer.MAX_VALUE;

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
        editor = new LineEditor(this::moveByRow);
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
      setUp.accept(editor);
      typedEarly.codePoints().mapToObj(Character::toString).forEach(editor::press);
    }
    return editor;
  }

  Optional<LineEditor> started() {
    return Optional.ofNullable(editor);
  }

  public String text() {
    return editor == null ? typedEarly : editor.getBuffer().toString();
  }

  boolean isEmpty() {
    return editor == null ? typedEarly.isEmpty() : editor.getBuffer().length() == 0;
  }

  /** Replaces the text, and puts the cursor at its end. */
  public void set(String other) {
    if (editor != null || !typedEarly.isEmpty() || !other.isEmpty()) {
      Buffer buffer = editor().getBuffer();
      buffer.cursor(buffer.length());
      editor().replace(0, other);
    }
  }

  String beforeCursor() {
    return editor == null ? typedEarly : editor.getBuffer().upToCursor();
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
    if (editor == null && key.name() == KeyPress.Name.TEXT) {
      typedEarly += key.text();
      return Optional.empty();
    }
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
    this.shown = shown;
    columns = Math.max(2, room.columns() - prompt.width());
    WrappedText wrapped = new WrappedText(shown.apply(text()), columns);
    List<StyledLine> rows = wrapped.rows();
    WrappedText.Place cursor = wrapped.after(shown.apply(beforeCursor()));
    int first = Math.max(0, Math.min(cursor.row() - room.rows() / 2, rows.size() - room.rows()));
    List<StyledLine> visible = new ArrayList<>();
    for (int at = first; at < Math.min(rows.size(), first + room.rows()); at++) {
      visible.add((at == 0 ? prompt : StyledLine.spaces(prompt.width())).plus(rows.get(at)));
    }
    int margin = cursor.row() == 0 ? prompt.text().length() : prompt.width();
    return new LiveFrame(visible, cursor.row() - first, margin + cursor.index());
  }

  /** Moves the cursor up or down a row as last drawn, and returns whether there is such a row. */
  private boolean moveByRow(int step) {
    WrappedText wrapped = new WrappedText(shown.apply(text()), columns);
    WrappedText.Place from = wrapped.after(shown.apply(beforeCursor()));
    int row = from.row() + step;
    if (row < 0 || row >= wrapped.rows().size()) {
      return false;
    }
    Buffer buffer = editor().getBuffer();
    int low = step > 0 ? Math.min(buffer.cursor() + 1, buffer.length()) : 0;
    int high = buffer.length();
    while (low < high) { // Finds the last position that is not past the row and the column.
      int middle = (low + high + 1) / 2;
      WrappedText.Place place = wrapped.after(shown.apply(buffer.substring(0, middle)));
      if (place.row() < row || (place.row() == row && place.column() <= from.column())) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    buffer.cursor(low);
    return true;
  }
}
