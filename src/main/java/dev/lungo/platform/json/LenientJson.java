package dev.lungo.platform.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** Reads JSON that may be malformed, and returns an empty value instead of throwing. */
public final class LenientJson {
  private LenientJson() {}

  /** The value that {@code text} holds; the missing node if it is malformed. */
  public static JsonNode value(String text) {
    try {
      return Json.parseLeniently(text);
    } catch (IOException malformed) {
      return Json.object().missingNode();
    }
  }

  /** The object that {@code text} holds; an empty one if it holds anything else. */
  public static ObjectNode object(String text) {
    return !text.isEmpty() && value(text) instanceof ObjectNode object ? object : Json.object();
  }

  /** The first number found at one of these slash-separated paths, or 0. */
  public static long number(JsonNode tree, String... paths) {
    for (String path : paths) {
      JsonNode value = tree;
      for (String name : path.split("/")) {
        value = (value.isArray() ? value.path(0) : value).path(name);
      }
      if (value.isNumber()) {
        return Math.max(0, value.asLong());
      }
    }
    return 0;
  }
}
