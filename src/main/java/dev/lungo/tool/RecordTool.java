package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A tool whose arguments are a record. Its schema is built on first use, since reflection is slow.
 */
public final class RecordTool<A extends Record> implements Tool {
  private final String name;
  private final Supplier<String> description;
  private final Class<A> type;
  private final Scheduling scheduling;
  private final Planner<A> planner;
  private volatile @Nullable ToolSpec spec;
  private volatile @Nullable ObjectNode wholeSchema;

  /**
   * Like {@link Tool#of}, for a description that is expensive and should be built only when needed.
   */
  public RecordTool(
      String name,
      Supplier<String> description,
      Class<A> type,
      Scheduling scheduling,
      Planner<A> planner) {
    this.name = name;
    this.description = description;
    this.type = type;
    this.scheduling = scheduling;
    this.planner = planner;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ToolSpec spec() {
    ToolSpec known = spec;
    if (known == null) {
      known =
          new ToolSpec(name, description.get(), Json.write(RecordArguments.schema(type, false)));
      spec = known;
    }
    return known;
  }

  @Override
  public Scheduling scheduling() {
    return scheduling;
  }

  @Override
  public ObjectNode tidy(ObjectNode arguments) {
    ObjectNode schema = wholeSchema;
    if (schema == null) {
      schema = RecordArguments.schema(type, true);
      wholeSchema = schema;
    }
    return SchemaFit.fit(schema, arguments, ToolTraits.of(name));
  }

  /** False for an embedder's tool, which may have a built-in tool's name but not its meaning. */
  boolean isBuiltIn() {
    return type.getName().startsWith("dev.lungo.builtin.")
        || type.getName().startsWith("dev.lungo.extension.");
  }

  @Override
  public Action plan(ObjectNode arguments, Turn turn) throws ToolException, IOException {
    ObjectNode tidy = tidy(arguments);
    for (String given : (Iterable<String>) tidy::fieldNames) {
      if (!RecordArguments.names(type).contains(given)) {
        String ours = ToolTraits.of(name).argumentFor(given);
        if (!ours.equals(given) && tidy.has(ours)) {
          throw new ToolException(
              "The arguments '%s' and '%s' mean the same but differ. Send only '%2$s'."
                  .formatted(given, ours));
        }
      }
    }
    return planner.plan(RecordArguments.bind(type, tidy), turn);
  }
}
