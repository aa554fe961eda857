package dev.lungo.repl.input;

import dev.lungo.repl.terminal.Frame;
import dev.lungo.repl.terminal.Key;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The prompt: a draft, with its pastes, the drafts before it and a list of completions. */
public final class Composer {
  public static final Line PROMPT = Ink.ACCENT.of("> ").in(Ink.BOLD);

  private static final int LIST_ROWS = 6;

  private final Draft draft = new Draft();
  private final Pastes pastes = new Pastes();
  private final Recall recall = new Recall();
  private final Menu menu = new Menu();
  private @Nullable Completions completions;
  private boolean completing;
  private boolean chosen;

  /** Brings in what is not there at the very start. */
  public void connect(Completions source, List<String> history) {
    completions = source;
    recall.addEarlier(history);
    if (draft.text().contains("@")) {
      source.refreshFiles();
    }
  }

  public Pastes pastes() {
    return pastes;
  }

  /** The draft, with a chip for each long paste. */
  public String text() {
    return draft.text();
  }

  public void set(String text) {
    draft.set(text);
    completing = false;
  }

  /** Empties the draft and returns it. Up brings it back. */
  public String take() {
    String text = draft.text();
    if (!text.isBlank()) {
      recall.add(text);
    }
    set("");
    return text;
  }

  /**
   * Puts messages that were not sent before whatever has been typed since. A command would swallow
   * the lines after it, so one that does not stand alone goes to the history instead.
   */
  public void restore(List<String> unsent) {
    boolean alone = unsent.size() == 1 && text().isEmpty();
    List<String> lines = new ArrayList<>();
    for (String entry : unsent) {
      if (!alone && (entry.startsWith("!") || entry.startsWith("/"))) {
        recall.add(entry);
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
    return recall.latestFirst();
  }

  /** Gives a key to the list of completions, and returns whether one is open and took it. */
  public boolean complete(Key key) {
    switch (key.name()) {
      case UP, DOWN, TAB, ENTER, ESCAPE -> {}
      default -> {
        return false;
      }
    }
    List<Completions.Item> items = items();
    if (items.isEmpty() || (key.name() == Key.Name.ENTER && !chosen)) {
      return false;
    }
    chosen = key.name() == Key.Name.UP || key.name() == Key.Name.DOWN;
    completing = chosen;
    if (chosen) {
      menu.move(key.name() == Key.Name.UP);
    } else if (key.name() != Key.Name.ESCAPE) {
      Completions.Item item = items.get(menu.selected(items.size()));
      draft.replaceFrom(item.from(), item.text() + " ");
    }
    return true;
  }

  /** Gives a key to the draft. */
  public void edit(Key key) {
    switch (key.name()) {
      case PASTE -> draft.insert(pastes.admit(key.text()));
      case NEW_LINE -> draft.insert("\n");
      case UP, DOWN -> {
        boolean up = key.name() == Key.Name.UP;
        if (!draft.moveLine(up)) {
          draft.set(recall.step(draft.text(), up));
        }
      }
      default -> draft.press(key);
    }
    if (key.text().equals("@") && completions != null) {
      completions.refreshFiles();
    }
    completing = key.name() == Key.Name.TEXT || key.name() == Key.Name.BACKSPACE;
    chosen = false;
    menu.reset();
  }

  public Frame frame(Frame.Room room) {
    List<Completions.Item> items = items();
    int listed = Math.min(Math.min(items.size(), LIST_ROWS), room.rows() - 1);
    List<Line> list = menu.rows(items.size(), at -> describe(items, at), listed);
    return draft.frame(PROMPT, pastes::label, room.less(listed)).between(List.of(), list, room);
  }

  private Line describe(List<Completions.Item> items, int at) {
    Completions.Item item = items.get(at);
    String note = at == menu.selected(items.size()) ? item.note().get() : "";
    return note.isEmpty() ? item.label() : item.label().plus(Ink.DIM.of("    " + note));
  }

  private List<Completions.Item> items() {
    return completing && completions != null ? completions.after(draft.beforeCursor()) : List.of();
  }
}
