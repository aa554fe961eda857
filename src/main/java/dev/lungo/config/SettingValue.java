package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.Spelling;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The value of one setting, and where it came from.
 *
 * @param key its dotted name, such as {@code permissions.allow}
 * @param origin the flag, variable or file that set it, for messages
 */
public record SettingValue(String key, JsonNode json, Source source, String origin) {

  /** The places that settings come from, the strongest first. */
  public enum Source {
    FLAG,
    ENVIRONMENT,
    PROJECT,
    USER,
    DOTENV
  }

  public String text() {
    if (!json.isValueNode()) {
      throw invalid("text");
    }
    return json.asText().strip();
  }

  public boolean isTrue() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid("true or false");
    };
  }

  /** A number that is not negative. */
  public double number() {
    try {
      double number = Double.parseDouble(text());
      if (number >= 0 && Double.isFinite(number)) {
        return number;
      }
    } catch (NumberFormatException notNumber) {
      // Reported below.
    }
    throw invalid("a number, not below 0");
  }

  /** A whole number above zero. */
  public int count() {
    try {
      int count = Integer.parseInt(text());
      if (count > 0) {
        return count;
      }
    } catch (NumberFormatException notNumber) {
      // Reported below.
    }
    throw invalid("a whole number above 0");
  }

  /** Seconds, or a sum such as {@code 90s}, {@code 10m} or {@code 1h30m}. */
  public Duration duration() {
    String text = text();
    try {
      Duration duration = Duration.parse("PT" + text + (text.matches("[0-9.]+") ? "S" : ""));
      if (duration.compareTo(Duration.ZERO) > 0) {
        return duration;
      }
    } catch (DateTimeParseException notDuration) {
      // Reported below.
    }
    throw invalid("a time such as 90s, 10m or 1h30m");
  }

  /** The items of a list; a lone value counts as a list of one. */
  public List<SettingValue> items() {
    List<SettingValue> items = new ArrayList<>();
    for (JsonNode item : json.isArray() ? json : List.of(json)) {
      items.add(new SettingValue(key, item, source, origin));
    }
    return items;
  }

  /** The members of an object. Its value is not quoted in the error, as it may hold a key. */
  public Map<String, SettingValue> entries() {
    if (!json.isObject()) {
      throw new UsageException(describe() + " must be an object, in { }.");
    }
    Map<String, SettingValue> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      if (!entry.getValue().isNull()) {
        entries.put(
            entry.getKey(),
            new SettingValue(key + "." + entry.getKey(), entry.getValue(), source, origin));
      }
    }
    return entries;
  }

  /**
   * The members of an object that may hold only these names. Differences in case and punctuation
   * are corrected.
   *
   * @param meaning what the object holds, for the error
   */
  public Map<String, SettingValue> fields(List<String> names, String meaning) {
    Map<String, SettingValue> fields = new LinkedHashMap<>();
    for (Map.Entry<String, SettingValue> entry : entries().entrySet()) {
      Optional<String> name = Spelling.same(entry.getKey(), names);
      if (name.isEmpty()) {
        throw new UsageException(
            "There is no setting "
                + entry.getValue().describe()
                + "."
                + Spelling.suggestion(entry.getKey(), names)
                + " Give "
                + meaning
                + " as "
                + String.join(", ", names)
                + ".");
      }
      fields.putIfAbsent(name.get(), entry.getValue());
    }
    return fields;
  }

  /** The value followed by its origin in parentheses, for display. */
  public String withOrigin() {
    return (json.isValueNode() ? text() : Json.write(json)) + " (" + origin + ")";
  }

  /** The flag or variable that set it, or its key and file. */
  public String describe() {
    return source == Source.PROJECT || source == Source.USER ? key + " in " + origin : origin;
  }

  /** The error for a value that is not {@code expected}. */
  public UsageException invalid(String expected) {
    return new UsageException(
        describe() + " must be " + expected + ", not " + Json.write(json) + ".");
  }
}
