package dev.lungo.frontend.repl;

import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.dialog.ListPicker;
import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The interactive front end. One thread, the {@link Console}'s, owns the terminal: it passes each
 * key to {@link #press} and then draws {@link #frame}. A frame is only the few live rows at the
 * bottom, such as the prompt and the status line. Finished lines are printed once, into the
 * terminal's ordinary scrollback.
 *
 * <p>The prompt is usable at once, while {@link ReplStartup} builds the agent in the background.
 * {@link ReplSession} then runs each turn on a worker thread. That thread never draws: it posts the
 * agent's events to the console, where the views turn them into lines. A message that is sent
 * during a turn waits in {@link QueuedPrompts}.
 */
public final class Repl implements Console.App, AutoCloseable {
  private final Console console;
  private final ReplScreen ui;
  private final Composer composer;
  private volatile @Nullable ReplSession session;
  private boolean interruptedOnce;
  private boolean commandHeld;
  private boolean inputClosed;

  public Repl(Console console) {
    this.console = console;
    this.ui = new ReplScreen(console);
    this.composer = ui.composer;
  }

  /**
   * Runs until the user exits.
   *
   * @param settings reads the settings again, as is needed after set-up or after trusting a project
   * @param prompt the first message, or empty
   * @throws UsageException if the settings are wrong, or the user cancels set-up
   */
  public void run(Supplier<Settings> settings, String prompt)
      throws IOException, InterruptedException {
    if (!prompt.isBlank()) {
      ui.queue.later.add(prompt);
    }
    console.run(this, () -> BackgroundThreads.run("start", () -> start(settings)));
  }

  private void start(Supplier<Settings> settings) {
    try {
      ReplSession started = ReplStartup.run(ui, settings);
      console.post(
          () -> {
            session = started;
            started.begin();
          });
    } catch (InterruptedException | RuntimeException | Error failure) {
      console.post(
          () -> {
            throw failure instanceof RuntimeException known
                ? known
                : new IllegalStateException(failure);
          });
    }
  }

  /** Stops the agent and its jobs, and restores the terminal. Any thread may call it. */
  @Override
  public void close() {
    ReplSession open = session;
    try {
      console.close();
    } finally {
      if (open != null) {
        open.close();
      }
    }
  }

  @Override
  public void press(KeyPress key) throws IOException {
    boolean again = interruptedOnce;
    interruptedOnce = false;
    commandHeld = false;
    switch (key.name()) {
      case CLOSED -> {
        inputClosed = true;
        ui.dialogs.close();
      }
      case CTRL_Z -> console.runInForeground("kill -TSTP 0");
      case CTRL_L -> console.scrollAway();
      case CTRL_O -> PagerAndEditor.page(session == null ? List.of() : session.view.output(), ui);
      default -> {
        boolean asking = ui.dialogs.isOpen();
        if (ui.dialogs.press(key) || composer.complete(key)) {
          return;
        } else if (asking && !submits(key)) {
          composer.edit(key);
        } else {
          pressAtPrompt(key, again);
        }
      }
    }
  }

  private void pressAtPrompt(KeyPress key, boolean afterCtrlC) throws IOException {
    ReplSession open = session;
    boolean empty = composer.text().isEmpty();
    boolean working = open != null && open.isBusy();
    KeyPress.Name name = key.name();
    if (submits(key) || (name == KeyPress.Name.TAB && working)) {
      submit(key);
    } else if (name == KeyPress.Name.CTRL_C && !empty && console.room().plain()) {
      composer.take();
    } else if (key.cancels() && open != null && working) {
      open.stop();
    } else if (name == KeyPress.Name.UP && empty && !ui.queue.isEmpty()) {
      composer.restore(open == null ? ui.queue.takeLater() : open.takeBack());
    } else if (name == KeyPress.Name.CTRL_C && !afterCtrlC) {
      composer.restore(ui.queue.takeLater());
      interruptedOnce = composer.take().isEmpty();
    } else if (name == KeyPress.Name.CTRL_C
        || (name == KeyPress.Name.CTRL_D && empty && !working)) {
      leave();
    } else if (name == KeyPress.Name.CTRL_R) {
      ListPicker<String> search =
          new ListPicker<>("History:", composer.history(), composer.pastes()::label).harmless();
      ui.dialogs.open(search, composer::set);
    } else if (name == KeyPress.Name.CTRL_G) {
      PagerAndEditor.edit(composer.pastes().asDraft(composer.text()), ui).ifPresent(composer::set);
    } else if (name == KeyPress.Name.SHIFT_TAB && open != null && !key.inBurst()) {
      open.nextMode();
    } else if (name != KeyPress.Name.CTRL_B || open == null || !open.moveToBackground()) {
      composer.edit(key);
      if (open != null) {
        open.warmUp();
      }
    }
  }

  private static boolean submits(KeyPress key) {
    return key.name() == KeyPress.Name.ENTER || key.name() == KeyPress.Name.LINE;
  }

  /**
   * Sends the draft. A {@code !command} runs outside the sandbox without a question, and a slash
   * command can widen permissions, so each waits for an Enter that was not pasted with it.
   */
  private void submit(KeyPress key) {
    boolean line = key.name() == KeyPress.Name.LINE && !key.text().isEmpty();
    if (line && composer.text().startsWith("!")) {
      composer.take(); // Another line was typed instead of confirming the command.
    }
    composer.edit(key);
    commandHeld =
        composer.text().startsWith("!")
            ? line || key.inBurst()
            : !line && key.inBurst() && composer.text().startsWith("/");
    if (!commandHeld) {
      send(composer.take(), key.name() == KeyPress.Name.TAB);
    }
  }

  private void send(String draft, boolean afterwards) {
    ReplSession open = session;
    if (draft.isBlank()) {
      return;
    } else if (open == null) {
      ui.queue.later.add(draft);
    } else {
      open.send(draft, afterwards);
    }
  }

  private void leave() {
    ReplSession open = session;
    if (open == null) {
      console.stop();
    } else {
      open.leave();
    }
  }

  @Override
  public void afterTasks() {
    ReplSession open = session;
    if (open != null) {
      open.startNext();
      if (inputClosed && !open.isBusy()) {
        open.leave();
      }
    }
  }

  @Override
  public LiveFrame frame(LiveFrame.Room room) {
    ReplSession open = session;
    boolean working = open != null && open.isBusy();
    if (ui.dialogs.isOpen()) {
      return ui.dialogs.frame(room, ui.queue.rows(composer.pastes()::label, room.columns()));
    } else if (room.plain() && !composer.text().isEmpty()) {
      return composer.plainFrame();
    } else if (room.plain()) {
      StyledLine again = StyledLine.of(interruptedOnce ? "(Ctrl-C again exits) " : "");
      return working || open == null
          ? LiveFrame.EMPTY
          : LiveFrame.of(List.of(again.plus(Composer.PROMPT)));
    }
    LiveFrame prompt = composer.frame(room.less(working ? 1 + room.rows() / 3 : 1));
    List<StyledLine> below =
        composer.text().equals("?") ? HelpText.brief(room.columns()) : List.of(status(open, room));
    List<StyledLine> above =
        new ArrayList<>(ui.queue.rows(composer.pastes()::label, room.columns()));
    if (open != null && working) {
      above.addAll(0, open.view.live(room.rows() - prompt.rows().size() - above.size() - 1));
    }
    return prompt.between(above, below, room);
  }

  private StyledLine status(@Nullable ReplSession open, LiveFrame.Room room) {
    if (interruptedOnce) {
      return TextStyle.NOTABLE.of("  Press Ctrl-C again to exit");
    } else if (commandHeld) {
      return TextStyle.NOTABLE.of("  This may have been pasted. Enter runs it");
    }
    return open == null ? StyledLine.EMPTY : open.status(room.columns());
  }
}
