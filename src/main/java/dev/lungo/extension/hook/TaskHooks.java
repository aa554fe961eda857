package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Invocation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Fires {@code TaskCreated} and {@code TaskCompleted}. Each step of the model's checklist is a
 * task.
 */
final class TaskHooks {
  /** The steps of one conversation that hooks have heard of, oldest first. */
  private final Map<String, Boolean> doneByText =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private TaskHooks() {}

  /** Returns a hook's objection to the call, if it updates the checklist. */
  static Optional<String> check(HookDispatcher hooks, Invocation invocation)
      throws InterruptedException {
    if (!invocation.call().name().equals("update_plan")) {
      return Optional.empty();
    }
    Map<String, Boolean> known =
        invocation.turn().transcript().state(TaskHooks.class, TaskHooks::new).doneByText;
    for (JsonNode step : invocation.arguments().path("steps")) {
      String text = step.path("text").asText();
      boolean done = step.path("state").asText().equalsIgnoreCase("done");
      List<HookEvent> events =
          new ArrayList<>(known.containsKey(text) ? List.of() : List.of(HookEvent.TASK_CREATED));
      if (done && !known.getOrDefault(text, false)) {
        events.add(HookEvent.TASK_COMPLETED);
      }
      int place = List.copyOf(known.keySet()).indexOf(text);
      ObjectNode fields =
          Json.object()
              .put("task_id", "" + (1 + (place < 0 ? known.size() : place)))
              .put("task_subject", text);
      for (HookEvent event : events) {
        Optional<String> objection = hooks.fire(event, fields, invocation.turn()).objection();
        if (objection.isPresent()) {
          return objection;
        }
      }
      known.put(text, done);
    }
    return Optional.empty();
  }
}
