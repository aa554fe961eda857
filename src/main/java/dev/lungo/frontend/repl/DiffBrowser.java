package dev.lungo.frontend.repl;

import dev.lungo.conversation.FileDiff;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.frontend.repl.dialog.ListPicker;
import dev.lungo.frontend.repl.dialog.PageTurner;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.view.DiffView;
import dev.lungo.frontend.repl.view.TurnView;
import dev.lungo.platform.text.Quantities;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows the reply of {@code /diff}: a list of files to pick from, and then a page at a time in the
 * scrollback. A file is rendered only when it is reached, so a long list costs nothing.
 */
final class DiffBrowser implements PageTurner.Pages {
  /** The rows of the screen that the keys and a little of the last page take. */
  private static final int RESERVED_ROWS = 6;

  private final ReplScreen ui;
  private final TurnView view;
  private List<FileDiff> files;
  private int file;
  private List<StyledLine> rows = List.of();
  private int printed;

  /** Runs and shows an undo, and returns the reply that {@code /diff} gives after it. */
  interface Undoer {
    SlashCommand.Reply undo(SlashCommand.Handler handler) throws InterruptedException;
  }

  DiffBrowser(ReplScreen ui, TurnView view, SlashCommand.Patch patch) {
    this.ui = ui;
    this.view = view;
    this.files = patch.files();
  }

  /**
   * Blocks until the user has finished, so it is not for the console's thread.
   *
   * @param undoer null beside a turn, which may still be changing the files
   */
  void browse(@Nullable Undoer undoer) throws InterruptedException {
    boolean listed = files.size() > 1;
    while (!listed || pick()) {
      ui.console.post(() -> skip(0));
      PageTurner.Exit exit = ui.dialogs.ask(new PageTurner(this, undoer != null)).orElse(null);
      ui.console.post(ui.out::gap);
      if (exit == PageTurner.Exit.UNDO && undoer != null) {
        SlashCommand.Reply after = undoer.undo(files.get(file).undo());
        if (files.size() == 1 || !(after instanceof SlashCommand.Patch rest)) {
          return;
        }
        ui.console.post(ui.out::gap);
        files = rest.files();
        file = Math.min(file, files.size() - 1);
      } else if (exit != null || !listed) {
        return;
      }
    }
  }

  private boolean pick() throws InterruptedException {
    List<StyledLine> table =
        DiffView.fileTable(
            files.stream().map(one -> StyledLine.of(one.path())).toList(),
            files.stream().map(one -> DiffView.counts(one.size())).toList(),
            ui.out.columns() - "  › ".length());
    List<Integer> indexes = IntStream.range(0, files.size()).boxed().toList();
    String title = Quantities.count(files.size(), "file") + " changed:";
    Optional<Integer> picked =
        ui.dialogs.ask(
            new ListPicker<>(title, indexes, at -> files.get(at).path())
                .shownAs(table::get)
                .anyMatch()
                .startingAt(file));
    file = picked.orElse(file);
    return picked.isPresent();
  }

  @Override
  public boolean next() {
    if (isLast()) {
      return false;
    } else if (printed == rows.size()) {
      skip(1);
    } else {
      printPage();
    }
    return true;
  }

  @Override
  public void skip(int step) {
    if (file + step >= 0 && file + step < files.size()) {
      file += step;
      rows = view.render(files.get(file));
      printed = 0;
      view.setOutput(rows);
      ui.out.gap();
      printPage();
    }
  }

  private void printPage() {
    int page = Math.max(RESERVED_ROWS, ui.console.screenRows() - RESERVED_ROWS);
    int end = Math.min(rows.size(), printed + page);
    ui.out.print(rows.subList(printed, end));
    printed = end;
  }

  @Override
  public String position() {
    String path = files.get(file).path();
    return (files.size() == 1 ? "" : file + 1 + " of " + files.size() + " · ")
        + (printed < rows.size() ? 100L * printed / rows.size() + "% of " : "")
        + path.substring(path.lastIndexOf('/') + 1);
  }

  @Override
  public boolean isLast() {
    return file == files.size() - 1 && printed == rows.size();
  }
}
