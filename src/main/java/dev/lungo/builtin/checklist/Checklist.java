package dev.lungo.builtin.checklist;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.tool.Action;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.util.List;

/**
 * The {@code update_plan} tool, by which the model shows the user its checklist for a long task.
 * Nothing is stored: the plan is the tool's latest call, which compaction carries forward.
 */
public final class Checklist implements Feature {
  private static final String TOOL = "update_plan";
  private static final int MAX_STEPS = 50;

  private record Args(List<AgentEvent.Plan.Step> steps) {}

  @Override
  public void start(Toolbox toolbox) {
    toolbox.defer(tool(), TOOL + " (for long tasks)");
  }

  private static Tool tool() {
    return Tool.of(
        TOOL,
        "Show the user your checklist for a long task. Send every step each time, one of them active.",
        Args.class,
        (args, turn) -> {
          List<AgentEvent.Plan.Step> steps = args.steps();
          if (steps.size() > MAX_STEPS) {
            throw new ToolException("A plan has at most 50 steps. Merge some.");
          }
          long done =
              steps.stream().filter(step -> step.state() == AgentEvent.Plan.State.DONE).count();
          String tally = done + " of " + steps.size() + " done";
          return new Action(
              new Effect.Internal(tally),
              call -> {
                turn.emit(new AgentEvent.Plan(steps));
                return ToolOutput.ok(tally + ".");
              });
        });
  }
}
