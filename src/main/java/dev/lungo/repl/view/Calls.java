package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import dev.lungo.workspace.Diff;
import dev.lungo.workspace.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tool calls: live while they run, then a few lines for good, in the words of their result. */
final class Calls {
  private static final int LIVE_TAIL = 5;
  private static final int DIFF_ROWS = 20;

  private final Scrollback out;
  private final Workspace workspace;
  private final Map<ToolCall, Tail> tails = Collections.synchronizedMap(new IdentityHashMap<>());
  private final List<Running> running = new ArrayList<>();

  private record Running(ToolCall call, Effect effect, Line subject, Tail tail, long begun) {}

  Calls(Scrollback out, Workspace workspace) {
    this.out = out;
    this.workspace = workspace;
  }

  static Line lead(String verb, Ink ink) {
    return Scrollback.INDENT.plus(ink.of(verb)).plus(Line.spaces(Math.max(1, 6 - verb.length())));
  }

  /** The output of a call so far. Any thread may ask for it. */
  Tail tail(ToolCall call) {
    return tails.computeIfAbsent(call, unused -> new Tail());
  }

  void started(AgentEvent.ToolStarted event) {
    ToolCall call = event.call();
    Line subject = subject(call, event.effect());
    running.add(new Running(call, event.effect(), subject, tail(call), System.nanoTime()));
  }

  /** The output of the command that is running, if one is. */
  Optional<Tail> command() {
    return running.stream()
        .filter(one -> one.effect() instanceof Effect.Run)
        .map(Running::tail)
        .findFirst();
  }

  void clear() {
    running.clear();
    tails.clear();
  }

  List<Line> live(int rows) {
    List<Line> lines = new ArrayList<>();
    for (Running one : running) {
      long seconds = Duration.ofNanos(System.nanoTime() - one.begun()).toSeconds();
      String facts = (seconds == 0 ? "" : " · " + Timer.words(seconds)) + one.tail().size();
      Line head = lead(Summaries.verb(one.call()), Ink.ACCENT).plus(one.subject());
      lines.add(head.clip(Math.max(8, out.columns() - facts.length())).plus(Ink.DIM.of(facts)));
      for (String text : one.tail().last(Math.min(LIVE_TAIL, rows - running.size()))) {
        lines.add(Results.BAR.plus(Ink.DIM.of(text)));
      }
    }
    return lines;
  }

  /**
   * Prints a finished call, and returns the whole of what there is to see of it.
   *
   * @param by the subagent that made it, or empty
   * @param own whether the user typed the command, and so wants its output
   */
  Supplier<List<Line>> finished(AgentEvent.ToolFinished event, String by, boolean own) {
    running.removeIf(one -> one.call().id().equals(event.call().id()) && by.isEmpty());
    Tail tail = tail(event.call());
    tails.remove(event.call());
    ToolOutput output = event.output();
    Line subject = subject(event.call(), event.effect());
    subject = by.isEmpty() ? subject : subject.plus(Ink.DIM.of(" · by " + by));
    if (event.effect() instanceof Effect.Run && output.status() != ToolOutput.Status.NOT_RUN) {
      printHead(event, subject.plus(Results.verdict(event, tail)));
      out.print(own ? Results.whole(tail) : Results.excerpt(output, tail, out.columns()));
      Results.remarks(output).forEach(remark -> out.say("    " + remark, Ink.NOTABLE));
      return () -> Line.split(tail.lines() == 0 ? output.text() : tail.text(), Ink.PLAIN);
    } else if (output.status() != ToolOutput.Status.OK) {
      String cause =
          Summaries.trouble(output).split("(?<=\\.) ", 2)[0]; // The rest is for the model.
      printHead(event, subject.plus(Ink.BAD.of(" · " + cause)));
    } else if (event.effect() instanceof Effect.Edit edit) {
      Diff diff = Diff.of(edit);
      printHead(event, subject.plus(Diffs.extent(edit, diff)));
      printSome(Diffs.numbered(diff, false, out.columns()));
      return () -> Diffs.numbered(diff, true, out.columns());
    } else if (event.effect() instanceof Effect.Read && by.isEmpty()) {
      out.gather(Summaries.verb(event.call()), subject.plus(Ink.DIM.of(hits(event))));
    } else if (by.isEmpty() && !event.call().name().equals("update_plan")) {
      printHead(event, subject);
    }
    return () -> Line.split(output.text(), Ink.PLAIN);
  }

  Line subject(ToolCall call, @Nullable Effect effect) {
    return Line.of(Summaries.subject(call, effect, workspace));
  }

  private void printHead(AgentEvent.ToolFinished event, Line words) {
    Ink ink = event.output().status() == ToolOutput.Status.OK ? Ink.DIM : Ink.BAD;
    out.print(words.hang(lead(Summaries.verb(event.call()), ink), out.columns()));
  }

  private void printSome(List<Line> diff) {
    out.print(diff.subList(0, Math.min(diff.size(), DIFF_ROWS)));
    if (diff.size() > DIFF_ROWS) {
      out.print(
          Ink.DIM.of(
              "    … " + Summaries.count(diff.size() - DIFF_ROWS, "more line") + " · Ctrl-O"));
    }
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
    return " (" + (more ? "over " : "") + Summaries.count(hits, "hit") + ")";
  }
}
