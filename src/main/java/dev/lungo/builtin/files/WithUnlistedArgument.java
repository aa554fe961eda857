package dev.lungo.builtin.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;

/**
 * A tool whose last argument, an optional string, is left out of its schema. Every request pays for
 * the schema, so a rarely needed argument is named only in the result that calls for it.
 */
record WithUnlistedArgument(Tool tool, String argument) implements Tool {

  @Override
  public ToolSpec spec() {
    ToolSpec full = tool.spec();
    String property = ",\"" + argument + "\":{\"type\":\"string\"}";
    return new ToolSpec(full.name(), full.description(), full.schema().replace(property, ""));
  }

  @Override
  public String name() {
    return tool.name();
  }

  @Override
  public Action plan(ObjectNode arguments, Turn turn) throws ToolException, IOException {
    return tool.plan(arguments, turn);
  }

  @Override
  public ObjectNode tidy(ObjectNode arguments) {
    return tool.tidy(arguments);
  }

  @Override
  public Scheduling scheduling() {
    return tool.scheduling();
  }
}
