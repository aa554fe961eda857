package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.InputFrame;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the keys while the files of a diff are printed a page at a time, as {@code more} does. Any
 * text but its own few letters closes it and begins a draft.
 */
public final class PageTurner extends Dialog<PageTurner.Exit> {
  private final Pages pages;
  private final boolean offersUndo;

  /** Why the user stopped reading. Esc gives no answer. */
  public enum Exit {
    END,
    UNDO,
    QUIT
  }

  /** The pages, which are printed on the console's thread. */
  public interface Pages {
    /** Prints the next page, or returns false if there is none. */
    boolean next();

    /** Prints the first page of the file that is so many after this one, if there is one. */
    void skip(int files);

    /** Where the reader is. */
    String position();

    boolean isLast();
  }

  public PageTurner(Pages pages, boolean offersUndo) {
    super("Read on?");
    this.pages = pages;
    this.offersUndo = offersUndo;
  }

  @Override
  boolean press(KeyPress key) {
    switch (key.name()) {
      case ENTER, DOWN, PAGE_DOWN -> turn();
      case TAB -> pages.skip(1);
      case SHIFT_TAB -> pages.skip(-1);
      case TEXT, LINE, PASTE -> {
        String text = key.name() == KeyPress.Name.PASTE ? "pasted" : halfWidth(key.text());
        if (text.isEmpty()) {
          turn();
        } else if (text.equals("n") && key.name() == KeyPress.Name.LINE) {
          pages.skip(1);
        } else {
          boolean undo = offersUndo && text.equals("u");
          answer(undo ? Exit.UNDO : Exit.QUIT);
          return undo || text.equals("q");
        }
      }
      default -> {}
    }
    return true;
  }

  private void turn() {
    if (!pages.next()) {
      answer(Exit.END);
    }
  }

  @Override
  LiveFrame frame(LiveFrame.Room room, boolean takesEnter) {
    String keys =
        (room.plain() ? "Enter" : "Space")
            + (pages.isLast()
                ? " done"
                : room.plain() ? " more · n next file" : " more · Tab next file")
            + (offersUndo ? " · u undo this file" : "")
            + (room.plain() ? " · q quit: " : " · Esc back");
    List<StyledLine> rows = new ArrayList<>();
    rows.add(TextStyle.BOLD.of("  " + pages.position()));
    rows.addAll(TextStyle.DIM.of(keys).hang(StyledLine.spaces(2), room.columns()));
    return LiveFrame.of(rows)
        .between(room.plain() ? List.of() : List.of(InputFrame.rule(room)), List.of(), room);
  }
}
