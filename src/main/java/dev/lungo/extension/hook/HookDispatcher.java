package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Runs the hooks of an event one after another, and reads their answers. */
final class HookDispatcher {
  private static final int BLOCKING_STATUS = 2;
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Pattern DECISION =
      Pattern.compile("(?i)\"(permissionDecision|decision|behavior)\"\\s*:\\s*\"(block|deny|ask)");

  private final List<HookDefinition> configured;
  private final Runner runner;
  private final Function<Turn, ObjectNode> commonFields;
  private final SessionAnswers answers;
  private final Notices notices;
  private final Queue<Future<?>> running = new ConcurrentLinkedQueue<>();
  private final Queue<BackgroundReport> reports = new ConcurrentLinkedQueue<>();

  /** How a hook ended. Handlers that are no process answer as if they were one. */
  record Exit(int status, String out, String err) {}

  /** Runs a hook with an event as its input. A timeout is an {@code IOException}. */
  interface Runner {
    Exit run(HookDefinition hook, ObjectNode input, Turn turn)
        throws IOException, InterruptedException;
  }

  /** What a hook in the background has for the model, and whether the model must act on it. */
  private record BackgroundReport(String text, boolean wakes) {}

  /** The hooks that a skill or a subagent's file has added to one conversation. */
  private static final class ConversationHooks {
    final List<HookDefinition> hooks = new CopyOnWriteArrayList<>();
    final Set<HookDefinition> retired = ConcurrentHashMap.newKeySet();
  }

  HookDispatcher(
      List<HookDefinition> configured,
      Runner runner,
      Function<Turn, ObjectNode> commonFields,
      SessionAnswers answers,
      Notices notices) {
    this.configured = configured;
    this.runner = runner;
    this.commonFields = commonFields;
    this.answers = answers;
    this.notices = notices;
  }

  /**
   * Adds hooks for as long as the conversation lasts. The user's conversation covers its subagents.
   */
  void add(List<HookDefinition> hooks, Transcript conversation) {
    ConversationHooks added = conversation.state(ConversationHooks.class, ConversationHooks::new);
    for (HookDefinition hook : hooks) {
      if (added.hooks.stream()
          .noneMatch(
              old ->
                  old.event() == hook.event()
                      && old.matcher().text().equals(hook.matcher().text())
                      && old.handler().equals(hook.handler())
                      && old.source().equals(hook.source()))) {
        added.hooks.add(hook);
      }
    }
  }

  /** Every hook that is in force for a turn. */
  List<HookDefinition> all(Turn turn) {
    List<HookDefinition> all = new ArrayList<>(configured);
    for (Turn owner : turn == turn.root() ? List.of(turn) : List.of(turn.root(), turn)) {
      ConversationHooks added =
          owner.transcript().state(ConversationHooks.class, ConversationHooks::new);
      all.addAll(added.hooks);
      all.removeAll(added.retired);
    }
    return all;
  }

  /** The event's hooks whose matcher fits one of {@code names}. */
  List<HookDefinition> matching(HookEvent event, List<String> names, Turn turn) {
    List<HookDefinition> matching = new ArrayList<>();
    for (HookDefinition hook : all(turn)) {
      // The calls of a hook's own agent must not start another one.
      boolean recursive = hook.asksModel() && turn.agent().equals(ModelHooks.AGENT);
      if (hook.event() == event && hook.matcher().matches(names) && !recursive) {
        matching.add(hook);
      }
    }
    return matching;
  }

  /** Fires an event whose matcher is tested against one of its fields. */
  HookVerdict fire(HookEvent event, String kindField, String kind, ObjectNode fields, Turn turn)
      throws InterruptedException {
    return run(matching(event, List.of(kind), turn), fields.put(kindField, kind), turn);
  }

  /** Fires an event that has no matcher. */
  HookVerdict fire(HookEvent event, ObjectNode fields, Turn turn) throws InterruptedException {
    return run(matching(event, List.of(), turn), fields, turn);
  }

  /** Fires an event whose answer changes nothing, where an interruption cannot be thrown. */
  void announce(HookEvent event, String kindField, String kind, ObjectNode fields, Turn turn) {
    try {
      fire(event, kindField, kind, fields, turn).objection().ifPresent(turn::notice);
    } catch (InterruptedException interrupted) {
      if (!turn.cancellation().isCancelled()) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Fires {@code Notification}. */
  void notifyUser(String kind, String message, Turn turn) {
    ObjectNode fields = Json.object().put("title", "lungo").put("message", message);
    announce(HookEvent.NOTIFICATION, "notification_type", kind, fields, turn);
  }

  /** Runs some hooks of one event, and combines their answers. */
  HookVerdict run(List<HookDefinition> hooks, ObjectNode fields, Turn turn)
      throws InterruptedException {
    HookVerdict verdict = new HookVerdict();
    Set<Object> done = new HashSet<>();
    for (HookDefinition hook : hooks) {
      if (!done.add(hook.identity())) {
        continue;
      }
      ObjectNode input = commonFields.apply(turn).put("hook_event_name", hook.event().label);
      input.setAll(fields);
      if (hook.isAsync()) {
        running.removeIf(Future::isDone);
        running.add(BackgroundThreads.call("hook", () -> runInBackground(hook, input, turn)));
        retireIfOnce(hook, turn);
        continue;
      }
      CompletableFuture<Void> slow = showWhenSlow(hook.text("statusMessage"), turn);
      try {
        Exit exit = runner.run(hook, input, turn);
        if (read(hook, exit, verdict, turn)) {
          retireIfOnce(hook, turn);
        }
        answers.apply(hook, input, json(exit.out()), turn);
      } catch (IOException failure) {
        fail(hook, hook.describe() + " failed: " + ErrorMessages.describe(failure), verdict, turn);
      } finally {
        slow.cancel(false);
      }
    }
    return verdict;
  }

  /**
   * Gives the model what hooks in the background have reported meanwhile.
   *
   * @param onlyToWake whether to wait unless one of them needs the model to act
   * @return whether a message was added
   */
  boolean deliverReports(boolean onlyToWake, Turn turn) {
    if (reports.isEmpty() || (onlyToWake && reports.stream().noneMatch(BackgroundReport::wakes))) {
      return false;
    }
    StringJoiner all = new StringJoiner("\n");
    for (BackgroundReport next = reports.poll(); next != null; next = reports.poll()) {
      all.add("Hook: " + next.text());
    }
    turn.add(Message.User.note(all.toString()));
    return true;
  }

  /** Gives the hooks in the background a moment to finish, since they are stopped at exit. */
  void awaitBackground() {
    long deadline = System.nanoTime() + GRACE.toNanos();
    try {
      for (Future<?> hook : running) {
        hook.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException unfinished) {
      notices.accept("A hook that was still running in the background is stopped.");
    }
  }

  private boolean runInBackground(HookDefinition hook, ObjectNode input, Turn turn)
      throws InterruptedException {
    try {
      Exit exit = runner.run(hook, input, turn);
      JsonNode answer = json(exit.out());
      HookVerdict verdict = new HookVerdict();
      SessionAnswers.signalTerminal(answer, turn);
      answers.nameUnused(answer);
      verdict.addAnswer(answer);
      verdict.addContext(answer.path("systemMessage").asText(""));
      boolean wakes = hook.flag("asyncRewake") && exit.status() == BLOCKING_STATUS;
      if (wakes) {
        verdict.addContext(hook.text("rewakeMessage"));
        verdict.addContext(exit.err().isBlank() ? exit.out() : exit.err());
      }
      verdict.context().ifPresent(text -> reports.add(new BackgroundReport(text, wakes)));
      if (wakes) {
        notices.accept(
            hook.describe() + " reports: " + PlainText.line(verdict.context().orElse(""), 300));
      } else if (exit.status() > 0 && exit.status() < 128) { // Not when it is stopped at exit.
        notices.once(failure(hook, exit));
      }
    } catch (IOException failure) {
      notices.once(hook.describe() + " failed: " + ErrorMessages.describe(failure));
    }
    return true;
  }

  /** Adds a hook's answer to the verdict, and returns whether the hook ran well and agreed. */
  private boolean read(HookDefinition hook, Exit exit, HookVerdict verdict, Turn turn) {
    JsonNode answer = json(exit.out());
    boolean blocked = verdict.addAnswer(answer);
    if (exit.status() == BLOCKING_STATUS && !blocked) {
      verdict.block(exit.err());
    } else if (exit.status() != 0 && !blocked && (answer.isEmpty() || hook.blocksOnFailure())) {
      fail(hook, failure(hook, exit), verdict, turn);
    } else if (answer.isMissingNode() && hook.event().takesPlainContext()) {
      verdict.addContext(exit.out());
    } else if (!HookVerdict.decides(answer) && DECISION.matcher(exit.out()).find()) {
      String fault =
          " has no effect: its decision is not in one JSON object of the documented form.";
      fail(hook, hook.describe() + fault, verdict, turn);
    }
    if (answer.hasNonNull("systemMessage")) {
      turn.notice(HookVerdict.capped(answer.get("systemMessage").asText()));
    }

    if (!answer.path("continue").asBoolean(true)) {
      stop(answer.path("stopReason").asText(""), turn);
    }
    return exit.status() == 0 && !blocked;
  }

  private static void fail(HookDefinition hook, String fault, HookVerdict verdict, Turn turn) {
    turn.notice(fault);
    if (hook.blocksOnFailure()) {
      verdict.block(fault);
    }
  }

  static void stop(String why, Turn turn) {
    String reason = ("A hook stopped the turn. " + why).strip();
    turn.root().cancellation().cancel(new Outcome.Stopped(HookVerdict.capped(reason)));
  }

  /** As in Claude Code, {@code once} counts only for a skill's hooks. */
  private static void retireIfOnce(HookDefinition hook, Turn turn) {
    ConversationHooks added =
        turn.root().transcript().state(ConversationHooks.class, ConversationHooks::new);
    if (hook.flag("once") && added.hooks.contains(hook)) {
      added.retired.add(hook);
    }
  }

  /** Shows the message after a second, unless the future is cancelled first. */
  private static CompletableFuture<Void> showWhenSlow(String message, Turn turn) {
    return message.isBlank()
        ? new CompletableFuture<>()
        : CompletableFuture.runAsync(
            () -> turn.notice(PlainText.line(message, 200)),
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
  }

  static String failure(HookDefinition hook, Exit exit) {
    return hook.describe()
        + " exited with "
        + exit.status()
        + ": "
        + PlainText.line(exit.err(), 300);
  }

  /** The object that the text is, or else the missing node. */
  static JsonNode json(String text) {
    return text.stripLeading().startsWith("{")
        ? LenientJson.value(text)
        : MissingNode.getInstance();
  }
}
