package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.Spelling;
import dev.lungo.safety.permission.CallPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code hooks} object, and reports each hook that would never run. */
final class HookParser {
  /** For each type of handler, the fields that it must have. */
  private static final Map<String, List<String>> REQUIRED =
      Map.of(
          "command", List.of("command"),
          "http", List.of("url"),
          "mcp_tool", List.of("server", "tool"),
          "prompt", List.of("prompt"),
          "agent", List.of("prompt"));

  private static final List<String> FIELDS =
      List.of(
          ("matcher hooks type if timeout onFailure statusMessage once command args async asyncRewake rewakeMessage"
                  + " shell url headers allowedEnvVars server tool input prompt model continueOnBlock")
              .split(" "));

  /** Names that only label a hook, for people or for other programs. */
  private static final String LABEL = "[$_].*|//.*|description|comment|id|name|rewakeSummary";

  private final Function<String, @Nullable CallPattern> conditions;
  private final Consumer<String> warn;

  /** {@code conditions} reads the rule in an {@code if}. */
  HookParser(Function<String, @Nullable CallPattern> conditions, Consumer<String> warn) {
    this.conditions = conditions;
    this.warn = warn;
  }

  List<HookDefinition> parse(JsonNode events, HookDefinition.Source source) {
    List<HookDefinition> hooks = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    if (!events.isObject()) {
      warn.accept(
          "\"hooks\" in " + source.name() + " must be an object that maps events to lists.");
    }
    for (Map.Entry<String, JsonNode> entry : events.properties()) {
      HookEvent event = HookEvent.named(entry.getKey()).orElse(null);
      if (event == null) {
        if (!entry.getKey().matches(LABEL)) {
          unknown.add(entry.getKey());
        }
        continue;
      }
      String where = "A " + event.label + " hook in " + source.name();
      for (JsonNode written : listed(entry.getValue())) {
        JsonNode group = knownFields(written, where);
        for (JsonNode one : listed(group.has("hooks") ? group.get("hooks") : group)) {
          JsonNode handler = knownFields(one, where);
          try {
            HookDefinition hook = read(event, group, handler, source);
            hooks.add(hook);
            whyUnreachable(hook).ifPresent(why -> warn.accept(where + " will not run: " + why));
          } catch (UsageException unusable) {
            warn.accept(where + " is left out: " + unusable.getMessage());
          }
        }
      }
    }
    if (!unknown.isEmpty()) {
      List<String> known = Stream.of(HookEvent.values()).map(event -> event.label).toList();
      warn.accept(
          ("Each hook for " + String.join(", ", unknown) + " in " + source.name())
              + " is left out: lungo has no such event."
              + (unknown.size() == 1 ? Spelling.suggestion(unknown.get(0), known) : ""));
    }
    return hooks;
  }

  /** A copy with letter case corrected. Any other name is reported and left out. */
  private JsonNode knownFields(JsonNode written, String where) {
    ObjectNode known = Json.object();
    for (Map.Entry<String, JsonNode> field : written.properties()) {
      String name = field.getKey();
      Optional<String> same = Spelling.same(name, FIELDS);
      if (same.isPresent()) {
        known.set(same.get(), field.getValue());
      } else if (!name.matches(LABEL)) {
        warn.accept(
            where
                + " has \""
                + name
                + "\", which is not used."
                + Spelling.suggestion(name, FIELDS));
      }
    }
    return known;
  }

  private HookDefinition read(
      HookEvent event, JsonNode group, JsonNode handler, HookDefinition.Source source) {
    String type = handler.path("type").asText("command");
    List<String> required = REQUIRED.get(type);
    if (required == null) {
      throw new UsageException("its type must be command, http, mcp_tool, prompt or agent.");
    }
    for (String field : required) {
      if (handler.path(field).asText("").isBlank()) {
        throw new UsageException("it has no \"" + field + "\".");
      }
    }
    String condition = handler.path("if").asText(group.path("if").asText(""));
    JsonNode matcher = group.has("matcher") ? group.get("matcher") : handler.path("matcher");
    if (!condition.isBlank() && !event.isAboutCall()) {
      throw new UsageException("\"if\" applies only to the events of a tool call.");
    } else if (handler.hasNonNull("args") && !handler.path("args").isArray()) {
      throw new UsageException("\"args\" must be a list.");
    } else if (required.contains("prompt") && event == HookEvent.PERMISSION_REQUEST) {
      throw new UsageException("a model cannot answer in your place.");
    } else if (event.isAboutWorktree() && !type.equals("command")) {
      throw new UsageException("its type must be command.");
    } else if (!handler.has("args")
        && handler.path("command").asText().contains("${user_config.")) {
      throw new UsageException(
          "${user_config.…} needs \"args\", so that no shell reads the value.");
    } else if (matcher.isContainerNode()) {
      throw new UsageException("its matcher must be text, such as \"Edit|Write\".");
    }
    try {
      return new HookDefinition(
          event,
          HookMatcher.of(matcher.asText("")),
          condition.isBlank() ? null : conditions.apply(condition),
          handler,
          source);
    } catch (PatternSyntaxException wrong) {
      throw new UsageException(
          "its matcher is no regular expression (" + wrong.getDescription() + ").", wrong);
    }
  }

  /** Such a hook is kept, since a program that embeds lungo may add the tool. */
  private static Optional<String> whyUnreachable(HookDefinition hook) {
    HookMatcher matcher = hook.matcher();
    if (hook.event().isAboutCall() && matcher.namesNoTool()) {
      return Optional.of("its matcher \"" + matcher.text() + "\" names none of lungo's tools.");
    } else if (hook.condition() != null && hook.condition().namesNoTool()) {
      return Optional.of("its \"if\" names none of lungo's tools.");
    } else if (!matcher.matches(hook.event().kinds())) {
      return Optional.of(
          "its matcher fits none of " + String.join(", ", hook.event().kinds()) + ".");
    } else if (hook.event() == HookEvent.FILE_CHANGED && matcher.text().isEmpty()) {
      return Optional.of("its matcher names no file, unless another hook gives watchPaths.");
    }
    return Optional.empty();
  }

  private static Iterable<JsonNode> listed(JsonNode node) {
    return node.isArray() ? node : List.of(node);
  }
}
