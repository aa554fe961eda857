package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.InputFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The prompt in which the user writes. It holds the draft, which is the text not sent yet, with its
 * pastes, the history of earlier drafts and the list of completions.
 */
public final class Composer {
  public static final StyledLine PROMPT = TextStyle.ACCENT.of("> ").in(TextStyle.BOLD);

  private static final int LIST_ROWS = 6;

  private final EditBuffer draft = new EditBuffer();
  private final PastedTexts pastes = new PastedTexts();
  private final HistoryCursor history = new HistoryCursor();
  private final MenuSelection menu = new MenuSelection();
  private @Nullable Completions completions;
  private boolean completing;
  private boolean chosen;

  /**
   * Adds the completions and the saved history, which are not available until the agent is built.
   */
  public void connect(Completions source, List<String> earlier) {
    completions = source;
    history.addEarlier(earlier);
    if (draft.text().contains("@")) {
      source.refreshFiles();
    }
  }

  public PastedTexts pastes() {
    return pastes;
  }

  /** The draft, with a placeholder for each long paste. */
  public String text() {
    return draft.text();
  }

  public void set(String text) {
    draft.set(text);
    completing = false;
  }

  /** Adds text at the end of the draft. */
  public void append(String text) {
    if (!text.isEmpty()) {
      set(text() + text);
    }
  }

  /** Empties the draft and returns it. Up brings it back. */
  public String take() {
    // The command takes no arguments, so what follows it may be a key.
    String text = draft.text().replaceFirst("(?is)^(\\s*/login)\\s+\\S.*", "$1");
    if (!text.isBlank()) {
      history.add(text);
    }
    set("");
    return text;
  }

  /**
   * Puts unsent messages back, in front of whatever has been typed since. A command would take the
   * lines after it as arguments, so it goes to the history unless it is alone.
   */
  public void restore(List<String> unsent) {
    boolean alone = unsent.size() == 1 && text().isEmpty();
    List<String> lines = new ArrayList<>();
    for (String entry : unsent) {
      if (!alone && (entry.startsWith("!") || entry.startsWith("/"))) {
        history.add(entry);
      } else {
        lines.add(entry);
      }
    }
    if (!lines.isEmpty()) {
      set(String.join("\n", lines) + (text().isEmpty() ? "" : "\n" + text()));
    }
  }

  /** Earlier drafts, the latest first. */
  public List<String> history() {
    return history.latestFirst();
  }

  /** Gives a key to the list of completions, and returns whether one is open and took it. */
  public boolean complete(KeyPress key) {
    switch (key.name()) {
      case UP, DOWN, TAB, ENTER, ESCAPE -> {}
      default -> {
        return false;
      }
    }
    List<Completions.Item> items = items();
    if (items.isEmpty() || (key.name() == KeyPress.Name.ENTER && !chosen)) {
      return false;
    }
    chosen = key.name() == KeyPress.Name.UP || key.name() == KeyPress.Name.DOWN;
    completing = chosen;
    if (chosen) {
      menu.move(key.name() == KeyPress.Name.UP);
    } else if (key.name() != KeyPress.Name.ESCAPE) {
      Completions.Item item = items.get(menu.selected(items.size()));
      draft.replaceFrom(item.from(), item.text() + " ");
    }
    return true;
  }

  /** Gives a key to the draft. */
  public void edit(KeyPress key) {
    switch (key.name()) {
      case PASTE -> draft.insert(pastes.add(key.text()));
      case NEW_LINE -> draft.insert("\n");
      case UP, DOWN -> {
        boolean up = key.name() == KeyPress.Name.UP;
        if (!draft.moveLine(up)) {
          draft.set(history.step(draft.text(), up));
        }
      }
      default -> draft.press(key);
    }
    if (key.text().equals("@") && completions != null) {
      completions.refreshFiles();
    }
    completing = key.name() == KeyPress.Name.TEXT || key.name() == KeyPress.Name.BACKSPACE;
    chosen = false;
    menu.reset();
  }

  public LiveFrame frame(LiveFrame.Room room) {
    List<Completions.Item> items = items();
    int listed = Math.min(Math.min(items.size(), LIST_ROWS), room.rows() - 1);
    List<StyledLine> list = menu.rows(items.size(), at -> describe(items, at), listed, true);
    return InputFrame.around(room.less(listed), inner -> draft.frame(PROMPT, pastes::label, inner))
        .between(List.of(), list, room);
  }

  /** The prompt of a plain screen. Its draft holds only what was too risky to send at once. */
  public LiveFrame plainFrame() {
    if (text().isEmpty()) {
      return LiveFrame.of(List.of(PROMPT));
    }
    String action = text().startsWith("!") ? "runs" : "sends";
    StyledLine hint = StyledLine.of("(Enter " + action + " this, Ctrl-C clears it)");
    return LiveFrame.of(List.of(hint, PROMPT.plus(pastes.label(text()))));
  }

  private StyledLine describe(List<Completions.Item> items, int at) {
    Completions.Item item = items.get(at);
    String note = at == menu.selected(items.size()) ? item.note().get() : "";
    return note.isEmpty() ? item.label() : item.label().plus(TextStyle.DIM.of("    " + note));
  }

  private List<Completions.Item> items() {
    return completing && completions != null ? completions.after(draft.beforeCursor()) : List.of();
  }
}
