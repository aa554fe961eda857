package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.Providers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs the hooks at the start and end of a conversation, and before and after each of its turns.
 */
final class SessionHooks implements Supervisor {
  private static final Duration IDLE = Duration.ofSeconds(60);

  /** Claude Code's kinds of failure, by the HTTP status in the provider's message. */
  private static final Map<String, String> ERRORS =
      Map.of(
          "400", "invalid_request",
          "401", "authentication_failed",
          "402", "billing_error",
          "403", "authentication_failed",
          "404", "model_not_found",
          "429", "rate_limit",
          "529", "overloaded");

  private final HookDispatcher hooks;
  private final ChangeHooks changes;
  private final Settings settings;
  private final Sessions sessions;
  private final Providers providers;
  private final Supplier<Turn> newTurn;
  private final Optional<String> setup;

  /** The id and file of the conversation whose end is still to be announced. */
  private volatile @Nullable ObjectNode open;

  /** The model that hooks last heard of. */
  private volatile String model;

  private volatile CompletableFuture<Void> idle = new CompletableFuture<>();

  /**
   * Whether {@code SessionStart} has fired. It is dropped with the conversation, so the event fires
   * again after a clear or a resume.
   */
  private static final class SessionStart {
    boolean fired;
  }

  SessionHooks(
      HookDispatcher hooks,
      ChangeHooks changes,
      Settings settings,
      Sessions sessions,
      Providers providers,
      Supplier<Turn> newTurn) {
    this.hooks = hooks;
    this.changes = changes;
    this.settings = settings;
    this.sessions = sessions;
    this.providers = providers;
    this.newTurn = newTurn;
    setup = settings.get(Hooks.SETUP);
    model = providers.model().name();
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
    idle.cancel(false);
    begin(turn);
    changes.check(turn);
    Optional<String> refusal = switchModel(turn);
    if (refusal.isPresent()) {
      turn.cancellation().cancel(new Outcome.Stopped(refusal.get()));
      return;
    }
    HookVerdict verdict =
        hooks.fire(HookEvent.USER_PROMPT_SUBMIT, titled().put("prompt", prompt.text()), turn);
    if (verdict.objection().isPresent()) {
      turn.cancellation()
          .cancel(new Outcome.Stopped("A hook refused the prompt: " + verdict.objection().get()));
    } else {
      hooks.deliverReports(false, turn);
      verdict.deliver(turn);
    }
  }

  /** The model is asked again anyway, so a note added here holds up no other supervisor. */
  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    if (!reply.calls().isEmpty()) {
      changes.check(turn);
      hooks.deliverReports(false, turn);
    }
    return false;
  }

  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    if (outcome instanceof Outcome.Failed failed) {
      ObjectNode fields =
          Json.object()
              .put("error_details", failed.reason())
              .put("last_assistant_message", failed.reason());
      hooks.announce(
          HookEvent.STOP_FAILURE, "error", kindOf(failed.reason()), fields, newTurn.get());
    }
    if (!hooks.matching(HookEvent.NOTIFICATION, List.of("idle_prompt"), turn).isEmpty()) {
      idle =
          CompletableFuture.runAsync(
              () ->
                  hooks.notifyUser("idle_prompt", "lungo is waiting for your input", newTurn.get()),
              CompletableFuture.delayedExecutor(IDLE.toSeconds(), TimeUnit.SECONDS));
    }
  }

  /**
   * Fires the events of a change of model before the new one is first asked. Returns any refusal.
   */
  private Optional<String> switchModel(Turn turn) throws InterruptedException {
    String next = providers.model().name();
    if (!next.equals(model)) {
      ObjectNode fields = Json.object().put("from_model", model).put("source", "command");
      Optional<String> objection =
          hooks.fire(HookEvent.PRE_MODEL_SWITCH, "to_model", next, fields, turn).objection();
      if (objection.isPresent()) {
        return Optional.of(
            "A hook refused the model "
                + next
                + ": "
                + objection.get()
                + "\nChoose another with /model.");
      }
      model = next;
      hooks.fire(HookEvent.POST_MODEL_SWITCH, "to_model", next, fields, turn).deliver(turn);
    }
    return Optional.empty();
  }

  /** Fires {@code SessionStart}, unless this conversation has had it. */
  private void begin(Turn turn) throws InterruptedException {
    SessionStart start = turn.transcript().state(SessionStart.class, SessionStart::new);
    if (!start.fired) {
      start.fired = true;
      boolean resumed = !turn.transcript().messages().isEmpty();
      boolean first = open == null;
      end(resumed ? "resume" : "clear");
      open =
          Json.object()
              .put("session_id", sessions.id())
              .put("transcript_path", sessions.file().toString());

      if (first && setup.isPresent()) {
        hooks.fire(HookEvent.SETUP, "trigger", setup.get(), Json.object(), turn).deliver(turn);
      }
      boolean forked = first && settings.get(Sessions.FORK);
      start(resumed ? (forked ? "fork" : "resume") : first ? "startup" : "clear", turn);
      // /add-dir builds a new agent, whose settings name that command as the folder's origin.
      for (SettingValue folder : settings.get(GeneralKeys.ADD_DIRS)) {
        if (first && folder.origin().equals("/add-dir")) {
          hooks.announce(
              HookEvent.DIRECTORY_ADDED,
              "source",
              "slash_command",
              Json.object().put("directory", folder.text()),
              turn);
        }
      }
    }
  }

  void start(String source, Turn turn) throws InterruptedException {
    ObjectNode fields = titled().put("model", providers.model().name());
    HookVerdict verdict = hooks.fire(HookEvent.SESSION_START, "source", source, fields, turn);
    verdict.deliver(turn);
    changes.watch(verdict);
  }

  /** Fires {@code SessionEnd}, if a conversation has begun. */
  void end(String reason) {
    idle.cancel(false);
    ObjectNode ended = open;
    open = null;
    if (ended != null) {
      hooks.announce(HookEvent.SESSION_END, "reason", reason, ended, newTurn.get());
    }
  }

  /** Has {@code session_title} if the session is saved with a title that someone gave it. */
  private ObjectNode titled() {
    ObjectNode fields = Json.object();
    try {
      return sessions.givenTitle().map(title -> fields.put("session_title", title)).orElse(fields);
    } catch (IOException unreadable) {
      return fields;
    }
  }

  /** Reads the value of {@code --setup}. */
  static String setupTrigger(SettingValue value) {
    if (!HookEvent.SETUP.kinds().contains(value.text())) {
      throw new UsageException(value.describe() + " must be init or maintenance.");
    }
    return value.text();
  }

  private static String kindOf(String failure) {
    Matcher status = Pattern.compile("(?<![\\w.:/])[45]\\d\\d\\b").matcher(failure);
    return !status.find()
        ? "unknown"
        : ERRORS.getOrDefault(
            status.group(), status.group().startsWith("5") ? "server_error" : "unknown");
  }
}
