package dev.lungo.frontend.repl.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Shows a call that waits for the user's permission. Nothing is cut, and control characters are
 * made visible. What one line has said, the next does not repeat.
 *
 * @param action completes "wants to …"
 * @param subject the path or command as the reason would name it; empty if there is none
 */
public record ApprovalView(
    StyledLine action, List<StyledLine> details, String question, String subject) {
  public static ApprovalView of(Approver.Request request, Workspace workspace, int columns) {
    Effect effect = request.effect();
    if (effect instanceof Effect.Edit edit) {
      LineDiff diff = LineDiff.of(edit);
      String verb = edit.deletes() ? "delete " : edit.before() == null ? "create " : "edit ";
      StyledLine action =
          exact(verb + workspace.display(edit.path())).plus(DiffView.extent(edit, diff));
      return new ApprovalView(
          action,
          DiffView.numbered(diff, true, columns),
          "Apply this edit?",
          workspace.display(edit.path()));
    } else if (effect instanceof Effect.Run run) {
      return new ApprovalView(
          exact("run a command" + conditions(run, request.reason(), workspace)),
          quote(run.command(), TextStyle.ACCENT),
          "Run this command?",
          "`" + run.command().strip() + "`");
    } else if (effect instanceof Effect.Read read) {
      String verb = Summaries.verb(request.call());
      return new ApprovalView(
          exact(verb + " " + workspace.display(read.path())),
          List.of(),
          "Allow this?",
          workspace.display(read.path()));
    } else if (effect instanceof Effect.External external) {
      List<StyledLine> details = new ArrayList<>();
      if (!request.reason().contains(external.warning())) {
        details.addAll(quote(external.warning(), TextStyle.BAD));
      }
      details.addAll(otherArguments(request, external.description()));
      return new ApprovalView(exact(external.description()), details, "Allow this?", "");
    }
    String description = ((Effect.Internal) effect).description();
    if (ToolTraits.of(request.call().name()).kind() == ToolTraits.Kind.SWITCH_MODE) {
      return new ApprovalView(exact(description), List.of(), "Go ahead?", "");
    }
    return new ApprovalView(
        exact("use " + request.call().name()),
        quote(description, TextStyle.PLAIN),
        "Go ahead?",
        "");
  }

  public void print(Approver.Request request, Scrollback out) {
    out.gap();
    out.print(
        StyledLine.of("wants to ")
            .plus(action)
            .in(TextStyle.BOLD)
            .hang(Scrollback.INDENT, out.columns()));
    String reason =
        subject.isEmpty()
            ? request.reason()
            : request.reason().replaceAll("(?<=^|; )" + Pattern.quote(subject) + "(?= )", "it");
    out.say("asking because " + reason, TextStyle.DIM);
    out.print(details);
    if (!request.always().isEmpty()) {
      out.print(
          TextStyle.DIM
              .of("\"always\" allows ")
              .plus(exact(request.always()))
              .hang(Scrollback.INDENT, out.columns()));
    }
    out.gap();
  }

  /** The call's arguments that the description does not show. */
  private static List<StyledLine> otherArguments(Approver.Request request, String description) {
    List<StyledLine> lines = new ArrayList<>();
    try {
      JsonNode arguments = Json.parse(request.call().arguments());
      for (Map.Entry<String, JsonNode> argument : arguments.properties()) {
        JsonNode value = argument.getValue();
        String text = value.isTextual() ? value.asText() : Json.write(value);
        if (!description.contains(text)) {
          lines.addAll(quote(argument.getKey() + ": " + text, TextStyle.PLAIN));
        }
      }
      if (arguments.isObject()) {
        return lines;
      }
    } catch (IOException malformed) {
      // They are shown as the model wrote them.
    }
    return quote(request.call().arguments(), TextStyle.PLAIN);
  }

  private static String conditions(Effect.Run run, String reason, Workspace workspace) {
    String folder = workspace.display(run.directory());
    return (folder.equals(".") ? "" : " in " + folder)
        + (run.background() ? " as a job" : "")
        + switch (run.reach()) {
          case SANDBOX -> "";
          case NETWORK -> reason.contains("use the network") ? "" : ", with the network";
          case HOST -> reason.contains("outside the sandbox") ? "" : ", outside the sandbox";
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
