package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.ToolTraits;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows a call that waits for the user's permission. Nothing is cut, and control characters are
 * made visible.
 *
 * @param action completes "wants to …"
 */
public record ApprovalView(StyledLine action, List<StyledLine> details, String question) {
  public static ApprovalView of(Approver.Request request, Workspace workspace, int columns) {
    Effect effect = request.effect();
    if (effect instanceof Effect.Edit edit) {
      LineDiff diff = LineDiff.of(edit);
      String verb = edit.before() == null ? "create " : "edit ";
      StyledLine action =
          exact(verb + workspace.display(edit.path())).plus(DiffView.extent(edit, diff));
      return new ApprovalView(action, DiffView.numbered(diff, true, columns), "Apply this edit?");
    } else if (effect instanceof Effect.Run run) {
      return new ApprovalView(
          exact("run a command" + conditions(run, workspace)),
          quote(run.command(), TextStyle.ACCENT),
          "Run this command?");
    } else if (effect instanceof Effect.Read read) {
      String verb = Summaries.verb(request.call());
      return new ApprovalView(
          exact(verb + " " + workspace.display(read.path())), List.of(), "Allow this?");
    } else if (effect instanceof Effect.External external) {
      List<StyledLine> details = new ArrayList<>();
      if (!request.reason().contains(external.warning())) {
        details.addAll(quote(external.warning(), TextStyle.BAD));
      }
      details.addAll(
          quote(request.call().name() + " " + request.call().arguments(), TextStyle.PLAIN));
      return new ApprovalView(exact(external.description()), details, "Allow this?");
    }
    String description = ((Effect.Internal) effect).description();
    if (ToolTraits.of(request.call().name()).kind() == ToolTraits.Kind.SWITCH_MODE) {
      return new ApprovalView(exact(description), List.of(), "Go ahead?");
    }
    return new ApprovalView(
        exact("use " + request.call().name()), quote(description, TextStyle.PLAIN), "Go ahead?");
  }

  public void print(String reason, Scrollback out) {
    out.gap();
    out.print(
        StyledLine.of("wants to ")
            .plus(action)
            .in(TextStyle.BOLD)
            .hang(Scrollback.INDENT, out.columns()));
    out.say("asking because " + reason, TextStyle.DIM);
    out.print(details);
    out.gap();
  }

  private static String conditions(Effect.Run run, Workspace workspace) {
    String folder = workspace.display(run.directory());
    return (folder.equals(".") ? "" : " in " + folder)
        + (run.background() ? " as a job" : "")
        + switch (run.reach()) {
          case SANDBOX -> "";
          case NETWORK -> ", with the network";
          case HOST -> ", outside the sandbox";
        };
  }

  private static StyledLine exact(String text) {
    return StyledLine.of(PlainText.reveal(text).replace("\n", "\\n"));
  }

  private static List<StyledLine> quote(String text, TextStyle style) {
    return StyledLine.split(PlainText.reveal(text), style).stream()
        .map(StyledLine.spaces(4)::plus)
        .toList();
  }
}
