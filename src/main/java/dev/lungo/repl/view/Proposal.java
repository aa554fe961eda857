package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Plain;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import dev.lungo.workspace.Diff;
import dev.lungo.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * A call that waits for the user's leave, shown whole: nothing is cut, and control characters are
 * spelt out.
 *
 * @param wish completes "wants to …"
 */
public record Proposal(Line wish, List<Line> details, String question) {
  public static Proposal of(Approver.Request request, Workspace workspace, int columns) {
    Effect effect = request.effect();
    if (effect instanceof Effect.Edit edit) {
      Diff diff = Diff.of(edit);
      String verb = edit.before() == null ? "create " : "edit ";
      Line wish = exact(verb + workspace.display(edit.path())).plus(Diffs.extent(edit, diff));
      return new Proposal(wish, Diffs.numbered(diff, true, columns), "Apply this edit?");
    } else if (effect instanceof Effect.Run run) {
      return new Proposal(
          exact("run a command" + terms(run, workspace)),
          quote(run.command(), Ink.ACCENT),
          "Run this command?");
    } else if (effect instanceof Effect.Read read) {
      String verb = Summaries.verb(request.call());
      return new Proposal(
          exact(verb + " " + workspace.display(read.path())), List.of(), "Allow this?");
    } else if (effect instanceof Effect.External external) {
      List<Line> details = new ArrayList<>(quote(external.warning(), Ink.BAD));
      details.addAll(quote(request.call().name() + " " + request.call().arguments(), Ink.PLAIN));
      return new Proposal(exact(external.description()), details, "Allow this?");
    }
    String description = ((Effect.Internal) effect).description();
    if (request.call().name().equals("exit_plan_mode")) {
      return new Proposal(exact(description), List.of(), "Go ahead?");
    }
    return new Proposal(
        exact("use " + request.call().name()), quote(description, Ink.PLAIN), "Go ahead?");
  }

  public void print(String reason, Scrollback out) {
    out.gap();
    out.print(Line.of("wants to ").plus(wish).in(Ink.BOLD).hang(Scrollback.INDENT, out.columns()));
    out.say("asking because " + reason, Ink.DIM);
    out.print(details);
    out.gap();
  }

  private static String terms(Effect.Run run, Workspace workspace) {
    String folder = workspace.display(run.directory());
    return (folder.equals(".") ? "" : " in " + folder)
        + (run.background() ? " as a job" : "")
        + switch (run.reach()) {
          case SANDBOX -> "";
          case NETWORK -> ", with the network";
          case HOST -> ", outside the sandbox";
        };
  }

  private static Line exact(String text) {
    return Line.of(Plain.reveal(text).replace("\n", "\\n"));
  }

  private static List<Line> quote(String text, Ink ink) {
    return Line.split(Plain.reveal(text), ink).stream().map(Line.spaces(4)::plus).toList();
  }
}
