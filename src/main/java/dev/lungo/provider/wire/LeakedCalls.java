package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Recovers tool calls that the model wrote as text and the server did not parse. It knows the
 * Hermes form, {@code <tool_call>{"name":…,"arguments":…}</tool_call>}, and the Qwen form, {@code
 * <function=NAME><parameter=KEY>value</parameter></function>}. The text must consist only of
 * complete calls to offered tools, up to the end of the reply. A call that the model only repeats
 * from a message or a tool result is never accepted.
 */
final class LeakedCalls {
  static final String WRAPPER = "<tool_call>";
  static final String FUNCTION = "<function=";

  private static final String WRAPPER_END = "</tool_call>";

  private final String text;
  private final Request request;
  private int at;

  private LeakedCalls(String text, Request request) {
    this.text = text;
    this.request = request;
  }

  /** The calls that {@code text} consists of. Empty if it contains anything else. */
  static List<ToolCallAssembler.Fragment> in(String text, Request request) {
    return text.isEmpty() ? List.of() : new LeakedCalls(text, request).all();
  }

  private List<ToolCallAssembler.Fragment> all() {
    List<ToolCallAssembler.Fragment> calls = new ArrayList<>();
    do {
      boolean wrapped = consume(WRAPPER);
      int start = at;
      ObjectNode call = consume(FUNCTION) ? qwen() : wrapped ? hermes() : Json.object();
      String name = call.path("name").asText("");
      if (ToolEncoding.find(request.tools(), name).isEmpty()
          || !call.path("arguments").isObject()
          || calls.size() == ToolCallAssembler.MAX_CALLS
          || appearsInInput(text.substring(start, at))) {
        return List.of();
      }
      calls.add(
          new ToolCallAssembler.Fragment(
              calls.size(), "", name, Json.write(call.path("arguments")), null));
      consume(WRAPPER_END);
    } while (at < text.length());
    return calls;
  }

  private ObjectNode hermes() {
    int end = text.indexOf(WRAPPER_END, at);
    end = end < 0 ? text.length() : end;
    ObjectNode call = LenientJson.object(text.substring(at, end));
    at = end;
    JsonNode arguments = call.path(call.has("parameters") ? "parameters" : "arguments");
    if (arguments.isTextual()) {
      arguments = LenientJson.value(arguments.asText());
    }
    return call.set("arguments", call.size() == 1 ? Json.object() : arguments);
  }

  /** Parses a call in the Qwen form. Returns an empty object if it is malformed. */
  private ObjectNode qwen() {
    String name = Objects.requireNonNullElse(upTo(">"), "").strip();
    JsonNode types =
        LenientJson.object(
                ToolEncoding.find(request.tools(), name).map(ToolSpec::schema).orElse(""))
            .path("properties");
    ObjectNode call = Json.object().put("name", name);
    ObjectNode arguments = call.putObject("arguments");
    while (consume("<parameter=")) {
      String key = upTo(">");
      String value = upTo("</parameter>");
      if (key == null || value == null) {
        return Json.object();
      }
      arguments.set(key.strip(), typed(value, types.path(key.strip()).path("type")));
    }
    return consume("</function>") ? call : Json.object();
  }

  /**
   * The Qwen form puts a value on lines of its own and gives no type, so the tool's schema decides
   * the type.
   */
  private static JsonNode typed(String written, JsonNode type) {
    int start = written.startsWith("\n") ? 1 : 0;
    int end = written.length() - (written.length() > start && written.endsWith("\n") ? 1 : 0);
    String value = written.substring(start, end);
    String types = Json.write(type);
    JsonNode parsed =
        type.isMissingNode() || types.contains("string")
            ? Json.object().missingNode()
            : LenientJson.value(types.contains("boolean") ? value.toLowerCase(Locale.ROOT) : value);
    return parsed.isMissingNode() ? Json.object().textNode(value) : parsed;
  }

  /**
   * Whether a user message or a tool result contains the call, even with line numbers or other
   * indentation.
   */
  private boolean appearsInInput(String call) {
    List<String> lines = call.lines().map(String::strip).distinct().limit(50).toList();
    for (Message message : request.messages()) {
      String read =
          message instanceof Message.User user
              ? user.text()
              : message instanceof Message.ToolResult result ? result.text() : "";
      if (lines.stream().allMatch(read::contains)) {
        return true;
      }
    }
    return false;
  }

  /** Skips {@code word} and the white space around it. Returns whether the word was there. */
  private boolean consume(String word) {
    skipSpace();
    boolean found = text.startsWith(word, at);
    at += found ? word.length() : 0;
    skipSpace();
    return found;
  }

  private @Nullable String upTo(String end) {
    int found = text.indexOf(end, at);
    String before = found < 0 ? null : text.substring(at, found);
    at = found < 0 ? text.length() : found + end.length();
    return before;
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }
}
