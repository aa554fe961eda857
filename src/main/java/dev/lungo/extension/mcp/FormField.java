package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One field of a server's form: how it is asked, and which answers its schema allows. */
record FormField(String name, JsonNode schema, boolean required) {
  private static final String ENTER = "Enter a value";
  private static final String LEAVE_OUT = "Leave it out";

  boolean isSupported() {
    return !choices().isEmpty() || type().matches("string|number|integer");
  }

  String title() {
    return PlainText.line(schema.path("title").asText(name), 100);
  }

  String description() {
    return title() + "\n" + PlainText.line(schema.path("description").asText(""), 500);
  }

  /** Asks until the answer fits. It is the missing node if left out, and empty if there is none. */
  Optional<JsonNode> ask(Question.Asker user, String text) throws InterruptedException {
    Map<String, JsonNode> options = choices();
    boolean typed = options.isEmpty();
    if (typed && (!required || schema.hasNonNull("default"))) {
      // A small number would choose an option, so there must be a way to a question without any.
      options.put(ENTER, MissingNode.getInstance());
      if (schema.hasNonNull("default")) {
        options.put(
            "Use " + PlainText.line(Json.write(schema.get("default")), 100), schema.get("default"));
      }
    }
    if (!required) {
      add(options, LEAVE_OUT, MissingNode.getInstance());
    }
    List<Question.Offer> offers = new ArrayList<>();
    options.forEach(
        (label, value) ->
            offers.add(new Question.Offer(label, !typed && isDefault(value) ? "default" : "")));
    String advice = "";
    while (true) {
      List<String> answer = user.ask(new Question(text + advice, offers, type().equals("array")));
      if (typed && answer.equals(List.of(ENTER))) {
        answer = user.ask(new Question(text + advice, List.of(), false));
      }
      if (answer.isEmpty()) {
        return Optional.empty();
      }
      try {
        String last = answer.get(answer.size() - 1); // An editor may give a choice and words.
        return Optional.of(
            typed && !options.containsKey(last) ? parse(last) : chosen(answer, options));
      } catch (UsageException wrong) {
        advice = "\n" + wrong.getMessage();
      }
    }
  }

  private String type() {
    return schema.path("type").asText("string");
  }

  /** The values to choose from, by their labels. Empty if the value is typed. */
  private Map<String, JsonNode> choices() {
    Map<String, JsonNode> choices = new LinkedHashMap<>();
    JsonNode item = type().equals("array") ? schema.path("items") : schema;
    if (type().equals("boolean")) {
      choices.put("Yes", BooleanNode.TRUE);
      choices.put("No", BooleanNode.FALSE);
    }
    for (int at = 0; at < item.path("enum").size(); at++) {
      JsonNode value = item.path("enum").path(at);
      add(choices, item.path("enumNames").path(at).asText(value.asText()), value);
    }
    for (JsonNode one : item.has("oneOf") ? item.path("oneOf") : item.path("anyOf")) {
      if (one.has("const")) {
        add(choices, one.path("title").asText(one.get("const").asText()), one.get("const"));
      }
    }
    return choices;
  }

  private static void add(Map<String, JsonNode> options, String title, JsonNode value) {
    String label = PlainText.line(title, 100);
    while (label.isEmpty() || options.containsKey(label)) {
      label = (label + " (" + (options.size() + 1) + ")").strip();
    }
    options.put(label, value);
  }

  private boolean isDefault(JsonNode value) {
    JsonNode given = schema.path("default");
    return !value.isMissingNode()
        && (given.equals(value) || given.valueStream().anyMatch(value::equals));
  }

  private JsonNode chosen(List<String> labels, Map<String, JsonNode> options) {
    ArrayNode values = Json.array();
    for (String label : labels) {
      JsonNode value = options.get(label);
      if (value == null) {
        throw new UsageException("Choose from the options.");
      } else if (!value.isMissingNode()) {
        values.add(value);
      }
    }
    if (values.isEmpty() || !type().equals("array")) {
      return values.path(0);
    }
    checkRange(values.size(), "minItems", "maxItems", "The number of choices");
    return values;
  }

  private JsonNode parse(String text) {
    if (type().equals("string")) {
      checkRange(text.codePointCount(0, text.length()), "minLength", "maxLength", "Its length");
      checkFormat(text);
      return TextNode.valueOf(text);
    }
    String digits = Normalizer.normalize(text, Normalizer.Form.NFKC);
    boolean whole = digits.matches("[-+]?\\d{1,18}");
    if (!whole && (type().equals("integer") || !digits.matches("[-+]?\\d{0,18}\\.\\d+"))) {
      throw new UsageException(
          type().equals("integer") ? "Give a whole number." : "Give a number, such as 2.5.");
    }
    checkRange(Double.parseDouble(digits), "minimum", "maximum", "It");
    return whole
        ? LongNode.valueOf(Long.parseLong(digits))
        : DoubleNode.valueOf(Double.parseDouble(digits));
  }

  private void checkRange(double value, String least, String most, String subject) {
    if (schema.path(least).isNumber() && value < schema.get(least).asDouble()) {
      throw new UsageException(subject + " must be at least " + schema.get(least).asText() + ".");
    } else if (schema.path(most).isNumber() && value > schema.get(most).asDouble()) {
      throw new UsageException(subject + " must be at most " + schema.get(most).asText() + ".");
    }
  }

  /** Only the shape is checked. The server has the last word. */
  private void checkFormat(String text) {
    String date = "\\d{4}-\\d\\d-\\d\\d";
    switch (schema.path("format").asText()) {
      case "email" -> checkShape(text, "[^@\\s]+@[^@\\s]+", "name@example.com");
      case "uri" -> checkShape(text, "[a-zA-Z][a-zA-Z0-9+.-]*:\\S+", "https://example.com");
      case "date" -> checkShape(text, date, "2030-12-31");
      case "date-time" ->
          checkShape(
              text,
              date + "T\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)",
              "2030-12-31T09:00:00Z");
      default -> {}
    }
  }

  private static void checkShape(String text, String shape, String example) {
    if (!text.matches(shape)) {
      throw new UsageException("Write it like " + example);
    }
  }
}
