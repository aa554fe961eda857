package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;

/** Prints the model's checklist. */
final class ChecklistView {
  private ChecklistView() {}

  static void print(AgentEvent.Plan plan, Scrollback out) {
    String verb = "plan";
    for (AgentEvent.Plan.Step step : plan.steps()) {
      switch (step.state()) {
        case DONE -> printStep(verb, step, TextStyle.GOOD, TextStyle.DIM, out);
        case ACTIVE -> printStep(verb, step, TextStyle.ACCENT, TextStyle.BOLD, out);
        case PENDING -> printStep(verb, step, TextStyle.PLAIN, TextStyle.PLAIN, out);
      }
      verb = "";
    }
  }

  private static void printStep(
      String verb, AgentEvent.Plan.Step step, TextStyle box, TextStyle text, Scrollback out) {
    StyledLine lead = ToolCallView.lead(verb, TextStyle.DIM).plus(box.of(step.state().box() + " "));
    out.print(text.of(step.text()).hang(lead, out.columns()));
  }
}
