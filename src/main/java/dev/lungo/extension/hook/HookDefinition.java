package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.CallPattern;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One handler to run at an event.
 *
 * @param condition its {@code if}, which narrows the calls that it runs for
 * @param handler its entry, with {@code type} and the fields of that type
 * @param source where it is defined
 */
record HookDefinition(
    HookEvent event,
    HookMatcher matcher,
    @Nullable CallPattern condition,
    JsonNode handler,
    Source source) {

  /**
   * A file or plugin that defines hooks.
   *
   * @param variables what it adds to {@code ${NAME}} and to the environment of its commands
   */
  record Source(String name, Map<String, String> variables) {}

  String type() {
    return handler.path("type").asText("command");
  }

  String text(String field) {
    return handler.path(field).asText("");
  }

  boolean flag(String field) {
    return handler.path(field).asBoolean();
  }

  /** Whether the turn goes on without it. At the end of a session nothing goes on. */
  boolean isAsync() {
    return (flag("async") || flag("asyncRewake")) && event != HookEvent.SESSION_END;
  }

  /** Whether the action is refused when the hook crashes, cannot start or runs out of time. */
  boolean blocksOnFailure() {
    return text("onFailure").equalsIgnoreCase("block");
  }

  boolean asksModel() {
    return type().equals("prompt") || type().equals("agent");
  }

  Duration timeout() {
    boolean brief = type().equals("prompt") || event == HookEvent.USER_PROMPT_SUBMIT;
    double usual =
        event == HookEvent.MESSAGE_DISPLAY ? 10 : type().equals("agent") ? 60 : brief ? 30 : 600;
    double given = handler.path("timeout").asDouble();
    boolean leaving = event == HookEvent.SESSION_END; // The user waits for lungo to exit.
    double seconds = given <= 0 ? (leaving ? 5 : usual) : leaving ? Math.min(given, 60) : given;
    return Duration.ofMillis((long) (1000 * seconds));
  }

  /** Equal for two hooks that would do the same, of which only one runs. */
  Object identity() {
    return List.of(
        type(),
        action(),
        isAsync(),
        blocksOnFailure(),
        handler.path("input"),
        handler.path("headers"),
        source.variables());
  }

  /** What it runs, calls or asks. */
  String action() {
    return switch (type()) {
      case "command" -> commandLine(handler);
      case "http" -> text("url");
      case "mcp_tool" -> text("server") + " " + text("tool");
      default -> text("prompt");
    };
  }

  /** The start of a sentence about it. */
  String describe() {
    return "The " + event.label + " hook `" + PlainText.line(action(), 60) + "`";
  }

  static String commandLine(JsonNode handler) {
    StringBuilder line = new StringBuilder(handler.path("command").asText());
    handler.path("args").forEach(word -> line.append(' ').append(word.asText()));
    return line.toString();
  }
}
