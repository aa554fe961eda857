package dev.lungo.repl;

import dev.lungo.config.Settings;
import dev.lungo.conversation.Background;
import dev.lungo.repl.dialog.Picker;
import dev.lungo.repl.input.Composer;
import dev.lungo.repl.terminal.Console;
import dev.lungo.repl.terminal.Frame;
import dev.lungo.repl.terminal.Key;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The prompt and its keys. It is usable at once, while the agent is still being built. */
public final class Repl implements Console.App, AutoCloseable {
  private final Console console;
  private final Ui ui;
  private final Composer composer;
  private volatile @Nullable Session session;
  private boolean interruptedOnce;
  private boolean inputClosed;

  public Repl(Console console) {
    this.console = console;
    this.ui = new Ui(console);
    this.composer = ui.composer;
  }

  /**
   * Runs until the user leaves.
   *
   * @param settings reads the settings anew, as is needed after set-up or a grant of trust
   * @param prompt the first message, or empty
   * @throws UsageException if the settings are wrong, or the user gives set-up up
   */
  public void run(Supplier<Settings> settings, String prompt)
      throws IOException, InterruptedException {
    if (!prompt.isBlank()) {
      ui.outbox.later.add(prompt);
    }
    console.run(this, () -> Background.run("start", () -> start(settings)));
  }

  private void start(Supplier<Settings> settings) {
    try {
      Session started = Startup.run(ui, settings);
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

  /** Stops the agent and its jobs, and puts the terminal back. Any thread may call it. */
  @Override
  public void close() {
    Session open = session;
    try {
      console.close();
    } finally {
      if (open != null) {
        open.close();
      }
    }
  }

  @Override
  public void press(Key key) throws IOException {
    boolean again = interruptedOnce;
    interruptedOnce = false;
    ui.keyPressed();
    switch (key.name()) {
      case CLOSED -> {
        inputClosed = true;
        ui.dialogs.close();
      }
      case CTRL_Z -> console.lend("kill -TSTP 0");
      case CTRL_L -> console.scrollAway();
      case CTRL_O -> Programs.page(session == null ? List.of() : session.view.output(), ui);
      default -> {
        boolean asking = ui.dialogs.isOpen();
        if (ui.dialogs.press(key) || composer.complete(key)) {
          return;
        } else if (asking && key.name() != Key.Name.LINE) {
          composer.edit(key);
        } else {
          pressAtPrompt(key, again);
        }
      }
    }
  }

  private void pressAtPrompt(Key key, boolean afterCtrlC) throws IOException {
    Session open = session;
    boolean empty = composer.text().isEmpty();
    boolean working = open != null && open.isBusy();
    Key.Name name = key.name();
    if (name == Key.Name.ENTER || name == Key.Name.LINE || (name == Key.Name.TAB && working)) {
      composer.edit(key);
      send(composer.take(), name == Key.Name.TAB);
    } else if (key.cancels() && open != null && working) {
      open.stop();
    } else if (name == Key.Name.UP && empty && !ui.outbox.isEmpty()) {
      composer.restore(open == null ? ui.outbox.takeLater() : open.takeBack());
    } else if (name == Key.Name.CTRL_C && !afterCtrlC) {
      composer.restore(ui.outbox.takeLater());
      interruptedOnce = composer.take().isEmpty();
    } else if (name == Key.Name.CTRL_C || (name == Key.Name.CTRL_D && empty && !working)) {
      leave();
    } else if (name == Key.Name.CTRL_R) {
      Picker<String> search =
          new Picker<>("History:", composer.history(), composer.pastes()::label);
      ui.dialogs.open(search, composer::set);
    } else if (name == Key.Name.CTRL_G) {
      Programs.edit(composer.pastes().expand(composer.text()), ui).ifPresent(composer::set);
    } else if (name == Key.Name.SHIFT_TAB && open != null) {
      open.nextMode();
    } else if (name != Key.Name.CTRL_B || open == null || !open.moveToBackground()) {
      composer.edit(key);
      if (open != null) {
        open.warmUp();
      }
    }
  }

  private void send(String draft, boolean afterwards) {
    Session open = session;
    if (draft.isBlank()) {
      return;
    } else if (open == null) {
      ui.outbox.later.add(draft);
    } else {
      open.send(draft, afterwards);
    }
  }

  private void leave() {
    Session open = session;
    if (open == null) {
      console.stop();
    } else {
      open.leave();
    }
  }

  @Override
  public void settle() {
    Session open = session;
    if (open != null) {
      open.startNext();
      if (inputClosed && !open.isBusy()) {
        open.leave();
      }
    }
  }

  @Override
  public Frame frame(Frame.Room room) {
    Session open = session;
    boolean working = open != null && open.isBusy();
    if (ui.dialogs.isOpen()) {
      return ui.dialogs.frame(room, composer::frame, !composer.text().isEmpty());
    } else if (room.plain()) {
      Line again = Line.of(interruptedOnce ? "(Ctrl-C again exits) " : "");
      return working || open == null ? Frame.EMPTY : Frame.of(List.of(again.plus(Composer.PROMPT)));
    }
    Frame prompt = composer.frame(room.less(working ? 1 + room.rows() / 3 : 1));
    List<Line> below =
        composer.text().equals("?") ? Help.brief(room.columns()) : List.of(status(open, room));
    List<Line> above = new ArrayList<>(ui.outbox.rows(composer.pastes()::label, room.columns()));
    if (open != null && working) {
      above.addAll(0, open.view.live(room.rows() - prompt.rows().size() - above.size() - 1));
    }
    return prompt.between(above, below, room);
  }

  private Line status(@Nullable Session open, Frame.Room room) {
    if (interruptedOnce) {
      return Ink.NOTABLE.of("  Press Ctrl-C again to exit");
    }
    return open == null ? Line.EMPTY : open.status(room.columns());
  }
}
