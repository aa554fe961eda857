package dev.lungo.frontend.repl.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.text.Tint;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shows a call that waits for the user's permission: what it would do, and then why lungo asks.
 * Nothing is cut, and control characters are made visible. What one line has said, the next does
 * not repeat.
 *
 * @param action a verb and what it acts on
 * @param subject the path or command as the reason would name it; empty if there is none
 */
public record ApprovalView(
    Approver.Request request,
    StyledLine action,
    List<StyledLine> details,
    String question,
    String subject) {
  /** After more rows than this, the file's name may have scrolled out of sight. */
  private static final int LONG_DIFF = 12;

  static ApprovalView of(
      Approver.Request request, Workspace workspace, SyntaxHighlighter highlighter, int columns) {
    Effect effect = request.effect();
    if (effect instanceof Effect.Edit edit) {
      LineDiff diff = LineDiff.of(edit);
      String path = workspace.display(edit.path());
      String verb = edit.deletes() ? "delete " : edit.before() == null ? "create " : "edit ";
      List<StyledLine> rows = DiffView.of(edit, diff).rows(highlighter, columns);
      return new ApprovalView(
          request,
          action(verb + path).plus(edit.deletes() ? StyledLine.EMPTY : DiffView.extent(edit, diff)),
          rows,
          rows.size() > LONG_DIFF ? "Allow this change to " + exact(path) + "?" : "Allow this?",
          path);
    } else if (effect instanceof Effect.Run run) {
      return new ApprovalView(
          request,
          action("run a command" + conditions(run, request.reason(), workspace)),
          quote(run.command(), TextStyle.BOLD).stream().map(row -> row.on(Tint.PANEL)).toList(),
          "Allow this?",
          "`" + run.command().strip() + "`");
    } else if (effect instanceof Effect.Read read) {
      String path = workspace.display(read.path());
      StyledLine action = action(Summaries.verb(request.call()) + " " + path);
      return new ApprovalView(request, action, List.of(), "Allow this?", path);
    } else if (effect instanceof Effect.External external) {
      List<StyledLine> details = new ArrayList<>();
      if (!request.reason().contains(external.warning())) {
        details.addAll(quote(external.warning(), TextStyle.BAD));
      }
      details.addAll(otherArguments(request, external.description()));
      return new ApprovalView(request, action(external.description()), details, "Allow this?", "");
    }
    String description = ((Effect.Internal) effect).description();
    if (ToolTraits.of(request.call().name()).kind() == ToolTraits.Kind.SWITCH_MODE) {
      return new ApprovalView(request, action(description), List.of(), "Go ahead?", "");
    }
    StyledLine action = action("use " + request.call().name());
    return new ApprovalView(
        request, action, quote(description, TextStyle.PLAIN), "Allow this?", "");
  }

  /** Whether it asks to carry out a plan, and not to make one call. */
  public boolean isPlan() {
    return ToolTraits.of(request.call().name()).kind() == ToolTraits.Kind.SWITCH_MODE;
  }

  /** What an answer of "always" covers, as in "always allow …". */
  public String always() {
    return exact(without(request.always(), subject.startsWith("`") ? "this command" : subject));
  }

  void print(Scrollback out) {
    out.gap();
    out.print(action.hang(TextStyle.NOTABLE.of("? ").in(TextStyle.BOLD), out.columns()));
    out.print(details);
    out.say("Asking because " + without(request.reason(), "it") + ".", TextStyle.NOTABLE);
  }

  /** The text, with {@code instead} wherever a clause begins with the subject. */
  private String without(String text, String instead) {
    return subject.isEmpty()
        ? text
        : text.replaceAll(
            "(?<=^|; )" + Pattern.quote(subject) + "(?=[ ,;]|$)",
            Matcher.quoteReplacement(instead));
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

  private static StyledLine action(String words) {
    String text = exact(words);
    return StyledLine.of(text).in(TextStyle.BOLD, 0, Math.max(0, text.indexOf(' ')));
  }

  private static String exact(String text) {
    return PlainText.reveal(text).replace("\n", "\\n");
  }

  private static List<StyledLine> quote(String text, TextStyle style) {
    return StyledLine.split(PlainText.reveal(text), style).stream()
        .map(StyledLine.spaces(4)::plus)
        .toList();
  }
}
