package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the hooks of an event one after another, and reads their answers. */
final class HookDispatcher {
  private static final int BLOCKING_STATUS = 2;

  private final List<HookDefinition> hooks;
  private final Runner runner;
  private final Supplier<ObjectNode> session;

  /** How a hook's process ended. */
  record Exit(int status, String out, String err) {}

  /** Runs a hook's command with some text as its input. A timeout is an {@code IOException}. */
  interface Runner {
    Exit run(HookDefinition hook, String input, Turn turn) throws IOException, InterruptedException;
  }

  /** {@code session} gives the fields that every event has. */
  HookDispatcher(List<HookDefinition> hooks, Runner runner, Supplier<ObjectNode> session) {
    this.hooks = hooks;
    this.runner = runner;
    this.session = session;
  }

  /** Fires an event that hooks cannot block. An objection is only shown to the user. */
  void announce(String event, String kindField, String kind, ObjectNode fields, Turn turn)
      throws InterruptedException {
    fire(event, List.of(kind), fields.put(kindField, kind), turn)
        .objection()
        .ifPresent(turn::notice);
  }

  boolean any(String event, List<String> names) {
    return !matching(event, names).isEmpty();
  }

  /** Runs the event's hooks whose matcher fits one of {@code names}, and combines their answers. */
  HookVerdict fire(String event, List<String> names, ObjectNode fields, Turn turn)
      throws InterruptedException {
    HookVerdict verdict = new HookVerdict();
    for (HookDefinition hook : matching(event, names)) {
      String input = Json.write(session.get().put("hook_event_name", event).setAll(fields)) + "\n";
      if (hook.async()) {
        BackgroundThreads.call("hook", () -> runner.run(hook, input, turn));
        continue;
      }
      try {
        read(hook, runner.run(hook, input, turn), verdict, turn);
      } catch (IOException failure) {
        turn.notice(describe(hook) + " failed: " + ErrorMessages.describe(failure));
      }
    }
    return verdict;
  }

  private Collection<HookDefinition> matching(String event, List<String> names) {
    Map<String, HookDefinition> byCommand = new LinkedHashMap<>();
    for (HookDefinition hook : hooks) {
      if (hook.event().equals(event) && hook.matches(names)) {
        byCommand.putIfAbsent(hook.command(), hook);
      }
    }
    return byCommand.values();
  }

  private static void read(HookDefinition hook, Exit exit, HookVerdict verdict, Turn turn) {
    if (exit.status() == BLOCKING_STATUS) {
      verdict.block(exit.err());
    } else if (exit.status() != 0) {
      turn.notice(
          describe(hook)
              + " exited with "
              + exit.status()
              + ": "
              + PlainText.line(exit.err(), 300));
    } else if (json(exit.out()) instanceof ObjectNode answer) {
      verdict.addAnswer(answer);
      if (answer.hasNonNull("systemMessage")) {
        turn.notice(HookVerdict.capped(answer.get("systemMessage").asText()));
      }
      if (!answer.path("continue").asBoolean(true)) {
        String reason = ("A hook stopped the turn. " + answer.path("stopReason").asText()).strip();
        turn.root().cancellation().cancel(new Outcome.Stopped(HookVerdict.capped(reason)));
      }
    } else if (hook.event().equals("SessionStart") || hook.event().equals("UserPromptSubmit")) {
      verdict.addContext(exit.out());
    }
  }

  private static JsonNode json(String text) {
    try {
      return Json.parseLeniently(text);
    } catch (IOException plainText) {
      return Json.array();
    }
  }

  private static String describe(HookDefinition hook) {
    return "The " + hook.event() + " hook `" + PlainText.line(hook.command(), 60) + "`";
  }
}
