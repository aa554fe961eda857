package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the hooks of an event one after another, and reads their answers. */
public final class HookDispatcher {
  private static final int BLOCK = 2;
  private static final int MOST_CHARACTERS = 10_000;

  private final List<HookDefinition> hooks;
  private final Runner runner;
  private final Supplier<ObjectNode> session;

  /** How a hook's process ended. */
  public record Ending(int status, String out, String err) {}

  /** Runs a hook's command with some text as its input. A timeout is an {@code IOException}. */
  public interface Runner {
    Ending run(HookDefinition hook, String input, Turn turn)
        throws IOException, InterruptedException;
  }

  /** {@code session} gives the fields that every event has. */
  public HookDispatcher(List<HookDefinition> hooks, Runner runner, Supplier<ObjectNode> session) {
    this.hooks = hooks;
    this.runner = runner;
    this.session = session;
  }

  /** Tells the hooks of an event whose course they cannot change. */
  public void announce(String event, String kindField, String kind, ObjectNode fields, Turn turn)
      throws InterruptedException {
    fire(event, List.of(kind), fields.put(kindField, kind), turn)
        .objection()
        .ifPresent(turn::notice);
  }

  boolean any(String event, List<String> names) {
    return !matching(event, names).isEmpty();
  }

  /** {@code names} are what a matcher is tried on. */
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

  private static void read(HookDefinition hook, Ending ending, HookVerdict verdict, Turn turn) {
    if (ending.status() == BLOCK) {
      verdict.object(head(ending.err()));
    } else if (ending.status() != 0) {
      turn.notice(
          describe(hook)
              + " exited with "
              + ending.status()
              + ": "
              + PlainText.line(ending.err(), 300));
    } else if (json(ending.out()) instanceof ObjectNode said) {
      verdict.hear(said);
      if (said.hasNonNull("systemMessage")) {
        turn.notice(head(said.get("systemMessage").asText()));
      }
      if (!said.path("continue").asBoolean(true)) {
        String reason = ("A hook stopped the turn. " + said.path("stopReason").asText()).strip();
        turn.root().cancellation().cancel(new Outcome.Stopped(reason));
      }
    } else if (hook.event().equals("SessionStart") || hook.event().equals("UserPromptSubmit")) {
      verdict.addContext(head(ending.out()));
    }
  }

  private static JsonNode json(String text) {
    try {
      return Json.parseLeniently(text);
    } catch (IOException plainText) {
      return Json.array();
    }
  }

  private static String head(String text) {
    return text.length() <= MOST_CHARACTERS
        ? text
        : Truncation.head(text, MOST_CHARACTERS) + "\n[cut short]";
  }

  private static String describe(HookDefinition hook) {
    return "The " + hook.event() + " hook `" + PlainText.line(hook.command(), 60) + "`";
  }
}
