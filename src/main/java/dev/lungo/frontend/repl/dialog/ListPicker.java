package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.EditBuffer;
import dev.lungo.frontend.repl.input.FuzzyMatcher;
import dev.lungo.frontend.repl.input.MenuSelection;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.InputFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A list to search and pick from. On a plain screen the options have numbers.
 *
 * <p>Picking may run something, and a sentence that was meant for the model can match an option by
 * chance. So a search selects an option only if it is made of that option's own words. Any other
 * match must be selected with an arrow key.
 */
public final class ListPicker<T> extends Dialog<T> {
  private static final int MAX_NUMBERED = 30;
  private static final int PAGE = 9;
  private static final int NARROW = 60;

  private final List<T> options;
  private final Function<T, String> label;
  private final FuzzyMatcher fuzzy;
  private final EditBuffer query = new EditBuffer();
  private final MenuSelection menu = new MenuSelection();
  private @Nullable Function<String, T> other;
  private List<T> matches;
  private Function<T, StyledLine> shown;
  private boolean harmless;
  private boolean anyMatch;
  private boolean selected = true;

  public ListPicker(String title, List<T> options, Function<T, String> label) {
    super(title);
    this.options = options;
    this.label = label;
    this.fuzzy = new FuzzyMatcher(options.stream().map(label).toList());
    this.matches = options;
    this.shown = option -> StyledLine.of(label.apply(option));
  }

  /** For a list where picking runs nothing: any match is selected, and a script's Enter picks. */
  public ListPicker<T> harmless() {
    harmless = true;
    return anyMatch();
  }

  /** For a list where picking only shows more: any match is selected. */
  public ListPicker<T> anyMatch() {
    anyMatch = true;
    return this;
  }

  /** Draws the options with more than the label that is searched. */
  public ListPicker<T> shownAs(Function<T, StyledLine> row) {
    shown = row;
    return this;
  }

  /** Selects this option at first, if it is in the list. */
  public ListPicker<T> startingAt(T option) {
    for (int above = options.indexOf(option); above > 0; above--) {
      menu.move(false);
    }
    return this;
  }

  /** Also offers what the user has typed, if it is one word, as the last option. */
  public ListPicker<T> orTyped(Function<String, T> option) {
    other = option;
    return this;
  }

  @Override
  boolean press(KeyPress key) {
    if (!harmless && query.text().isEmpty() && key.text().startsWith("/")) {
      dismiss(); // The user has moved on to another command.
      return false;
    }
    switch (key.name()) {
      case UP, SHIFT_TAB -> move(true);
      case DOWN, TAB, CTRL_R -> move(false);
      case PAGE_UP, PAGE_DOWN -> {
        for (int step = 0; step < PAGE; step++) {
          move(key.name() == KeyPress.Name.PAGE_UP);
        }
      }
      case ENTER -> {
        if (harmless || !key.inBurst()) {
          pick();
        }
      }
      case LINE -> pickByLine(halfWidth(key.text()));
      default -> {
        if (key.name() == KeyPress.Name.PASTE && key.text().strip().contains("\n")) {
          return false;
        }
        query.press(key);
        search(query.text().strip());
      }
    }
    return true;
  }

  @Override
  String takeStrayText() {
    String text = matches.isEmpty() || !selected ? query.text() : "";
    query.set("");
    search("");
    return text;
  }

  private void move(boolean up) {
    if (selected) {
      menu.move(up);
    }
    selected = true;
  }

  private void search(String typed) {
    matches =
        new ArrayList<>(fuzzy.best(typed, options.size()).stream().map(options::get).toList());
    if (other != null && typed.matches("\\S+") && !matches.contains(other.apply(typed))) {
      matches.add(other.apply(typed));
    }
    for (int at = 0; at < matches.size(); at++) {
      if (label.apply(matches.get(at)).equalsIgnoreCase(typed)
          && options.contains(matches.get(at))) {
        matches.add(0, matches.remove(at));
      }
    }
    menu.reset();
    selected = anyMatch || typed.isEmpty() || (!matches.isEmpty() && names(typed, matches.get(0)));
  }

  /** Whether the text stands in the option's label as whole words. */
  private boolean names(String typed, T option) {
    String words = "(?<![\\p{L}\\p{N}])" + Pattern.quote(typed) + "(?![\\p{L}\\p{N}])";
    return Pattern.compile("(?iu)" + words).matcher(label.apply(option)).find();
  }

  private void pick() {
    if (selected && !matches.isEmpty()) {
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
  LiveFrame frame(LiveFrame.Room room, boolean takesEnter) {
    if (room.plain()) {
      return numbered();
    }
    List<StyledLine> below =
        new ArrayList<>(
            menu.rows(
                matches.size(),
                this::describe,
                room.less(room.rows() > 6 ? 3 : 2).rows(),
                selected));
    String place =
        matches.isEmpty()
            ? "no match"
            : menu.selected(matches.size()) + 1 + " of " + matches.size();
    String next = !selected ? " · Down selects" : takesEnter ? " · Enter picks" : "";
    String search = room.columns() < NARROW ? "" : " · type to search";
    below.add(TextStyle.DIM.of("  " + place + next + search + " · Esc cancels"));
    StyledLine prompt = TextStyle.BOLD.of("  " + title).clip(room.columns() * 3 / 4).plus(" ");
    return query
        .frame(prompt, UnaryOperator.identity(), room.less(room.rows()))
        .between(List.of(InputFrame.rule(room)), below, room);
  }

  private LiveFrame numbered() {
    List<StyledLine> rows = new ArrayList<>(List.of(StyledLine.of("  " + title)));
    for (int at = 0; at < Math.min(matches.size(), MAX_NUMBERED); at++) {
      rows.add(StyledLine.of("  " + (at + 1) + ". ").plus(describe(at)));
    }
    if (matches.size() > MAX_NUMBERED) {
      rows.add(StyledLine.of("  and " + (matches.size() - MAX_NUMBERED) + " more"));
    }
    rows.add(StyledLine.of("  A number, words to search for, or nothing to cancel: "));
    return LiveFrame.of(rows);
  }

  private StyledLine describe(int match) {
    return shown.apply(matches.get(match));
  }
}
