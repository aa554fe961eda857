package dev.lungo.frontend.headless;

import dev.lungo.conversation.UsageException;
import java.util.Locale;

/** What {@code --task} prints on stdout. */
public enum OutputFormat {
  /** The answer alone. */
  TEXT,
  /** One result object. */
  JSON,
  /** One object on a line for each event, and then the result. */
  STREAM_JSON;

  public static OutputFormat parse(String label) {
    return switch (label.strip().toLowerCase(Locale.ROOT)) {
      case "text" -> TEXT;
      case "json" -> JSON;
      case "stream-json" -> STREAM_JSON;
      default ->
          throw new UsageException(
              "--output-format must be text, json or stream-json, not '" + label + "'.");
    };
  }
}
