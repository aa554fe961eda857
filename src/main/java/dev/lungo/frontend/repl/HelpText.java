package dev.lungo.frontend.repl;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.Scrollback;
import java.util.ArrayList;
import java.util.List;

/** Lays out the help: the lists of keys and of slash commands. */
final class HelpText {
  private static final List<List<String>> KEYS =
      List.of(
          List.of("Enter", "send / steer"),
          List.of("Tab", "complete / queue"),
          List.of("\\ Enter", "new line (Ctrl-J)"),
          List.of("Esc", "stop the work"),
          List.of("Esc Esc", "edit last message"),
          List.of("Ctrl-V", "paste an image"),
          List.of("@file", "attach a file"),
          List.of("/name", "run a command"),
          List.of("!command", "run in the shell"),
          List.of("Shift-Tab", "next mode"),
          List.of("Up", "earlier drafts"),
          List.of("Ctrl-_", "undo typing"),
          List.of("Ctrl-R", "search history"),
          List.of("Ctrl-G", "draft in $EDITOR"),
          List.of("Ctrl-O", "page the output"),
          List.of("Ctrl-B", "command to a job"),
          List.of("Ctrl-C", "clear / stop"),
          List.of("Ctrl-D", "exit"));
  private static final int KEY_WIDTH = 10;
  private static final int CELL_WIDTH = 29;
  private static final int MAX_USAGE_WIDTH = 32;

  private HelpText() {}

  /** As many of the keys as fit. */
  static List<StyledLine> brief(LiveFrame.Room room) {
    List<StyledLine> rows = keys(room.columns());
    if (rows.size() > room.rows()) {
      rows.subList(room.rows() - 1, rows.size()).clear();
      rows.add(TextStyle.DIM.of("  … Enter shows the rest"));
    }
    return rows;
  }

  /** The keys, in as many columns as fit. */
  private static List<StyledLine> keys(int columns) {
    int across = Math.max(1, Math.min(4, columns / CELL_WIDTH));
    List<StyledLine> rows = new ArrayList<>();
    for (int first = 0; first < KEYS.size(); first += across) {
      StyledLine row = StyledLine.EMPTY;
      for (int at = first; at < Math.min(KEYS.size(), first + across); at++) {
        StyledLine cell =
            TextStyle.ACCENT.of(KEYS.get(at).get(0)).padTo(KEY_WIDTH).plus(KEYS.get(at).get(1));
        row = row.padTo(2 + (at - first) * CELL_WIDTH).plus(cell);
      }
      rows.add(row);
    }
    return rows;
  }

  static void print(List<SlashCommand> commands, Scrollback out) {
    int width = Math.min(MAX_USAGE_WIDTH, out.columns() / 3);
    for (SlashCommand command : commands) {
      StyledLine usage =
          TextStyle.ACCENT
              .of("  /" + command.name())
              .plus(TextStyle.DIM.of(" " + command.hint() + " "));
      if (usage.width() > width) {
        out.print(usage);
        usage = StyledLine.EMPTY;
      }
      out.print(StyledLine.of(command.description()).hang(usage.padTo(width), out.columns()));
    }
    out.gap();
    out.print(keys(out.columns()));
  }
}
