package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Turns a call, as the model wrote it, into a call of one of our tools. Models bring the habits of
 * the agents that they were trained with, and each error costs a step, so a call with one clear
 * meaning is accepted. This happens before any interceptor, so permissions, hooks and undo see only
 * our own names. The transcript keeps the model's words, as {@link WrittenCalls} repairs them.
 *
 * <p>{@link ToolNames} finds the tool, {@link SchemaFit} fits the arguments to its schema, and
 * {@link ArgumentHabits} converts what has another form. The names are all in {@link ToolTable}.
 */
final class CallTranslator {
  /** Anthropic's text editor tool, whose {@code command} says what it is to do. */
  private static final Set<String> TEXT_EDITOR =
      Set.of("str_replace_editor", "str_replace_based_edit_tool", "text_editor");

  private final Toolbox toolbox;

  /** A call in our own terms. {@code notes} tells the model what was dropped or guessed. */
  record Translation(ToolCall call, Tool tool, ObjectNode arguments, Interceptor notes) {}

  CallTranslator(Toolbox toolbox) {
    this.toolbox = toolbox;
  }

  /** A call that has no clear meaning gets a tool that fails and says why. */
  Translation translate(ToolCall call) {
    String name = call.name();
    try {
      String called = toolbox.find(name).isPresent() ? name : ToolNames.undecorated(name);
      if (toolbox.find(called).isEmpty()) {
        if (TEXT_EDITOR.contains(called)) {
          name = "edit_file";
          return textEditor(call, WrittenCalls.arguments(call));
        }
        String meant = ToolNames.meant(called, toolbox.names());
        name = toolbox.find(meant).isPresent() ? meant : name;
      } else {
        name = called;
      }
      return translate(call, called, toolbox.use(name), WrittenCalls.arguments(call));
    } catch (ToolException unclear) {
      return new Translation(
          new ToolCall(call.id(), name, call.arguments(), call.cutOff()),
          new MalformedCall(name, unclear),
          Json.object(),
          Interceptor.NONE);
    }
  }

  private Translation translate(ToolCall call, String called, Tool tool, ObjectNode given)
      throws ToolException {
    ObjectNode arguments = tool.tidy(given);
    List<String> ignored = new ArrayList<>();
    if (tool instanceof RecordTool<?> own && own.isBuiltIn()) {
      ToolTraits traits = ToolTraits.of(tool.name());
      arguments.fieldNames().forEachRemaining(ignored::add);
      ignored.removeIf(argument -> !traits.reportsIgnoring(argument));
      arguments.remove(ignored);
      ArgumentHabits.convert(tool.name(), given, arguments);
      String[] implied = traits.impliedBy(called).split("=");
      if (implied.length == 2 && !arguments.has(implied[0]) && !isGlobbed(implied[0], arguments)) {
        arguments.put(implied[0], implied[1]);
      }
      NestedCalls.Part other =
          ArgumentHabits.redirect(new NestedCalls.Part(tool.name(), arguments)).orElse(null);
      if (other != null) {
        return translate(call, other.tool(), toolbox.use(other.tool()), other.arguments());
      }
      arguments = tool.tidy(arguments);
    }
    boolean same = tool.name().equals(call.name()) && arguments.equals(given);
    return new Translation(
        same ? call : new ToolCall(call.id(), tool.name(), Json.write(arguments)),
        tool,
        arguments,
        notes(ignored, CommandHabits.timeoutNote(given, arguments)));
  }

  /** How a timeout was read matters only if the command did not end in that time. */
  private static Interceptor notes(List<String> ignored, String timeout) {
    return (call, next) -> {
      ToolOutput output = next.proceed();
      if (!timeout.isEmpty()
          && output.exitCode() == null
          && output.status() != ToolOutput.Status.NOT_RUN) {
        output = output.withNote(timeout);
      }
      return ignored.isEmpty()
          ? output
          : output.withNote("[Not supported, so ignored: " + String.join(", ", ignored) + ".]");
    };
  }

  /** A glob reaches any depth, also when it is given to {@code ls}. */
  private static boolean isGlobbed(String implied, ObjectNode arguments) {
    return implied.equals("depth") && !arguments.path("glob").asText().isBlank();
  }

  private Translation textEditor(ToolCall call, ObjectNode arguments) throws ToolException {
    String command = arguments.path("command").asText();
    String tool =
        switch (command) {
          case "view" -> "read_file";
          case "create" -> "write_file";
          case "str_replace", "insert" -> "edit_file";
          default ->
              throw new ToolException(
                  "The argument 'command' must be view, create, str_replace or insert.");
        };
    arguments.remove("command");
    if (command.equals("str_replace")) {
      arguments.remove("insert_line");
      arguments.putIfAbsent("new_str", arguments.textNode(""));
    }
    return translate(call, tool, toolbox.use(tool), arguments);
  }

  /** Stands in for the tool of a malformed call, so that the loop guard still sees the call. */
  private record MalformedCall(String name, ToolException reason) implements Tool {
    @Override
    public ToolSpec spec() {
      return new ToolSpec(name, "", "{}");
    }

    @Override
    public Action plan(ObjectNode arguments, Turn turn) throws ToolException {
      throw reason;
    }
  }
}
