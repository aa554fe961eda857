package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.text.ParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a model's text that reads the values in a tool call. One grammar covers the three
 * notations in use: JSON, Python's literals and keyword arguments, and Gemma's, which has bare keys
 * and a special token for the quotation mark.
 */
final class LiteralReader {
  private static final int MAX_DEPTH = 64;
  private static final List<String> RAW_QUOTES = List.of("<|\"|>", "<escape>");
  private static final List<String> QUOTES = List.of("\"\"\"", "'''", "\"", "'");
  private static final Pattern WORD = Pattern.compile("[\\w.+-]++");
  private static final Pattern CODE_POINT = Pattern.compile("u(\\p{XDigit}{4})|x(\\p{XDigit}{2})");

  private final String text;
  private int at;

  LiteralReader(String text, int at) {
    this.text = text;
    this.at = at;
  }

  int position() {
    return at;
  }

  /** Whether {@code word} comes next, after any white space. */
  boolean sees(String word) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return text.startsWith(word, at);
  }

  boolean take(String word) {
    boolean found = sees(word);
    at += found ? word.length() : 0;
    return found;
  }

  /** Passes a match of the pattern, if one comes next after any white space. */
  @Nullable Matcher take(Pattern pattern) {
    sees("");
    Matcher match = pattern.matcher(text).region(at, text.length());
    if (!match.lookingAt()) {
      return null;
    }
    at = match.end();
    return match;
  }

  /** Returns the text up to {@code end} exactly as it is, and passes both. */
  String upTo(String end) throws ParseException {
    int found = text.indexOf(end, at);
    if (found < 0) {
      throw malformed();
    }
    String before = text.substring(at, found);
    at = found + end.length();
    return before;
  }

  /** Reads {@code {key: value, …}} or {@code (key=value, …)}. */
  ObjectNode object() throws ParseException {
    return object(0);
  }

  ParseException malformed() {
    return new ParseException("malformed tool call", at);
  }

  private ObjectNode object(int depth) throws ParseException {
    String close = take("{") ? "}" : take("(") ? ")" : null;
    if (close == null) {
      throw malformed();
    }
    ObjectNode object = Json.object();
    while (!take(close)) {
      String quoted = string();
      String key = quoted == null ? word() : quoted;
      if (!take(":") && !take("=")) {
        throw malformed();
      }
      object.set(key, value(depth + 1));
      separator(close);
    }
    return object;
  }

  private JsonNode value(int depth) throws ParseException {
    if (depth > MAX_DEPTH) {
      throw malformed();
    } else if (sees("{")) {
      return object(depth);
    } else if (take("[")) {
      ArrayNode array = Json.array();
      while (!take("]")) {
        array.add(value(depth + 1));
        separator("]");
      }
      return array;
    }
    String string = string();
    JsonNode value =
        string == null
            ? LenientJson.value(word().toLowerCase(Locale.ROOT).replace("none", "null"))
            : Json.object().textNode(string);
    if (value.isMissingNode()) {
      throw malformed();
    }
    return value;
  }

  private void separator(String close) throws ParseException {
    if (!take(",") && !sees(close)) {
      throw malformed();
    }
  }

  private String word() throws ParseException {
    Matcher word = take(WORD);
    if (word == null) {
      throw malformed();
    }
    return word.group();
  }

  private @Nullable String string() throws ParseException {
    for (String quote : RAW_QUOTES) {
      if (take(quote)) {
        return upTo(quote);
      }
    }
    for (String quote : QUOTES) {
      if (take(quote)) {
        StringBuilder string = new StringBuilder();
        while (!text.startsWith(quote, at)) {
          char letter = next();
          string.append(letter == '\\' ? escaped() : String.valueOf(letter));
        }
        at += quote.length();
        return string.toString();
      }
    }
    return null;
  }

  /** As in Python, an unknown escape keeps its backslash. */
  private String escaped() throws ParseException {
    Matcher code = CODE_POINT.matcher(text).region(at, text.length());
    if (code.lookingAt()) {
      at = code.end();
      return String.valueOf((char) Integer.parseInt(code.group().substring(1), 16));
    }
    char letter = next();
    int known = "ntrbf\\\"'/".indexOf(letter);
    return known < 0 ? "\\" + letter : String.valueOf("\n\t\r\b\f\\\"'/".charAt(known));
  }

  private char next() throws ParseException {
    if (at == text.length()) {
      throw malformed();
    }
    return text.charAt(at++);
  }
}
