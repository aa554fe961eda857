package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema.PromptResponse;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionModeState;
import com.agentclientprotocol.sdk.spec.AcpSchema.StopReason;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.agent.Controls;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.RepeatedNotices;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.acp.AcpConnection.Call;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One conversation in the editor: an agent, and the prompt that it is working on. */
final class AcpSession implements Supervisor {
  private static final int MAX_OPTIONS = 20;

  private final String id;
  private final EditorPanel editor;
  private final EditorMenus menus;
  private final SessionAliases aliases;
  private final EventForwarder events;
  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile Cancellation current = new Cancellation();
  private final EditorQuestions questions;
  private final Agent agent;
  private final RepeatedNotices notices = new RepeatedNotices();
  private String savedAs;
  private @Nullable Settings untrusted;

  /** Opens the saved session whose id is {@code known}, or a new session if that is null. */
  AcpSession(AcpConnection connection, SessionSettings setup, @Nullable String known) {

    Settings settings = setup.settings();
    untrusted = settings.withheld().isEmpty() ? null : settings;
    aliases = new SessionAliases(settings.directories());
    AgentBuilder builder =
        Agent.builder(
            known == null
                ? settings
                : settings.with(
                    Sessions.RESUME, Json.object().textNode(aliases.savedAs(known)), "the editor"));
    agent =
        builder
            .rereading(setup::settings)
            .approver(this::approve)
            .asker(this::ask)
            .supervisor(this)
            .build();
    savedAs = agent.controls().sessionId();
    id = known == null ? savedAs : known;
    editor = new EditorPanel(connection, id);
    events = new EventForwarder(editor, agent.controls()::workspace);
    questions = new EditorQuestions(connection, editor, id);
    menus = new EditorMenus(editor, agent.controls().status().mode());
  }

  String id() {
    return id;
  }

  SessionModeState modes() {
    return menus.modes();
  }

  void replay() {
    events.replay(agent.controls().messages());
  }

  /**
   * Starts sending updates. Call it after answering the request that opened the session, since the
   * editor drops updates for a session that it does not know yet.
   */
  void startUpdates() {
    agent.subscribe(
        event -> {
          if (!notices.isRepeat(event)) {
            events.accept(event);
          }
        });
    agent.controls().warmUp();
    menus.showCommands(agent.controls().commands());
  }

  void setMode(Mode mode) {
    agent.controls().setMode(mode);
    menus.showMode(mode);
  }

  /** Starts on a prompt. A {@link #cancel} that comes after this call stops it, however soon. */
  void prompt(PromptInput input, Call call) {
    if (!busy.compareAndSet(false, true)) {
      throw AcpConnection.invalid("This session is still at work. Wait for it, or stop it first.");
    }
    current = new Cancellation();
    call.later(unused -> call.answer(new PromptResponse(runPrompt(input))));
  }

  void cancel() {
    current.cancel(new Outcome.Interrupted());
    agent.cancel();
  }

  void close() {
    cancel();
    agent.close();
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
    current.check();
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    menus.showMode(agent.controls().status().mode());
    return false;
  }

  private List<String> ask(Question question) throws InterruptedException {
    return questions.ask(question);
  }

  private Approval approve(Approver.Request request) throws InterruptedException {
    return events.ask(request);
  }

  private StopReason runPrompt(PromptInput input) {
    try {
      askForTrust();
      notices.begin(input.words());
      StopReason reason = follow(agent.controls().interpret(input.words(), true), input);
      return current.isCancelled() ? StopReason.CANCELLED : reason;
    } catch (InterruptedException cancelled) {
      return StopReason.CANCELLED;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      try {
        syncEditor();
      } finally {
        busy.set(false);
      }
    }
  }

  /**
   * Asks whether to trust the project. This happens at the first prompt, since an editor may not
   * show a question before that.
   */
  private void askForTrust() throws InterruptedException, IOException {
    Settings shown = untrusted;
    if (shown == null) {
      return;
    }
    String details =
        "They can run programs on this machine and widen what lungo may do.\n\n"
            + PlainText.fenced("", PlainText.reveal(String.join("\n", shown.withheld())));
    int picked =
        choose(
            "Trust this project's own settings?", details, List.of("Trust"), "Go on without them");
    untrusted = null;
    if (picked == 0) {
      shown.rememberTrust();
      agent.controls().reload();
      menus.showCommands(agent.controls().commands());
    }
  }

  private StopReason follow(SlashCommand.Reply reply, PromptInput input)
      throws IOException, InterruptedException {
    if (reply instanceof SlashCommand.Prompt prompt) {
      input.allowReading(agent.controls());
      return stopReason(agent.run(input.message(prompt.text(), current), input.files()));
    } else if (reply instanceof SlashCommand.Task task) {
      return stopReason(agent.run(task));
    } else if (reply instanceof SlashCommand.Text text) {
      editor.say(PlainText.fenced("", text.text()));
    } else if (reply instanceof SlashCommand.Patch patch) {
      editor.say(PlainText.fenced("diff", patch.unified()));
    } else if (reply instanceof SlashCommand.Switched switched) {
      events.replay(lastTurn(agent.controls().messages()));
      editor.say(PlainText.fenced("", switched.text()));
    } else if (reply instanceof SlashCommand.Choice choice) {
      List<SlashCommand.Option> options = choice.options();
      List<String> labels =
          options.stream().limit(MAX_OPTIONS).map(one -> PlainText.line(one.label(), 120)).toList();
      String rest =
          labels.size() == options.size()
              ? ""
              : "These are the first "
                  + labels.size()
                  + " of "
                  + options.size()
                  + ". For another, name it after the command.";
      int picked = choose(PlainText.strip(choice.title()), rest, labels, "Cancel");
      if (picked >= 0) {
        return follow(agent.controls().run(options.get(picked).handler(), ""), input);
      }
    }
    return StopReason.END_TURN;
  }

  private int choose(String title, String details, List<String> labels, String refusal)
      throws InterruptedException {
    int picked = current.interruptibly(() -> editor.choose(title, details, labels, refusal));
    current.check();
    return picked;
  }

  private static StopReason stopReason(Outcome outcome) {
    if (outcome instanceof Outcome.Failed) {
      throw new UsageException(Summaries.reason(outcome));
    } else if (outcome instanceof Outcome.StepCapReached) {
      return StopReason.MAX_TURN_REQUESTS;
    }
    return outcome instanceof Outcome.Interrupted ? StopReason.CANCELLED : StopReason.END_TURN;
  }

  private static List<Message> lastTurn(List<Message> messages) {
    int start = messages.size() - 1;
    while (start > 0 && !(messages.get(start) instanceof Message.User user && user.typed())) {
      start--;
    }
    return messages.subList(Math.max(0, start), messages.size());
  }

  /**
   * Updates the editor after a prompt, which may have changed the mode, the commands or the
   * session.
   */
  private void syncEditor() {
    Controls controls = agent.controls();
    menus.showMode(controls.status().mode());
    menus.showCommands(controls.commands());
    if (!controls.sessionId().equals(savedAs)) {
      try {
        aliases.remember(id, controls.sessionId());
        savedAs = controls.sessionId();
      } catch (IOException failure) {
        editor.say(
            PlainText.fenced(
                "",
                "The editor cannot load this conversation later: "
                    + ErrorMessages.describe(failure)));
      }
    }
  }
}
