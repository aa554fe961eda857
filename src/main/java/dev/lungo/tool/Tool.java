package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.LenientJson;
import java.io.IOException;
import java.util.function.Function;

/**
 * A tool that the model can call. It works in two steps: {@link #plan} says what a call would do,
 * so that permissions and undo can act on that, and the returned {@link Action} then does it.
 */
public interface Tool {

  ToolSpec spec();

  default String name() {
    return spec().name();
  }

  /** Checks the arguments and says what the call would do. It must change nothing. */
  Action plan(ObjectNode arguments, Turn turn) throws ToolException, IOException;

  /** Fits the arguments to the schema, so that hooks and the tool see the same call. */
  default ObjectNode tidy(ObjectNode arguments) {
    return SchemaFit.fit(LenientJson.value(spec().schema()), arguments, null);
  }

  /** How calls of this tool may overlap with others. */
  default Scheduling scheduling() {
    return Scheduling.IN_ORDER;
  }

  /** When a call may run. */
  enum Scheduling {
    /** Alone, after the calls before it. */
    IN_ORDER,
    /** At the same time as the calls next to it in the reply that are also {@code PARALLEL}. */
    PARALLEL,
    /** In parallel, and even while the reply still streams: the call changes nothing. */
    READ_ONLY
  }

  /**
   * A tool whose arguments are a record, from which its JSON Schema is derived. Names go to the
   * model in snake case, and a {@code @Nullable} component is optional.
   */
  static <A extends Record> Tool of(
      String name, String description, Class<A> arguments, Planner<A> planner) {
    return of(name, description, arguments, Scheduling.IN_ORDER, planner);
  }

  /** Like {@link #of(String, String, Class, Planner)}, for a tool whose calls may overlap. */
  static <A extends Record> Tool of(
      String name,
      String description,
      Class<A> arguments,
      Scheduling scheduling,
      Planner<A> planner) {
    return new RecordTool<>(name, () -> description, arguments, scheduling, planner);
  }

  /**
   * A tool that only looks something up. It needs no approval, and runs in parallel with other such
   * calls.
   */
  static <A extends Record> Tool answering(
      String name, String description, Class<A> arguments, Function<A, String> answer) {
    Planner<A> planner =
        (args, turn) ->
            new Action(new Effect.Internal(""), call -> ToolOutput.ok(answer.apply(args)));
    return of(name, description, arguments, Scheduling.PARALLEL, planner);
  }

  /** {@link Tool#plan}, with the arguments bound. */
  @FunctionalInterface
  interface Planner<A> {
    Action plan(A arguments, Turn turn) throws ToolException, IOException;
  }
}
