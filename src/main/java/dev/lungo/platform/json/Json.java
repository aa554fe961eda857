package dev.lungo.platform.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Reads and writes JSON trees with Jackson's streaming API. An {@code ObjectMapper}, which {@code
 * JsonNode.toString()} also starts, loads several hundred classes, so no code that runs before the
 * first request may use one.
 */
public final class Json {
  /** Strict JSON. */
  public static final JsonFactory FACTORY = new JsonFactory();

  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  /** Reads one value. Blank text gives the missing node. */
  public static JsonNode parse(String text) throws IOException {
    return readDocument(FACTORY.createParser(text));
  }

  /** Like {@link #parse}, but accepts trailing commas, comments and raw line breaks in strings. */
  public static JsonNode parseLeniently(String text) throws IOException {
    return readDocument(LENIENT.createParser(text));
  }

  /**
   * Reads a file that a person wrote: leniently, in any Unicode encoding, with or without a BOM.
   */
  public static JsonNode parseLeniently(byte[] bytes) throws IOException {
    return readDocument(LENIENT.createParser(bytes));
  }

  /** Says on one line what is wrong with some JSON and where, without quoting the source. */
  public static String describe(IOException failure) {
    if (failure instanceof JsonProcessingException json && json.getLocation() != null) {
      return "line %d, column %d: %s"
          .formatted(
              json.getLocation().getLineNr(),
              json.getLocation().getColumnNr(),
              json.getOriginalMessage()
                  .replaceAll("( \\((start marker|for \\w+ starting) at|: enable `).*", ""));
    }
    return String.valueOf(failure.getMessage());
  }

  /** The tree as one line. */
  public static String write(JsonNode node) {
    return write(node, false);
  }

  /** The tree, indented for people, as most editors write it. */
  public static String writePretty(JsonNode node) {
    return write(node, true);
  }

  /** A copy in which each text value, at any depth, is changed. */
  public static JsonNode mapTexts(JsonNode node, UnaryOperator<String> change) {
    if (node.isObject()) {
      ObjectNode copy = object();
      node.forEachEntry((name, value) -> copy.set(name, mapTexts(value, change)));
      return copy;
    } else if (node.isArray()) {
      return array().addAll(node.valueStream().map(item -> mapTexts(item, change)).toList());
    }
    return node.isTextual() ? object().textNode(change.apply(node.asText())) : node;
  }

  /** The members of an object, each as text. Any other value gives an empty map. */
  public static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new HashMap<>();
    object.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }

  private static String write(JsonNode node, boolean pretty) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(node, pretty ? Indented.set(out) : out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }

  /** A class of its own, so that only its users load Jackson's printer. */
  private static final class Indented {
    static JsonGenerator set(JsonGenerator out) {
      Separators separators =
          Separators.createDefaultInstance()
              .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
              .withObjectEmptySeparator("")
              .withArrayEmptySeparator("");
      DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
      return out.setPrettyPrinter(
          new DefaultPrettyPrinter(separators)
              .withArrayIndenter(indenter)
              .withObjectIndenter(indenter));
    }
  }

  /** Writes the tree as the generator's next value. */
  public static void write(JsonNode node, JsonGenerator out) throws IOException {
    try (JsonParser tokens = node.traverse()) {
      if (node.isMissingNode()) {
        out.writeNull();
      } else if (tokens.nextToken() != null) {
        out.copyCurrentStructure(tokens);
      }
    }
  }

  /** Reads the value that starts at the parser's current token. */
  public static JsonNode read(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = object();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          in.nextToken();
          object.set(name, read(in));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = array();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(in));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(in.getText());
      case VALUE_NUMBER_INT ->
          switch (in.getNumberType()) {
            case INT -> NODES.numberNode(in.getIntValue());
            case LONG -> NODES.numberNode(in.getLongValue());
            default -> NODES.numberNode(in.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT -> new WrittenNumber(in.getDoubleValue(), in.getText());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(in.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  /** A number whose text is as it was written, since 1.10 may be meant as a version. */
  private static final class WrittenNumber extends DoubleNode {
    private static final long serialVersionUID = 1;
    private final String text;

    WrittenNumber(double value, String text) {
      super(value);
      this.text = text;
    }

    @Override
    public String asText() {
      return text;
    }
  }

  private static JsonNode readDocument(JsonParser parser) throws IOException {
    try (parser) {
      JsonNode value = parser.nextToken() == null ? NODES.missingNode() : read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more text follows the value");
      }
      return value;
    }
  }
}
