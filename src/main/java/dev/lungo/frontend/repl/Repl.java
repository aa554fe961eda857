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
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private static final int ESC_AGAIN_MILLIS = 3000;
  private static final String EDITING_LAST = "Enter replaces your last message · Esc keeps it";

  private final Console console;
  private final ReplScreen ui;
  private final Composer composer;
  private volatile @Nullable ReplSession session;
  private Hint hint = Hint.NONE;
  private long escapedAt;
  private boolean editingLast;
  private boolean inputClosed;

  /** What is shown in place of the status line until the next key. */
  private enum Hint {
    NONE(""),
    CTRL_C_AGAIN("Press Ctrl-C again to exit"),
    ESC_AGAIN("Press Esc again to edit your last message"),
    COMMAND_HELD("This may have been pasted. Enter runs it"),
    NO_IMAGE("The clipboard holds no image and no text");

    final String text;

    Hint(String text) {
      this.text = text;
    }
  }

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
      Composer.preload();
      console.post(composer::startEditor);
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
      composer.clipboard().close();
    } finally {
      if (open != null) {
        open.close();
      }
    }
  }

  @Override
  public void press(KeyPress key) throws IOException {
    Hint before = hint();
    hint = Hint.NONE;
    switch (key.name()) {
      case CLOSED -> {
        inputClosed = true;
        ui.dialogs.close();
      }
      case CTRL_Z -> console.runInForeground("kill -TSTP 0");
      case CTRL_L -> console.scrollAway();
      case CTRL_O -> PagerAndEditor.page(session == null ? List.of() : session.view.output(), ui);
      case CTRL_V -> pasteClipboard(key);
      default -> {
        boolean asking = ui.dialogs.isOpen();
        if (key.name() == KeyPress.Name.ESCAPE && !composer.isEmpty() && composer.escape()) {
          return; // It has left vi's insert mode, and so stops nothing.
        } else if (ui.dialogs.press(key) || composer.complete(key)) {
          return;
        } else if (asking && !submits(key)) {
          composer.edit(key);
        } else {
          pressAtPrompt(key, before);
        }
      }
    }
    editingLast &= !composer.isEmpty(); // What is typed after that is a new message.
  }

  private void pressAtPrompt(KeyPress key, Hint before) throws IOException {
    ReplSession open = session;
    boolean empty = composer.isEmpty();
    boolean working = open != null && open.isBusy();
    KeyPress.Name name = key.name();
    if (submits(key) || (name == KeyPress.Name.TAB && working)) {
      submit(key);
    } else if (name == KeyPress.Name.CTRL_C && !empty && console.room().plain()) {
      composer.take();
    } else if (key.cancels() && open != null && working) {
      open.stop();
    } else if (name == KeyPress.Name.ESCAPE) {
      escape(before == Hint.ESC_AGAIN);
    } else if (name == KeyPress.Name.UP && empty && !ui.queue.isEmpty()) {
      composer.restore(open == null ? ui.queue.takeLater() : open.takeBack());
    } else if (name == KeyPress.Name.CTRL_C && before != Hint.CTRL_C_AGAIN) {
      composer.restore(ui.queue.takeLater());
      hint = composer.take().isEmpty() ? Hint.CTRL_C_AGAIN : Hint.NONE;
    } else if (name == KeyPress.Name.CTRL_C
        || (name == KeyPress.Name.CTRL_D && empty && !working)) {
      leave();
    } else if (name == KeyPress.Name.CTRL_R) {
      searchHistory();
    } else if (name == KeyPress.Name.CTRL_G) {
      openEditor();
    } else if (name == KeyPress.Name.SHIFT_TAB && open != null && !key.inBurst()) {
      open.nextMode();
    } else if (name != KeyPress.Name.CTRL_B || open == null || !open.moveToBackground()) {
      Optional<KeyPress.Name> bound = composer.edit(key);
      if (bound.isPresent() && bound.get() == KeyPress.Name.CTRL_R) {
        searchHistory();
      } else if (bound.isPresent()) {
        console.withKeyboard(this::openEditor);
      } else if (open != null) {
        open.warmUp();
      }
    }
  }

  private void searchHistory() throws IOException {
    ListPicker<String> search =
        new ListPicker<>("History:", composer.history(), composer.pastes()::label).harmless();
    ui.dialogs.open(search, composer::set);
  }

  private void openEditor() {
    PagerAndEditor.edit(composer.pastes().asDraft(composer.text()), ui).ifPresent(composer::set);
  }

  /** A Ctrl-V within a paste is not the user's, and must not send what their clipboard holds. */
  private void pasteClipboard(KeyPress key) throws IOException {
    if (key.inBurst()) {
      return;
    }
    Optional<String> text;
    try {
      text = composer.clipboard().read(composer.workspace());
    } catch (IOException failure) {
      ui.out.say(ErrorMessages.describe(failure), TextStyle.NOTABLE);
      return;
    }
    if (text.isPresent()) {
      press(KeyPress.paste(text.get()));
    } else {
      hint = Hint.NO_IMAGE;
    }
  }

  /** Esc twice at an empty prompt brings back the last message. Nothing is rewound until Enter. */
  private void escape(boolean again) {
    ReplSession open = session;
    if (editingLast) {
      editingLast = false;
      composer.take();
    } else if (!composer.isEmpty() || open == null) {
      return;
    } else if (!again) {
      composer.escape();
      hint = open.controls.messages().isEmpty() ? Hint.NONE : Hint.ESC_AGAIN;
      escapedAt = console.now();
    } else {
      try {
        composer.take(); // This ends vi's command mode.
        composer.set(open.controls.lastPrompt().map(composer::draftOf).orElse(""));
        editingLast = !composer.isEmpty();
      } catch (IOException failure) {
        ui.out.say(ErrorMessages.describe(failure), TextStyle.BAD);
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
    if (key.name() == KeyPress.Name.ENTER && composer.continueLine()) {
      return;
    } else if (line && composer.text().startsWith("!")) {
      composer.take(); // Another line was typed instead of confirming the command.
    }
    composer.edit(key);
    boolean held =
        composer.text().startsWith("!")
            ? line || key.inBurst()
            : !line && key.inBurst() && composer.text().startsWith("/");
    if (held) {
      hint = Hint.COMMAND_HELD;
    } else {
      send(composer.take(), key.name() == KeyPress.Name.TAB);
    }
  }

  private void send(String draft, boolean afterwards) {
    ReplSession open = session;
    boolean replaces = editingLast && !draft.startsWith("!") && ReplCommands.parse(draft).isEmpty();
    editingLast = false;
    if (draft.isBlank()) {
      return;
    } else if (replaces) {
      ui.replaceLastMessage(draft);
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
      if (!open.isBusy()) {
        ui.becameIdle();
        if (inputClosed) {
          open.leave();
        }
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
      StyledLine again = StyledLine.of(hint == Hint.CTRL_C_AGAIN ? "(Ctrl-C again exits) " : "");
      return working || open == null
          ? LiveFrame.EMPTY
          : LiveFrame.of(List.of(again.plus(Composer.PROMPT)));
    }
    List<StyledLine> status = status(open, room);
    LiveFrame prompt = composer.frame(room.less(status.size() + (working ? room.rows() / 3 : 0)));
    List<StyledLine> below =
        composer.text().equals("?") ? HelpText.brief(room.less(prompt.rows().size())) : status;
    List<StyledLine> above =
        new ArrayList<>(ui.queue.rows(composer.pastes()::label, room.columns()));
    if (open != null && working) {
      above.add(open.activity(room.columns()));
      int free = room.rows() - prompt.rows().size() - above.size() - status.size();
      above.addAll(0, open.view.live(free));
    }
    return prompt.between(above, below, room);
  }

  private List<StyledLine> status(@Nullable ReplSession open, LiveFrame.Room room) {
    if (hint() == Hint.ESC_AGAIN) {
      console.redrawIn(ESC_AGAIN_MILLIS - (console.now() - escapedAt));
    }
    String text = hint() == Hint.NONE && editingLast ? EDITING_LAST : hint().text;
    return open == null || !text.isEmpty()
        ? List.of(TextStyle.NOTABLE.of("  " + text))
        : open.statusRows(room.columns());
  }

  private Hint hint() {
    boolean expired = hint == Hint.ESC_AGAIN && console.now() - escapedAt >= ESC_AGAIN_MILLIS;
    return expired ? Hint.NONE : hint;
  }
}
