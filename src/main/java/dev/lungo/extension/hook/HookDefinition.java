package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * One command to run at an event.
 *
 * @param matcher the names that it fires for; null for all
 * @param async whether the turn goes on without it
 */
record HookDefinition(
    String event, @Nullable Pattern matcher, String command, Duration timeout, boolean async) {
  private static final List<String> EVENTS =
      List.of(
          "SessionStart",
          "UserPromptSubmit",
          "PreToolUse",
          "PermissionRequest",
          "PostToolUse",
          "PostToolUseFailure",
          "Stop",
          "SubagentStop",
          "PreCompact",
          "Notification",
          "SessionEnd");
  private static final int DEFAULT_SECONDS = 600;

  /** Reads a {@code hooks} object. What cannot be used is reported to {@code warn} and left out. */
  static List<HookDefinition> parse(JsonNode events, String origin, Consumer<String> warn) {
    List<HookDefinition> hooks = new ArrayList<>();
    if (!events.isObject()) {
      warn.accept("\"hooks\" in " + origin + " must be an object that maps events to lists.");
    }
    for (Map.Entry<String, JsonNode> entry : events.properties()) {
      String where = "A " + entry.getKey() + " hook in " + origin + " is left out: ";
      Optional<String> event = EVENTS.stream().filter(entry.getKey()::equalsIgnoreCase).findFirst();
      if (event.isEmpty()) {
        warn.accept(
            where + "lungo has no such event." + Spelling.suggestion(entry.getKey(), EVENTS));
        continue;
      }
      for (JsonNode group : listed(entry.getValue())) {
        for (JsonNode hook : listed(group.has("hooks") ? group.get("hooks") : group)) {
          if (!hook.path("type").asText("command").equals("command")
              || hook.path("command").asText().isBlank()) {
            warn.accept(where + "only hooks with a \"command\" can run.");
            continue;
          }
          String matcher = group.path("matcher").asText().strip();
          try {
            hooks.add(
                new HookDefinition(
                    event.get(),
                    matcher.isEmpty() || matcher.equals("*") ? null : Pattern.compile(matcher),
                    hook.path("command").asText(),
                    Duration.ofMillis(
                        (long) (1000 * hook.path("timeout").asDouble(DEFAULT_SECONDS))),
                    hook.path("async").asBoolean()));
          } catch (PatternSyntaxException wrong) {
            warn.accept(
                where + "its matcher is no regular expression (" + wrong.getDescription() + ").");
          }
        }
      }
    }
    return hooks;
  }

  /**
   * A matcher of plain names must match a whole name; any other pattern may match a part. An event
   * without names matches every hook.
   */
  boolean matches(List<String> names) {
    if (matcher == null || names.isEmpty()) {
      return true;
    }
    boolean plain = matcher.pattern().matches("[\\w|-]+");
    return names.stream().anyMatch(plain ? matcher.asMatchPredicate() : matcher.asPredicate());
  }

  private static Iterable<JsonNode> listed(JsonNode node) {
    return node.isArray() ? node : List.of(node);
  }
}
