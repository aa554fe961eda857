package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.http.LenientJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Recovers calls that a model printed and its server did not parse, in Hermes's form, {@code
 * <tool_call>{"name":…,"arguments":…}</tool_call>}, or Qwen's, {@code
 * <function=NAME><parameter=KEY>value</parameter></function>}. Text counts only if it is nothing
 * but whole calls to offered tools, up to the reply's end, and repeats nothing that was read.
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

  /** The calls that {@code text} consists of; none if it is anything else. */
  static List<ToolCallAssembler.Fragment> in(String text, Request request) {
    return text.isEmpty() ? List.of() : new LeakedCalls(text, request).all();
  }

  private List<ToolCallAssembler.Fragment> all() {
    List<ToolCallAssembler.Fragment> calls = new ArrayList<>();
    do {
      boolean wrapped = take(WRAPPER);
      int start = at;
      ObjectNode call = take(FUNCTION) ? qwen() : wrapped ? hermes() : Json.object();
      String name = call.path("name").asText("");
      if (ToolEncoding.find(request.tools(), name).isEmpty()
          || !call.path("arguments").isObject()
          || calls.size() == ToolCallAssembler.MOST
          || wasRead(text.substring(start, at))) {
        return List.of();
      }
      calls.add(
          new ToolCallAssembler.Fragment(
              calls.size(), "", name, Json.write(call.path("arguments")), null));
      take(WRAPPER_END);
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

  /** An empty object if the call is malformed. */
  private ObjectNode qwen() {
    String name = Objects.requireNonNullElse(upTo(">"), "").strip();
    JsonNode types =
        LenientJson.object(
                ToolEncoding.find(request.tools(), name).map(ToolSpec::schema).orElse(""))
            .path("properties");
    ObjectNode call = Json.object().put("name", name);
    ObjectNode arguments = call.putObject("arguments");
    while (take("<parameter=")) {
      String key = upTo(">");
      String value = upTo("</parameter>");
      if (key == null || value == null) {
        return Json.object();
      }
      arguments.set(key.strip(), typed(value, types.path(key.strip()).path("type")));
    }
    return take("</function>") ? call : Json.object();
  }

  /** The form puts a value on lines of its own, and says nothing of its type. */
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

  /** Whether the user or a tool showed the model these very words, numbered or indented or not. */
  private boolean wasRead(String call) {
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

  /** Moves past a word and the white space round it, if it comes next. */
  private boolean take(String word) {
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
