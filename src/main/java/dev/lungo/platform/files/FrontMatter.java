package dev.lungo.platform.files;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A Markdown file that begins with fields between two lines of dashes, as the files of skills,
 * commands and subagents do. The fields look like YAML but are often invalid: a description may
 * contain ": ", which a YAML parser refuses and other agents accept. So each field is read as a
 * name and plain text.
 *
 * @param fields each field's text on one line, by its name in lower case and with dashes
 * @param sources each field's value as it was written, with its lines and their indentation
 */
public record FrontMatter(Map<String, String> fields, Map<String, String> sources, String body) {
  private static final int MAX_BYTES = 1 << 20;

  public static FrontMatter read(Path file) throws IOException {
    return parse(readText(file));
  }

  /** Reads a file whose text will go into a prompt. A file larger than 1 MB is refused. */
  public static String readText(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new FileSystemException(file.toString(), null, "it is larger than 1 MB");
    }
    return TextFile.read(file).orElse("").replace('\r', '\n');
  }

  public static FrontMatter parse(String text) {
    List<String> lines = text.strip().lines().toList();
    int end = 1;
    while (end < lines.size() && !lines.get(end).strip().equals("---")) {
      end++;
    }
    if (end >= lines.size() || !lines.get(0).strip().equals("---")) {
      return new FrontMatter(Map.of(), Map.of(), text.strip());
    }
    Map<String, StringBuilder> values = new LinkedHashMap<>();
    StringBuilder value = new StringBuilder();
    for (String line : lines.subList(1, end)) {
      int colon = line.indexOf(':');
      if (colon > 0 && Character.isLetter(line.charAt(0))) {
        value = new StringBuilder(line.substring(colon + 1).strip());
        values.put(
            line.substring(0, colon).strip().toLowerCase(Locale.ROOT).replace('_', '-'), value);
      } else if (!line.isBlank() && !line.startsWith("#")) {
        value.append('\n').append(line);
      }
    }
    Map<String, String> fields = new HashMap<>();
    Map<String, String> sources = new HashMap<>();
    for (Map.Entry<String, StringBuilder> field : values.entrySet()) {
      StringJoiner oneLine = new StringJoiner(" ");
      for (String line : field.getValue().toString().split("\n", -1)) {
        oneLine.add(line.strip());
      }
      fields.put(field.getKey(), unwrap(oneLine.toString().strip()));
      sources.put(field.getKey(), field.getValue().toString());
    }
    return new FrontMatter(
        fields, sources, String.join("\n", lines.subList(end + 1, lines.size())).strip());
  }

  /** A field's text on one line; empty if it is not there. */
  public String text(String name) {
    return fields.getOrDefault(name, "");
  }

  public boolean flag(String name, boolean otherwise) {
    String word = text(name).toLowerCase(Locale.ROOT);
    return word.isEmpty() ? otherwise : word.matches("(true|yes|on|1)\\b.*");
  }

  /**
   * The items of a field that holds a YAML list, or words between commas or spaces. Quotes,
   * parentheses and braces keep an item whole, as in {@code Bash(git add *)} and {@code *.{c,h}}.
   */
  public List<String> list(String name) {
    List<String> items = new ArrayList<>();
    String source = sources.getOrDefault(name, "").replaceAll("\\s+#\\s.*", "").strip();
    if (source.startsWith("- ")) {
      source.lines().forEach(line -> items.add(unwrap(line.strip().replaceFirst("^- +", ""))));
      return items;
    }
    String line = source.replaceAll("\\s*\n\\s*", " ");
    boolean bracketed = line.startsWith("[") && line.endsWith("]");
    line =
        bracketed
            ? line.substring(1, line.length() - 1)
            : line.matches("([\"']).*\\1.*\\1") ? line : unwrap(line);
    int depth = 0;
    char quote = 0;
    for (int at = 0, start = 0; at <= line.length(); at++) {
      char letter = at < line.length() ? line.charAt(at) : ',';
      if (letter == quote || (at == start && (letter == '"' || letter == '\''))) {
        quote = letter == quote ? 0 : letter;
      }
      depth += letter == '(' || letter == '{' ? 1 : letter == ')' || letter == '}' ? -1 : 0;
      if (at == line.length() || (depth <= 0 && quote == 0 && (letter == ',' || letter == ' '))) {
        items.add(unwrap(line.substring(start, at)));
        start = at + 1;
      }
    }
    items.removeIf(String::isEmpty);
    return items;
  }

  /** A field that holds nested YAML, as JSON. Loading the parser is slow. */
  public JsonNode tree(String name) throws IOException {
    return YamlTree.parse(sources.getOrDefault(name, ""));
  }

  /**
   * The names in a field that holds a list, in any of the usual notations. Text in parentheses
   * after a name is dropped.
   */
  public List<String> names(String name) {
    return Stream.of(text(name).replaceAll("\\([^)]*\\)", "").split("[\\s,\\[\\]\"']+"))
        .filter(item -> !item.isEmpty() && !item.equals("-"))
        .toList();
  }

  /** Removes a YAML block marker or the surrounding quotes. */
  private static String unwrap(String value) {
    for (String marker : List.of("| ", "> ", "|- ", ">- ", "|+ ", ">+ ")) {
      if (value.startsWith(marker)) {
        return value.substring(marker.length());
      }
    }
    if (value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")) {
      return value.substring(1, value.length() - 1).replace("\\\"", "\"").replace("\\n", " ");
    } else if (value.length() > 1 && value.startsWith("'") && value.endsWith("'")) {
      return value.substring(1, value.length() - 1).replace("''", "'");
    }
    return value;
  }
}
