package dev.lungo.builtin.subagent;

import dev.lungo.conversation.Mode;
import dev.lungo.tool.ToolTraits;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A kind of subagent.
 *
 * @param tools which tools it has, out of its parent's
 * @param mode the widest mode that it may use; the parent's still binds it
 * @param launch is asked each time that one starts, since it may read files
 * @param origin where it is defined, for the user
 */
record SubagentRole(
    String name,
    String description,
    Predicate<String> tools,
    Mode mode,
    Supplier<Subagents.Launch> launch,
    String origin) {

  private static final String BUILT_IN = "built in";

  boolean isBuiltIn() {
    return origin.equals(BUILT_IN);
  }

  /** Empty text keeps the role's own model or effort. */
  SubagentRole withModel(String model, String effort) {
    Supplier<Subagents.Launch> changed =
        () -> {
          Subagents.Launch own = launch.get();
          return new Subagents.Launch(
              own.prompt(),
              model.isEmpty() ? own.model() : model,
              effort.isEmpty() ? own.effort() : effort,
              own.maxSteps(),
              own.instructed());
        };
    return new SubagentRole(name, description, tools, mode, changed, origin);
  }

  static List<SubagentRole> builtIn() {
    return List.of(
        readOnly(
            "explorer",
            "finds things out, read-only",
            "Find out what is asked, and change nothing. Give paths and line numbers."),
        builtIn(
            "implementer",
            "makes one well-defined change",
            "Make the change that is asked, and no other. Check it, and name the files that you changed.",
            tool -> true,
            Mode.BYPASS),
        builtIn(
            "tester",
            "runs and writes tests",
            "Run or write the tests that are asked for; change no other code. Give each command, its"
                + " result and the cause of each failure.",
            tool -> true,
            Mode.BYPASS));
  }

  /** A role that has only the tools that read and search. */
  static SubagentRole readOnly(String name, String description, String prompt) {
    return builtIn(
        name, description, prompt, tool -> ToolTraits.of(tool).isForExplorer(), Mode.ASK);
  }

  private static SubagentRole builtIn(
      String name, String description, String prompt, Predicate<String> tools, Mode mode) {
    return new SubagentRole(
        name,
        description,
        tools,
        mode,
        () -> new Subagents.Launch(prompt, "", "", 0, true),
        BUILT_IN);
  }
}
