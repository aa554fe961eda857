package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.input.EditBuffer;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.InputFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A question with numbered answers, a line to type in, and no default. The arrow keys only fill in
 * a number, so an answer is always the line's text, confirmed by an Enter that was not pasted.
 */
abstract class NumberedQuestion<T> extends Dialog<T> {
  private static final StyledLine INDENT = StyledLine.spaces(2);

  private final List<Item> items;
  private final EditBuffer line = new EditBuffer();

  /** One answer, and what to type for it. */
  record Item(String keys, StyledLine text) {}

  NumberedQuestion(String question, List<Item> items) {
    super(question);
    this.items = items;
  }

  /** The indexes of the items that a line names; empty if it is other text. */
  abstract List<Integer> picked(String text);

  /** Gives the answer that the line stands for, if there is one. */
  abstract void confirm(String text);

  /** What Enter would do with the line. */
  abstract StyledLine hint(String text);

  @Override
  final boolean isUnexpected() {
    return true;
  }

  @Override
  final boolean press(KeyPress key) {
    switch (key.name()) {
      case PASTE, NEW_LINE -> {
        return false;
      }
      case LINE, ENTER -> {
        String text = key.name() == KeyPress.Name.LINE ? key.text() : line.text();
        if (key.name() == KeyPress.Name.ENTER && key.inBurst()) {
          return true;
        }
        confirm(text);
        return answer.isDone() || text.isBlank();
      }
      case UP, DOWN -> {
        if (!key.inBurst()) {
          move(key.name() == KeyPress.Name.UP ? -1 : 1);
        }
      }
      default -> line.press(key);
    }
    return true;
  }

  /** Changes the line's last number, or begins a new one after a space or a comma. */
  private void move(int step) {
    List<Integer> picked = picked(line.text());
    if (items.isEmpty() || (picked.isEmpty() && !line.text().isBlank())) {
      return;
    }
    int last = picked.isEmpty() ? Math.min(0, -step) : picked.get(picked.size() - 1);
    String kept = line.text().replaceFirst("[^ ,]+$", "");
    String next = kept + (Math.floorMod(last + step, items.size()) + 1);
    line.set(picked(next).isEmpty() ? next.substring(kept.length()) : next);
  }

  @Override
  final String takeStrayText() {
    String text = line.text();
    line.set("");
    return text;
  }

  @Override
  final List<StyledLine> overflow(LiveFrame.Room room) {
    List<StyledLine> rows = inFull(room.columns());
    return fits(rows, room) ? List.of() : rows;
  }

  @Override
  final LiveFrame frame(LiveFrame.Room room, boolean takesEnter) {
    List<StyledLine> rows = inFull(room.columns());
    rows = fits(rows, room) ? rows : inBrief(room.columns());
    LiveFrame typed =
        line.frame(INDENT.plus(Composer.PROMPT), UnaryOperator.identity(), room.less(rows.size()));
    int free = room.rows() - rows.size() - typed.rows().size();
    if (room.plain()) {
      return typed.between(rows, List.of(), new LiveFrame.Room(0, Integer.MAX_VALUE, true));
    } else if (free > 1) {
      rows.add(0, InputFrame.rule(room));
    }
    return typed.between(
        rows, free > 0 ? List.of(INDENT.plus(hint(line.text()))) : List.of(), room);
  }

  private static boolean fits(List<StyledLine> rows, LiveFrame.Room room) {
    return room.plain() || rows.size() < room.rows();
  }

  private List<StyledLine> inFull(int columns) {
    List<StyledLine> rows = new ArrayList<>();
    StyledLine.split(title, TextStyle.BOLD).forEach(row -> rows.addAll(row.hang(INDENT, columns)));
    List<Integer> picked = picked(line.text());
    for (int at = 0; at < items.size(); at++) {
      StyledLine mark = picked.contains(at) ? TextStyle.ACCENT.of("› ") : INDENT;
      StyledLine text = items.get(at).text();
      text = picked.contains(at) ? text.in(TextStyle.ACCENT) : text;
      for (StyledLine row : text.hang(mark.plus(keys(at)), columns)) {
        rows.addAll(row.fold(columns));
      }
    }
    return rows;
  }

  /** Two answers to a row, cut short. {@link #overflow} has printed them in full. */
  private List<StyledLine> inBrief(int columns) {
    List<StyledLine> rows = new ArrayList<>(List.of(INDENT.plus(TextStyle.BOLD.of(title))));
    for (int at = 0; at < items.size(); at++) {
      StyledLine cell = INDENT.plus(keys(at)).plus(items.get(at).text()).clip(columns / 2);
      rows.add(at % 2 == 0 ? cell : rows.remove(rows.size() - 1).padTo(columns / 2).plus(cell));
    }
    return rows;
  }

  private StyledLine keys(int at) {
    return TextStyle.ACCENT.of(items.get(at).keys() + " ").in(TextStyle.BOLD);
  }
}
