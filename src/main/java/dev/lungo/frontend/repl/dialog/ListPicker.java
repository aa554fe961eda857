package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.EditBuffer;
import dev.lungo.frontend.repl.input.FuzzyMatcher;
import dev.lungo.frontend.repl.input.MenuSelection;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A list to search and pick from. On a plain screen the options have numbers. */
public final class ListPicker<T> extends Dialog<T> {
  private static final int MAX_NUMBERED = 30;

  private final String title;
  private final List<T> options;
  private final Function<T, String> label;
  private final FuzzyMatcher fuzzy;
  private final EditBuffer query = new EditBuffer();
  private final MenuSelection menu = new MenuSelection();
  private @Nullable Function<String, T> other;
  private List<T> matches;

  public ListPicker(String title, List<T> options, Function<T, String> label) {
    this.title = title;
    this.options = options;
    this.label = label;
    this.fuzzy = new FuzzyMatcher(options.stream().map(label).toList());
    this.matches = options;
  }

  /** Also offers what the user has typed, as the last option. */
  public ListPicker<T> orTyped(Function<String, T> option) {
    other = option;
    return this;
  }

  @Override
  boolean press(KeyPress key) {
    switch (key.name()) {
      case UP, SHIFT_TAB -> menu.move(true);
      case DOWN, TAB, CTRL_R -> menu.move(false);
      case ENTER -> pick();
      case LINE -> pickByLine(key.text().strip());
      default -> {
        query.press(key);
        search(query.text().strip());
      }
    }
    return true;
  }

  private void search(String typed) {
    matches =
        new ArrayList<>(fuzzy.best(typed, options.size()).stream().map(options::get).toList());
    if (other != null && !typed.isEmpty() && !matches.contains(other.apply(typed))) {
      matches.add(other.apply(typed));
    }
    for (int at = 0; at < matches.size(); at++) {
      if (label.apply(matches.get(at)).equalsIgnoreCase(typed)
          && options.contains(matches.get(at))) {
        matches.add(0, matches.remove(at));
      }
    }
    menu.reset();
  }

  private void pick() {
    if (!matches.isEmpty()) {
      answer(matches.get(menu.selected(matches.size())));
    }
  }

  private void pickByLine(String line) {
    int number = line.matches("[0-9]{1,6}") ? Integer.parseInt(line) : 0;
    if (line.isEmpty()) {
      dismiss();
    } else if (number >= 1 && number <= matches.size()) {
      answer(matches.get(number - 1));
    } else {
      search(line);
      if (matches.size() == 1) {
        pick();
      }
    }
  }

  @Override
  LiveFrame frame(LiveFrame.Room room) {
    if (room.plain()) {
      return numbered();
    }
    List<StyledLine> below =
        new ArrayList<>(menu.rows(matches.size(), this::describe, room.less(2).rows()));
    String place =
        matches.isEmpty()
            ? "no match"
            : menu.selected(matches.size()) + 1 + " of " + matches.size();
    below.add(TextStyle.DIM.of("  " + place + " · type to search · Enter picks · Esc cancels"));
    StyledLine prompt = TextStyle.BOLD.of("  " + title).clip(room.columns() * 3 / 4).plus(" ");
    return query
        .frame(prompt, UnaryOperator.identity(), room.less(room.rows()))
        .between(List.of(), below, room);
  }

  private LiveFrame numbered() {
    List<StyledLine> rows = new ArrayList<>(List.of(StyledLine.of("  " + title)));
    for (int at = 0; at < Math.min(matches.size(), MAX_NUMBERED); at++) {
      rows.add(StyledLine.of("  " + (at + 1) + ". ").plus(describe(at)));
    }
    rows.add(StyledLine.of("  A number, words to search for, or nothing to cancel: "));
    return LiveFrame.of(rows);
  }

  private StyledLine describe(int match) {
    return StyledLine.of(label.apply(matches.get(match)));
  }
}
