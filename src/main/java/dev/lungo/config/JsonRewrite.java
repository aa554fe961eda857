package dev.lungo.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Changes the text of a JSON object so that it holds other values. Only the members that differ are
 * touched, so comments, order and layout stay as their author wrote them.
 */
final class JsonRewrite {
  private final StringBuilder text;

  /** Where a member stands in the text. */
  private record Member(String name, JsonNode value, int start, int valueStart, int end) {}

  private JsonRewrite(String text) {
    this.text = new StringBuilder(text);
  }

  /** {@code text} must hold one object, or nothing but comments and white space. */
  static String of(String text, ObjectNode wanted) throws IOException {
    JsonRewrite rewrite = new JsonRewrite(text);
    try (JsonParser parser = rewrite.parser(0)) {
      if (parser.nextToken() == null) {
        return (text.isBlank() ? "" : text.stripTrailing() + "\n")
            + Json.writePretty(wanted)
            + "\n";
      }
      rewrite.object(tokenStart(parser), wanted);
    }
    return rewrite.text.toString();
  }

  /** Rewrites the object that opens at {@code brace}, from its end, so that offsets stay valid. */
  private void object(int brace, JsonNode wanted) throws IOException {
    List<Member> before = members(brace);
    for (Map.Entry<String, JsonNode> field : wanted.properties()) {
      if (before.stream().noneMatch(member -> member.name().equals(field.getKey()))) {
        add(brace, field.getKey(), field.getValue());
      }
    }
    for (int at = before.size() - 1; at >= 0; at--) {
      Member member = before.get(at);
      JsonNode value = wanted.get(member.name());
      if (value == null) {
        remove(brace, at);
      } else if (value.isObject() && member.value().isObject()) {
        object(member.valueStart(), value);
      } else if (!value.equals(member.value())) {
        text.replace(member.valueStart(), member.end(), written(value, indentAt(member.start())));
      }
    }
  }

  /** Adds a member after the last one, and after any comment on that one's line. */
  private void add(int brace, String name, JsonNode value) throws IOException {
    List<Member> members = members(brace);
    String label = Json.write(Json.object().textNode(name)) + ": ";
    if (members.isEmpty()) {
      String outer = indentAt(brace);
      String rest = text.charAt(brace + 1) == '}' ? "\n" + outer : "";
      text.insert(brace + 1, "\n" + outer + "  " + label + written(value, outer + "  ") + rest);
      return;
    }
    Member last = members.get(members.size() - 1);
    int next = skipBlank(last.end());
    boolean trailingComma = text.charAt(next) == ',';
    int after = trailingComma ? next + 1 : last.end();
    int lineEnd = text.indexOf("\n", after);
    String comma = trailingComma ? "," : "";
    if (lineEnd >= 0 && text.substring(after, lineEnd).matches("\\s*(//.*)?")) {
      String indent = indentAt(last.start());
      text.insert(lineEnd, "\n" + indent + label + written(value, indent) + comma);
    } else {
      text.insert(after, " " + label + Json.write(value) + comma);
    }
    text.insert(last.end(), trailingComma ? "" : ",");
  }

  /** Removes a member and one comma, and its line if nothing else is on it. */
  private void remove(int brace, int index) throws IOException {
    List<Member> members = members(brace);
    Member member = members.get(index);
    int next = skipBlank(member.end());
    boolean ownComma = text.charAt(next) == ',';
    if (ownComma) {
      text.deleteCharAt(next);
    }
    text.delete(member.start(), member.end());
    int lineStart = text.lastIndexOf("\n", member.start() - 1);
    int lineEnd = text.indexOf("\n", member.start());
    if (lineStart >= 0 && lineEnd >= 0 && text.substring(lineStart, lineEnd).isBlank()) {
      text.delete(lineStart, lineEnd);
    }
    if (!ownComma && index > 0) {
      text.deleteCharAt(skipBlank(members.get(index - 1).end()));
    }
  }

  private List<Member> members(int brace) throws IOException {
    List<Member> members = new ArrayList<>();
    try (JsonParser parser = parser(brace)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        int start = brace + tokenStart(parser);
        parser.nextToken();
        int valueStart = brace + tokenStart(parser);
        JsonNode value = Json.read(parser);
        int end =
            value.isContainerNode() || value.isTextual()
                ? brace + (int) parser.currentLocation().getCharOffset()
                : valueStart + parser.getTextLength();
        members.add(new Member(name, value, start, valueStart, end));
      }
    }
    return members;
  }

  /** The next place that is neither white space nor a comment. */
  private int skipBlank(int from) {
    int at = from;
    while (Character.isWhitespace(text.charAt(at)) || text.charAt(at) == '/') {
      if (text.charAt(at) != '/') {
        at++;
      } else {
        at = text.charAt(at + 1) == '/' ? text.indexOf("\n", at) : text.indexOf("*/", at + 2) + 2;
      }
    }
    return at;
  }

  private String indentAt(int place) {
    String line = text.substring(text.lastIndexOf("\n", place) + 1, place);
    return line.substring(0, line.length() - line.stripLeading().length());
  }

  private JsonParser parser(int from) throws IOException {
    return Json.FACTORY
        .rebuild()
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
        .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
        .build()
        .createParser(text.substring(from).toCharArray());
  }

  private static int tokenStart(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private static String written(JsonNode value, String indent) {
    return Json.writePretty(value).replace("\n", "\n" + indent);
  }
}
