package dev.lungo.frontend.repl;

import dev.lungo.agent.Agent;
import dev.lungo.agent.Controls;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.frontend.RepeatedNotices;
import dev.lungo.frontend.repl.dialog.OptionsQuestion;
import dev.lungo.frontend.repl.input.CompletionIndex;
import dev.lungo.frontend.repl.input.Completions;
import dev.lungo.frontend.repl.input.PastedTexts;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.TurnView;
import dev.lungo.history.session.Sessions;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Connects an agent to the prompt. It does one piece of work at a time, on a worker thread: a turn,
 * a slash command or a {@code !command}. Call its methods on the console's thread.
 */
final class ReplSession {
  private static final int SPINNER_MILLIS = 100;
  private static final int JOBS_MILLIS = 2000;

  /** It is made anew after a reload, which replaces the workspace. */
  volatile TurnView view;

  final Controls controls;

  private final ReplScreen ui;
  private final Agent agent;

  private final Settings settings;
  private final PastedTexts pastes;
  private final ReplCommands commands;
  private final CompletionIndex files;
  private final SavedHistory history;
  private final SyntaxHighlighter highlighter;
  private final StatusLine statusLine;
  private final RepeatedNotices notices = new RepeatedNotices();
  private Workspace shown;
  private boolean busy;
  private long busySince;
  private volatile boolean stopping;
  private boolean unanswered;
  private boolean warm;
  private boolean left;

  /** What a worker thread does. */
  private interface Work {
    void run() throws InterruptedException;
  }

  ReplSession(ReplScreen ui, Agent agent, Settings settings) {
    this.ui = ui;
    this.agent = agent;
    this.controls = agent.controls();
    this.settings = settings;
    this.pastes = ui.composer.pastes();
    this.shown = controls.workspace();
    this.statusLine = new StatusLine(root(), settings.directories().home());
    this.highlighter = new SyntaxHighlighter(new Parsers(settings.directories().cache()));
    this.view = new TurnView(ui.out, controls, highlighter);
    this.commands = new ReplCommands(ui, controls, () -> view, this::leave);
    this.files =
        new CompletionIndex(
            controls::workspace, settings.environment(), () -> ui.console.post(() -> {}));
    this.history = new SavedHistory(controls, text -> ui.tell(text, TextStyle.NOTABLE));
  }

  void begin() {
    ui.composer.connect(
        new Completions(commands::all, files, settings.directories().home()), history.earlier);
    ui.queue.later.forEach(draft -> history.save(pastes.asDraft(draft)));
    view.replay(controls.messages());
    if (settings.get(Sessions.RESUME).filter(String::isEmpty).isPresent()) {
      ui.queue.later.addFirst("/resume");
    }
    ui.out.gap();
    agent.subscribe(
        event -> {
          if (!view.takeProgress(event) && !notices.isRepeat(event)) {
            ui.console.post(() -> onEvent(event));
          }
        });
  }

  boolean isBusy() {
    return busy;
  }

  /** Handles a draft now if it can, or else queues it for the turn's next step or for its end. */
  void send(String draft, boolean afterwards) {
    history.save(pastes.asDraft(draft));
    Optional<ReplCommands.Typed> command = ReplCommands.parse(draft);
    if (!busy || afterwards || draft.startsWith("!")) {
      ui.queue.later.add(draft);
      startNext();
    } else if (command.isEmpty()) {
      ui.queue.steering.add(draft);
      controls.steer(pastes.expand(draft).strip(), mentionedFiles(draft));
    } else if (commands.mustWait(command.get())) {
      ui.queue.later.add(draft);
    } else {
      echo(draft);
      BackgroundThreads.run("command", () -> runCatching(() -> commands.run(command.get(), true)));
    }
  }

  /** Starts on the first queued draft, unless work is in progress. */
  void startNext() {
    if (!busy && !left && !ui.queue.later.isEmpty()) {
      String draft = ui.queue.later.remove();
      echo(draft);
      notices.begin(draft);
      Work work = workFor(draft);
      busy = true;
      stopping = false;
      busySince = ui.console.now();
      commands.forget();
      BackgroundThreads.run(
          "turn",
          () -> {
            boolean ran = runCatching(work);
            ui.console.post(() -> ended(ran));
          });
    }
  }

  private Work workFor(String draft) {
    String text = pastes.expand(draft).stripTrailing();
    Optional<ReplCommands.Typed> command = ReplCommands.parse(draft);
    if (command.isPresent()) {
      mentionedFiles(draft);
      return () -> {
        SlashCommand.Reply reply = commands.run(command.get(), false);
        if (reply instanceof SlashCommand.Prompt prompt) {
          agent.run(prompt.text());
        } else if (reply instanceof SlashCommand.Task task) {
          agent.run(task);
        }
      };
    } else if (draft.startsWith("!") && text.length() > 1) {
      view.beginUserCommand();
      return () -> UserShellCommand.run(text.substring(1).strip(), controls, ui);
    }
    String message = draft.startsWith(" ") ? text.substring(1) : text;
    return () -> agent.run(Message.User.of(message), mentionedFiles(draft));
  }

  private List<String> mentionedFiles(String draft) {
    return controls.mentionedFiles(pastes.mentionImages(draft));
  }

  /**
   * Shows any failure of the work, so that the prompt always comes back. Returns false on failure.
   */
  private boolean runCatching(Work work) {
    try {
      work.run();
      return true;
    } catch (InterruptedException | RuntimeException | Error failure) {
      ui.tell(ErrorMessages.describe(failure), TextStyle.BAD);
      return false;
    }
  }

  private void onEvent(AgentEvent event) throws IOException {
    if (stopping) {
      agent.cancel(); // The key may have come before the turn began.
    }
    if (event instanceof AgentEvent.TurnEnded turn) {
      unanswered = !(turn.outcome() instanceof Outcome.Answered);
    } else if (event instanceof AgentEvent.Added added
        && added.message() instanceof Message.User message
        && isSteering(message)) {
      echo(ui.queue.steering.remove());
    } else if (event instanceof AgentEvent.TerminalSequence hook
        && !ui.console.signal(hook.codes())) {
      ui.out.say(
          "Not used: a hook's terminalSequence, which may only be a title, a notification or the bell.",
          TextStyle.NOTABLE);
    }
    view.show(event);
  }

  private boolean isSteering(Message.User message) {
    String next = ui.queue.steering.peek();
    return next != null && controls.mask(pastes.expand(next).strip()).equals(message.text());
  }

  /**
   * Cleans up after a piece of work. Queued messages assumed that it would succeed, so if it did
   * not they go back into the draft.
   */
  private void ended(boolean ran) throws IOException {
    view.endWork();
    if (!shown.equals(controls.workspace())) {
      shown = controls.workspace();
      view = new TurnView(ui.out, controls, highlighter);
      ui.setBell(controls.settings().get(GeneralKeys.TERMINAL_BELL));
    }
    ui.queue.postpone(controls.takeSteering().size());
    ui.queue.steering.clear();
    if (stopping || unanswered || !ran) {
      giveBack(ui.queue.takeLater());
    }
    busy = stopping = unanswered = warm = false;
    commands.forget();
    if (ui.queue.isEmpty()) {
      ui.ringBell();
    }
  }

  private void giveBack(List<String> drafts) {
    if (ui.console.room().plain()) {
      drafts.forEach(draft -> ui.out.say("Not sent: " + pastes.label(draft), TextStyle.PLAIN));
    } else {
      ui.composer.restore(drafts);
    }
  }

  /** Any thread may call it. */
  void stop() {
    stopping = true;
    agent.cancel();
  }

  /** Puts the model's question to the user. Esc stops the turn, as it does at an approval. */
  List<String> ask(Question question) throws InterruptedException {
    List<OptionsQuestion.Option> options =
        question.options().stream()
            .map(offer -> new OptionsQuestion.Option(offer.label(), offer.description()))
            .toList();
    ui.console.post(ui.out::gap); // The last reads are still live, and a dialog would hide them.
    Optional<List<String>> answer =
        ui.dialogs.ask(new OptionsQuestion(question.text(), options, question.several()));
    ui.console.post(
        () -> {
          if (!ui.console.room().plain()) { // A plain screen still shows the question.
            ui.out.gap();
            ui.out.say(question.text(), TextStyle.PLAIN);
          }
        });
    answer.ifPresentOrElse(
        words -> ui.console.post(() -> ui.out.echo(String.join("; ", words))), this::stop);
    return answer.orElse(List.of());
  }

  /** Takes back every draft that the model has not received. */
  List<String> takeBack() {
    ui.queue.postpone(controls.takeSteering().size());
    return ui.queue.takeLater();
  }

  boolean moveToBackground() {
    return busy && controls.moveToBackground();
  }

  /**
   * Cycles through the everyday modes. It skips bypass, so a stray key never turns the checks off.
   */
  void nextMode() {
    controls.setMode(
        switch (controls.status().mode()) {
          case ASK -> Mode.ACCEPT_EDITS;
          case ACCEPT_EDITS, BYPASS -> Mode.AUTO;
          case AUTO -> Mode.PLAN;
          case PLAN, DONT_ASK -> Mode.ASK;
        });
  }

  /** The user has begun to type: gets the connection and, in a project, the file list ready. */
  void warmUp() {
    if (!warm && !busy) {
      warm = true;
      controls.warmUp();
      if (files.isEmpty() && GitRepository.find(root()).isPresent()) {
        files.refresh();
      }
    }
  }

  List<StyledLine> statusRows(int columns) {
    Controls.Status status = controls.status();
    if (busy || status.jobs() > 0) { // Only then can it change without an event.
      ui.console.redrawIn(busy ? SPINNER_MILLIS : JOBS_MILLIS);
    }
    return statusLine.rows(status, busy, columns);
  }

  StyledLine activity(int columns) {
    return StatusLine.activity(ui.console.now() - busySince, stopping, view.runsCommand(), columns);
  }

  void leave() {
    if (left) {
      return;
    }
    left = true;
    int jobs = controls.status().jobs();
    if (jobs > 0) {
      ui.out.say("Stopped " + Quantities.count(jobs, "job") + ".", TextStyle.NOTABLE);
    }
    agent.close();
    ui.console.post(ui.console::stop); // After any notices that closing has posted.
  }

  /** Any thread may call it. */
  void close() {
    agent.close();
  }

  private void echo(String draft) {
    if (!ui.console.room().plain()) { // A plain terminal has already echoed it.
      ui.out.echo(pastes.label(draft).strip());
    }
  }

  private Path root() {
    return controls.workspace().root();
  }
}
