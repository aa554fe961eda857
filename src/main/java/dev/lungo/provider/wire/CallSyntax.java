package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses tool calls in the notations that models are trained to write. They differ mostly in their
 * punctuation, so one grammar reads them all: a call is a JSON object that holds its name, or a
 * name followed by its arguments, and the marks between calls are skipped.
 *
 * <pre>{@code
 * Hermes, Granite  <tool_call>{"name": N, "arguments": {…}}</tool_call>
 * Llama            <|python_tag|>{"name": N, "parameters": {…}}    <function=N>{…}</function>
 * Mistral          [TOOL_CALLS][{"name": N, "arguments": {…}}]     [TOOL_CALLS]N[ARGS]{…}
 * Qwen, Seed       <function=N><parameter=KEY>value</parameter></function>
 * Claude, MiniMax  <invoke name="N"><parameter name="KEY">value</parameter></invoke>
 * DeepSeek         the same with ｜DSML｜ in each tag      <｜tool▁call▁begin｜>N<｜tool▁sep｜>{…}
 * Kimi             <|tool_call_begin|>functions.N:0<|tool_call_argument_begin|>{…}
 * GLM              <tool_call>N<arg_key>KEY</arg_key><arg_value>value</arg_value></tool_call>
 * Harmony          <|channel|>commentary to=functions.N <|constrain|>json<|message|>{…}
 * Gemma            <|tool_call>call:N{KEY:<|"|>value<|"|>}<tool_call|>
 * Pythonic         [N(KEY="value")]
 * }</pre>
 */
final class CallSyntax {
  /** What may stand before the name of an XML tag: a namespace, or DeepSeek's DSML. */
  static final String PREFIX = "(?:\\w++:|[|｜ ]++DSML[|｜ ]++)?";

  /** The tags that wrap a call or a list of calls. */
  static final String WRAPPER =
      "(?:(?:tool_?|function_)?calls|(?:longcat_)?tool_?call|function_call|tool_use|tool_code|TOOLCALL)";

  /** Harmony's header, up to the tool's name. Some servers drop its special tokens. */
  static final String RECIPIENT =
      "(?:<\\|start\\|>)?(?:assistant)?(?:<\\|channel\\|>)?(?:commentary|analysis)? ?to=functions\\.";

  private static final String NAME = "([A-Za-z_][\\w.-]*+)";
  private static final String TOKEN = "<[|｜](?![|｜ ]*+DSML)[^<>\"\n]{1,40}>|<\\w++\\|>";

  /** Each alternative has one group, the tool's name. */
  private static final Pattern HEAD =
      Pattern.compile(
          String.join(
              "|",
              "<" + PREFIX + "(?:invoke|function|tool)(?:=| name=)[\"']?" + NAME + "[^<>]*+>",
              RECIPIENT + NAME + "[^{}\n]{0,80}+",
              "(?:function<[|｜]tool.sep[|｜]>|call:|print\\(default_api\\.)" + NAME,
              NAME
                  + "(?::\\d++)?(?=\\s*+(?:[{(]|<[|｜]|<arg_key>|</tool_call>|\\[ARGS|\\[CALL_ID))"));

  /** A tool's name as a tag, as Cline asks models to write it. */
  private static final Pattern OWN_TAG = Pattern.compile("<" + NAME + ">(?=\\s*+<)");

  private static final Pattern PUNCTUATION =
      Pattern.compile(
          String.join(
              "|",
              TOKEN,
              "</?" + PREFIX + "(?:" + WRAPPER + "|tools|function|invoke)>",
              "<(?:start|end)_function_\\w++>|</s>|\\[/?TOOL_\\w++]|\\[?END_TOOL_REQUEST]",
              "functools|```\\w*+|[,;\\[\\])]"));

  private static final Pattern BEFORE_ARGUMENTS =
      Pattern.compile(
          "<[|｜]tool.(?:sep|call_argument_begin)[|｜]>|\\[CALL_ID]\\w*+|\\[ARGS]|```json");

  private static final Pattern PARAMETER =
      Pattern.compile(
          String.join(
              "|",
              "<(" + PREFIX + "param(?:eter)?)(?:=| name=)[\"']?([^\"'<>]++)([^<>]*+)>",
              "<arg_key>([^<>]++)</arg_key>\\s*+<arg_value>",
              "<(\\w++)>"));

  private static final Pattern CLOSING_TAG = Pattern.compile("</[^<>\n]{1,80}>");
  private static final List<String> NAME_KEYS = List.of("name", "tool", "tool_name", "function");
  private static final List<String> ARGUMENT_KEYS =
      List.of("arguments", "parameters", "args", "params", "input", "tool_input");

  private final LiteralReader in;
  private final List<ToolSpec> tools;
  private final List<Call> calls = new ArrayList<>();

  record Call(String name, ObjectNode arguments) {}

  /**
   * The calls at some place in a text, and the offset at which they end. If one of them is
   * malformed, there are none.
   */
  record Parsed(List<Call> calls, int end) {}

  private CallSyntax(LiteralReader in, List<ToolSpec> tools) {
    this.in = in;
    this.tools = tools;
  }

  /** The schemas of {@code tools} give the types of values that are written without one. */
  static Parsed parse(String text, int start, List<ToolSpec> tools) {
    CallSyntax syntax = new CallSyntax(new LiteralReader(text, start), tools);
    try {
      boolean more = true;
      while (more && syntax.calls.size() <= ToolCallAssembler.MAX_CALLS) {
        more = syntax.next();
      }
      return new Parsed(more ? List.of() : syntax.calls, syntax.in.position());
    } catch (ParseException malformed) {
      return new Parsed(List.of(), text.length());
    }
  }

  /** Reads a call or a piece of punctuation. Returns false if neither comes next. */
  private boolean next() throws ParseException {
    if (in.sees("{")) {
      addJson(in.object());
      return true;
    }
    Matcher head = in.take(HEAD);
    if (head == null && in.take(PUNCTUATION) != null) {
      return true;
    }
    head = head == null && !in.sees("<think") ? in.take(OWN_TAG) : head;
    for (int group = 1; head != null && group <= head.groupCount(); group++) {
      if (head.group(group) != null) {
        String name = head.group(group).replaceFirst("^(functions|default_api)\\.|\\.call$", "");
        calls.add(new Call(name, arguments(name)));
      }
    }
    return head != null;
  }

  private void addJson(JsonNode object) throws ParseException {
    for (String key : List.of("tool_calls", "tool_call", "function_call", "function")) {
      JsonNode inner = object.path(key);
      if (inner.isContainerNode()) {
        for (JsonNode call : inner.isArray() ? inner : List.of(inner)) {
          addJson(call);
        }
        return;
      }
    }
    JsonNode name = first(object, NAME_KEYS);
    JsonNode arguments = object.size() == 1 ? Json.object() : first(object, ARGUMENT_KEYS);
    arguments = arguments.isTextual() ? LenientJson.value(arguments.asText()) : arguments;
    if (!name.isTextual() || !(arguments instanceof ObjectNode members)) {
      throw in.malformed();
    }
    calls.add(new Call(name.asText(), members));
  }

  private static JsonNode first(JsonNode object, List<String> keys) {
    return object.path(keys.stream().filter(object::has).findFirst().orElse(""));
  }

  private ObjectNode arguments(String tool) throws ParseException {
    Matcher skipped = in.take(BEFORE_ARGUMENTS);
    while (skipped != null) {
      skipped = in.take(BEFORE_ARGUMENTS);
    }
    if (in.sees("{") || in.sees("(")) {
      return in.object();
    }
    JsonNode schemas =
        LenientJson.object(ToolEncoding.find(tools, tool).map(ToolSpec::schema).orElse(""))
            .path("properties");
    ObjectNode arguments = Json.object();
    for (Matcher tag = in.take(PARAMETER); tag != null; tag = in.take(PARAMETER)) {
      int group = tag.group(2) != null ? 2 : tag.group(4) != null ? 4 : 5;
      String key = tag.group(group).strip();
      String value =
          in.upTo("</" + (group == 2 ? tag.group(1) : group == 4 ? "arg_value" : key) + ">");
      boolean isJson = group == 2 && tag.group(3).contains("string=\"false\"");
      JsonNode type = isJson ? Json.object() : schemas.path(key).path("type");
      // Only Qwen's form puts a value on lines of its own. In the others a line break is data.
      boolean padded = group != 4 && !tag.group().contains(" name=");
      arguments.set(key, typed(padded ? value.replaceAll("^\n|\n\\z", "") : value, type));
    }
    if (in.take(CLOSING_TAG) == null) {
      throw in.malformed();
    }
    return arguments;
  }

  private static JsonNode typed(String value, JsonNode type) {
    String types = Json.write(type);
    JsonNode parsed =
        type.isMissingNode() || types.contains("string")
            ? Json.object().missingNode()
            : LenientJson.value(types.contains("boolean") ? value.toLowerCase(Locale.ROOT) : value);
    return parsed.isMissingNode() ? Json.object().textNode(value) : parsed;
  }
}
