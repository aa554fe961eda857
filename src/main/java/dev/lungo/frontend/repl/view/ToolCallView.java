package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.Quantities;
import dev.lungo.tool.ToolTraits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows tool calls: as live rows while they run, and then as a few finished lines with the result.
 */
final class ToolCallView {
  private static final int LIVE_TAIL = 5;
  private static final int DIFF_ROWS = 30;

  private final Scrollback out;
  private final Workspace workspace;
  private final SyntaxHighlighter highlighter;
  private final Map<ToolCall, TextTail> tails =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final List<Running> running = new ArrayList<>();

  /** The last effect that a question showed in full. */
  private @Nullable Effect asked;

  private record Running(
      ToolCall call, Effect effect, StyledLine subject, TextTail tail, long begun) {}

  ToolCallView(Scrollback out, Workspace workspace, SyntaxHighlighter highlighter) {
    this.out = out;
    this.highlighter = highlighter;
    this.workspace = workspace;
  }

  /** A mark in the given style and the verb. A failure's mark differs in shape too. */
  static StyledLine lead(String verb, TextStyle style) {
    String mark = verb.isEmpty() ? "  " : style == TextStyle.BAD ? "✗ " : "● ";
    return style.of(mark).plus(TextStyle.BOLD.of(verb).padTo(5)).plus(" ");
  }

  void asked(Effect effect) {
    asked = effect;
  }

  /** The output of a call so far. Any thread may ask for it. */
  TextTail tail(ToolCall call) {
    return tails.computeIfAbsent(call, unused -> new TextTail());
  }

  void started(AgentEvent.ToolStarted event) {
    ToolCall call = event.call();
    StyledLine subject = subject(call, event.effect());
    running.add(new Running(call, event.effect(), subject, tail(call), System.nanoTime()));
  }

  /** The output of the command that is running, if one is. */
  Optional<TextTail> command() {
    return running.stream()
        .filter(one -> one.effect() instanceof Effect.Run)
        .map(Running::tail)
        .findFirst();
  }

  void clear() {
    running.clear();
    tails.clear();
  }

  List<StyledLine> live(int rows) {
    List<StyledLine> lines = new ArrayList<>();
    for (Running one : running) {
      long seconds = Duration.ofNanos(System.nanoTime() - one.begun()).toSeconds();
      String facts = (seconds == 0 ? "" : " · " + ElapsedTime.format(seconds)) + one.tail().size();
      StyledLine head = lead(Summaries.verb(one.call()), TextStyle.ACCENT).plus(one.subject());
      lines.add(
          head.clip(Math.max(8, out.columns() - facts.length())).plus(TextStyle.DIM.of(facts)));
      for (String text : one.tail().last(Math.min(LIVE_TAIL, rows - running.size()))) {
        lines.add(CommandResultView.BAR.plus(TextStyle.DIM.of(text)));
      }
    }
    return lines;
  }

  /**
   * Prints a finished call, and returns its full output for the pager.
   *
   * @param by the subagent that made it, or empty
   * @param byUser whether the user typed the command, and so wants its output
   */
  Supplier<List<StyledLine>> finished(AgentEvent.ToolFinished event, String by, boolean byUser) {
    running.removeIf(one -> one.call().id().equals(event.call().id()) && by.isEmpty());
    TextTail tail = tail(event.call());
    tails.remove(event.call());
    ToolOutput output = event.output();
    StyledLine subject = subject(event.call(), event.effect());
    subject = by.isEmpty() ? subject : subject.plus(TextStyle.DIM.of(" · by " + by));
    if (event.effect() instanceof Effect.Run && output.status() != ToolOutput.Status.NOT_RUN) {
      out.gap();
      printHead(event, subject.plus(CommandResultView.summary(event, tail)));
      out.print(
          byUser
              ? CommandResultView.whole(tail)
              : CommandResultView.excerpt(output, tail, workspace.root(), out.columns()));
      CommandResultView.remarks(output)
          .forEach(remark -> out.say("  " + remark, TextStyle.NOTABLE));
      out.gap();
      return () ->
          StyledLine.split(tail.lines() == 0 ? output.text() : tail.text(), TextStyle.PLAIN);
    } else if (output.status() != ToolOutput.Status.OK) {
      // Only the first sentence: the rest is advice for the model.
      String cause = Summaries.failure(output).split("(?<=\\.) ", 2)[0];
      cause = cause.replaceFirst("^not run: the user declined.*", "not run: you declined");
      printHead(event, subject.plus(TextStyle.BAD.of(" · " + cause)));
    } else if (event.effect() instanceof Effect.Edit edit) {
      LineDiff diff = LineDiff.of(edit);
      DiffView view = DiffView.of(edit, diff);
      out.gap();
      printHead(event, subject.plus(DiffView.extent(edit, diff)));
      if (!edit.equals(asked) && !edit.deletes()) {
        out.print(view.rows(highlighter, out.columns(), DIFF_ROWS));
      }
      EditErrorsView.print(output.text(), out);
      out.gap();
      return () -> view.rows(highlighter, out.columns());
    } else if (event.effect() instanceof Effect.Read && by.isEmpty()) {
      out.gather(Summaries.verb(event.call()), subject.plus(TextStyle.DIM.of(hits(event))));
    } else if (by.isEmpty() && ToolTraits.of(event.call().name()).kind() != ToolTraits.Kind.PLAN) {
      printHead(event, subject);
      if (ToolTraits.of(event.call().name()).kind() == ToolTraits.Kind.EDIT) {
        EditErrorsView.print(output.text(), out);
      }
    }
    return () -> StyledLine.split(output.text(), TextStyle.PLAIN);
  }

  StyledLine subject(ToolCall call, @Nullable Effect effect) {
    return StyledLine.of(Summaries.subject(call, effect, workspace));
  }

  private void printHead(AgentEvent.ToolFinished event, StyledLine words) {
    TextStyle style = event.output().isClean() ? TextStyle.GOOD : TextStyle.BAD;
    out.printFacts(lead(Summaries.verb(event.call()), style), words);
  }

  private static String hits(AgentEvent.ToolFinished event) {
    if (!event.call().name().equals("search_code")) {
      return "";
    }
    List<String> lines = event.output().text().lines().toList();
    long hits = lines.stream().filter(line -> line.matches("\\d+:.*")).count();
    if (hits == 0) {
      return event.output().text().startsWith("No matches") ? " (no hits)" : "";
    }
    boolean more = lines.stream().anyMatch(line -> line.matches("(?i)\\[.*more.*]"));
    return " (" + (more ? "over " : "") + Quantities.count(hits, "hit") + ")";
  }
}
