package dev.lungo.frontend.headless;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.frontend.Summaries;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.io.PrintStream;
import java.util.function.Consumer;

/** Prints the agent's progress on stderr, a line for each event. */
final class ProgressPrinter implements Consumer<AgentEvent> {
  private final PrintStream err;
  private final Workspace workspace;

  ProgressPrinter(PrintStream err, Workspace workspace) {
    this.err = err;
    this.workspace = workspace;
  }

  @Override
  public void accept(AgentEvent event) {
    show("", event);
  }

  private void show(String who, AgentEvent event) {
    if (event instanceof AgentEvent.Subagent inner) {
      show(who + PlainText.line(inner.name(), 40) + ": ", inner.event());
    } else if (event instanceof AgentEvent.Added added
        && added.message() instanceof Message.Assistant reply
        && !reply.calls().isEmpty()
        && !reply.text().isBlank()) {
      err.println(who + PlainText.strip(reply.text()).strip());
    } else if (event instanceof AgentEvent.ToolStarted started) {
      err.println("  " + who + Summaries.title(started.call(), started.effect(), workspace));
    } else if (event instanceof AgentEvent.ToolFinished finished && !finished.output().isClean()) {
      String call = Summaries.title(finished.call(), finished.effect(), workspace);
      err.println("  ! " + who + call + ": " + Summaries.failure(finished.output()));
    } else if (event instanceof AgentEvent.Plan plan) {
      for (AgentEvent.Plan.Step step : plan.steps()) {
        err.println("    " + step.state().box() + " " + PlainText.line(step.text(), 200));
      }
    } else if (event instanceof AgentEvent.Retrying retry) {
      err.println(
          "lungo: "
              + PlainText.line(retry.reason(), 300)
              + " Retrying in "
              + Quantities.time(retry.delay())
              + ".");
    } else if (event instanceof AgentEvent.Notice notice) {
      err.println("lungo: " + who + PlainText.strip(notice.text()));
    } else if (event instanceof AgentEvent.TurnEnded ended) {
      err.println("-- " + Summaries.headline(ended) + " --");
      Summaries.receipt(ended.receipt()).forEach(err::println);
    }
  }
}
