package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.Objects;

/** The checklist, and the receipt that ends a turn. */
final class Reports {
  private static final int LABEL = 9;

  private Reports() {}

  static void plan(AgentEvent.Plan plan, Scrollback out) {
    String verb = "plan";
    for (AgentEvent.Plan.Step step : plan.steps()) {
      Line lead = Calls.lead(verb, Ink.DIM);
      out.print(
          switch (step.state()) {
            case DONE ->
                Ink.DIM.of(step.text()).hang(lead.plus(Ink.GOOD.of("[x] ")), out.columns());
            case ACTIVE ->
                Ink.BOLD.of(step.text()).hang(lead.plus(Ink.ACCENT.of("[>] ")), out.columns());
            case PENDING -> Line.of(step.text()).hang(lead.plus("[ ] "), out.columns());
          });
      verb = "";
    }
  }

  static void receipt(AgentEvent.TurnEnded ended, int contextPercent, Scrollback out) {
    boolean answered = ended.outcome() instanceof Outcome.Answered;
    String headline = Summaries.headline(ended) + " · context " + contextPercent + "% --";
    int label = Summaries.label(ended.outcome()).length();
    out.gap();
    out.print(
        (answered ? Ink.GOOD : Ink.BAD)
            .of(headline.substring(0, label))
            .plus(Ink.DIM.of(headline.substring(label)))
            .hang(Ink.DIM.of("  -- "), out.columns()));
    if (!answered && !(ended.outcome() instanceof Outcome.Interrupted)) {
      out.say(Summaries.reason(ended.outcome()), Ink.BAD);
    }
    Receipt receipt = ended.receipt();
    for (String row : Summaries.receipt(receipt)) {
      Line lead = Scrollback.INDENT.plus(Ink.DIM.of(row.substring(0, LABEL)));
      out.print(ink(row, receipt).of(row.substring(LABEL)).hang(lead, out.columns()));
    }
    if (!receipt.changes().isEmpty()) {
      String files = Summaries.count(receipt.changes().size(), "file");
      out.say("/diff to review · /undo restores " + files, Ink.DIM);
    }
  }

  private static Ink ink(String row, Receipt receipt) {
    if (!row.startsWith("last run")) {
      return row.startsWith("warning") ? Ink.BAD : Ink.PLAIN;
    }
    Receipt.Check check = receipt.lastCheck();
    if (check == null || check.stale()) {
      return Ink.NOTABLE;
    }
    return Objects.equals(check.exitCode(), 0) ? Ink.GOOD : Ink.BAD;
  }
}
