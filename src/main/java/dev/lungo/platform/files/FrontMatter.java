package dev.lungo.platform.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A Markdown file that begins with fields between two lines of dashes, as the files of skills,
 * commands and subagents do. The fields look like YAML but are often invalid: a description may
 * contain ": ", which a YAML parser refuses and other agents accept. So each field is read as a
 * name and plain text.
 */
public record FrontMatter(Map<String, String> fields, String body) {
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
      return new FrontMatter(Map.of(), text.strip());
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
        value.append(' ').append(line.strip());
      }
    }
    Map<String, String> fields = new HashMap<>();
    values.forEach((name, raw) -> fields.put(name, unwrap(raw.toString().strip())));
    return new FrontMatter(fields, String.join("\n", lines.subList(end + 1, lines.size())).strip());
  }

  /** A field's text on one line; empty if it is not there. */
  public String text(String name) {
    return fields.getOrDefault(name, "");
  }

  public boolean flag(String name, boolean otherwise) {
    String word = text(name).toLowerCase(Locale.ROOT);
    return word.isEmpty() ? otherwise : word.startsWith("true") || word.startsWith("yes");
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
