package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the values in what Maven or Gradle reported. */
final class BuildReports {
  private BuildReports() {}

  static List<String> texts(JsonNode list) {
    List<String> texts = new ArrayList<>();
    list.forEach(element -> texts.add(element.asText()));
    return texts;
  }

  static Path path(JsonNode text) {
    return Path.of(text.asText()).normalize();
  }

  static List<Path> paths(JsonNode list) {
    List<Path> paths = new ArrayList<>();
    list.forEach(element -> paths.add(path(element)));
    return paths;
  }

  /** A whole number, or a Java version such as 1.8. */
  static int number(String text, int otherwise) {
    String digits = text.startsWith("1.") ? text.substring(2) : text;
    return digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : otherwise;
  }

  /** The words of a text, for a table of names. */
  static Set<String> words(String spaced) {
    return Set.of(spaced.strip().split("\\s+"));
  }

  /** Splits a command line at the spaces outside quotes, as Maven's plugins do. */
  static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (char letter : (line + " ").toCharArray()) {
      if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
        quote = quote == 0 ? letter : 0;
      } else if (quote != 0 || !Character.isWhitespace(letter)) {
        word.append(letter);
      } else if (!word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    return words;
  }
}
