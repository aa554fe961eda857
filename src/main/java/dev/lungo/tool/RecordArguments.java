package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Derives a JSON Schema from a record, and binds a call's arguments to it. Components may be
 * strings, integers, doubles, booleans, enums, records and lists of these.
 */
final class RecordArguments {
  private static final Map<Type, String> SCALARS =
      Map.of(
          String.class, "string",
          int.class, "integer",
          Integer.class, "integer",
          long.class, "integer",
          Long.class, "integer",
          double.class, "number",
          Double.class, "number",
          boolean.class, "boolean",
          Boolean.class, "boolean");

  /** Caches each record's fields, since every call needs them and reading annotations is slow. */
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (RecordComponent component : type.getRecordComponents()) {
            Doc doc = component.getAnnotation(Doc.class);
            fields.add(
                new Field(
                    snakeCase(component.getName()),
                    component.getGenericType(),
                    component.getType(),
                    doc == null ? "" : doc.value(),
                    component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                    !component.isAnnotationPresent(Unlisted.class)));
          }
          return fields;
        }
      };

  private record Field(
      String name, Type type, Class<?> raw, String doc, boolean optional, boolean listed) {}

  private RecordArguments() {}

  /**
   * Uses only the most basic JSON Schema keywords, since some providers reject the others.
   *
   * @param whole whether to include the {@link Unlisted} arguments
   */
  static ObjectNode schema(Type type, boolean whole) {
    ObjectNode schema = Json.object();
    if (SCALARS.containsKey(type)) {
      schema.put("type", SCALARS.get(type));
    } else if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      schema.put("type", "array").set("items", schema(list.getActualTypeArguments()[0], whole));
    } else if (type instanceof Class<?> choice && choice.isEnum()) {
      labels(choice).forEach(schema.put("type", "string").putArray("enum")::add);
    } else if (type instanceof Class<?> record && record.isRecord()) {
      ObjectNode properties = schema.put("type", "object").putObject("properties");
      ArrayNode required = Json.array();
      for (Field field : FIELDS.get(record)) {
        if (!field.listed() && !whole) {
          continue;
        }
        ObjectNode property = schema(field.type(), whole);
        if (!field.doc().isEmpty()) {
          property.put("description", field.doc());
        }
        properties.set(field.name(), property);
        if (!field.optional()) {
          required.add(field.name());
        }
      }
      if (!required.isEmpty()) {
        schema.set("required", required);
      }
    } else {
      throw new IllegalArgumentException("A tool's argument cannot be a " + type.getTypeName());
    }
    return schema;
  }

  static List<String> names(Class<?> type) {
    List<String> names = new ArrayList<>();
    FIELDS.get(type).forEach(field -> names.add(field.name()));
    return names;
  }

  /** Builds the record. {@link SchemaFit} has corrected the mistakes whose meaning is clear. */
  static <A> A bind(Class<A> type, JsonNode arguments) throws ToolException {
    List<Field> fields = FIELDS.get(type);
    List<String> names = names(type);
    @Nullable Object[] values = new Object[fields.size()];
    for (Map.Entry<String, JsonNode> given : arguments.properties()) {
      int at = names.indexOf(given.getKey());
      if (given.getValue().isNull()) {
        continue;
      } else if (at < 0) {
        names.removeIf(
            name -> fields.stream().anyMatch(one -> one.name().equals(name) && !one.listed()));
        throw new ToolException(
            "There is no argument '%s'. Use: %s."
                .formatted(given.getKey(), String.join(", ", names)));
      }
      values[at] = convert(fields.get(at).type(), given.getValue(), names.get(at));
    }
    for (int at = 0; at < values.length; at++) {
      if (values[at] == null && !fields.get(at).optional()) {
        throw new ToolException("The argument '" + names.get(at) + "' is missing.");
      }
    }
    try {
      Constructor<A> constructor =
          type.getDeclaredConstructor(fields.stream().map(Field::raw).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (InvocationTargetException refused) {
      throw new ToolException(ErrorMessages.describe(refused.getTargetException()), refused);
    } catch (ReflectiveOperationException unreachable) {
      throw new IllegalStateException("Cannot construct " + type.getName(), unreachable);
    }
  }

  private static Object convert(Type type, JsonNode value, String name) throws ToolException {
    try {
      if (type instanceof ParameterizedType list) {
        if (!value.isArray()) {
          throw new IllegalArgumentException();
        }
        List<Object> converted = new ArrayList<>();
        for (JsonNode item : value) {
          converted.add(convert(list.getActualTypeArguments()[0], item, name));
        }
        return List.copyOf(converted);
      }
      Class<?> raw = (Class<?>) type;
      if (raw.isRecord() && value.isObject()) {
        return bind(raw, value);
      } else if (raw.isRecord() || !value.isValueNode() || value.isNull()) {
        throw new IllegalArgumentException();
      }
      return raw.equals(String.class) ? value.asText() : scalar(raw, value);
    } catch (IllegalArgumentException | ArithmeticException wrong) {
      throw new ToolException(
          "The argument '%s' must fit %s.".formatted(name, Json.write(schema(type, false))), wrong);
    }
  }

  private static Object scalar(Class<?> type, JsonNode value) {
    String text = value.asText();
    if (type.isEnum() && labels(type).contains(text)) {
      return type.getEnumConstants()[labels(type).indexOf(text)];
    } else if (type.equals(int.class) || type.equals(Integer.class)) {
      return new BigDecimal(text).intValueExact();
    } else if (type.equals(long.class) || type.equals(Long.class)) {
      return new BigDecimal(text).longValueExact();
    } else if (type.equals(double.class) || type.equals(Double.class)) {
      return Double.valueOf(text);
    } else if (!type.isEnum() && value.isBoolean()) {
      return value.asBoolean();
    }
    throw new IllegalArgumentException();
  }

  private static List<String> labels(Class<?> choice) {
    List<String> labels = new ArrayList<>();
    for (Object constant : choice.getEnumConstants()) {
      labels.add(((Enum<?>) constant).name().toLowerCase(Locale.ROOT));
    }
    return labels;
  }

  private static String snakeCase(String name) {
    StringBuilder snake = new StringBuilder();
    for (int at = 0; at < name.length(); at++) {
      char letter = name.charAt(at);
      if (Character.isUpperCase(letter) && at > 0 && Character.isLowerCase(name.charAt(at - 1))) {
        snake.append('_');
      }
      snake.append(Character.toLowerCase(letter));
    }
    return snake.toString();
  }
}
