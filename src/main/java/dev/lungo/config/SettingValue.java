package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One value, and where it came from.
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

  /** The error for a value that is not {@code expected}. */
  public UsageException invalid(String expected) {
    String name =
        source == Source.PROJECT || source == Source.USER ? key + " in " + origin : origin;
    return new UsageException(name + " must be " + expected + ", not " + Json.write(json) + ".");
  }
}
