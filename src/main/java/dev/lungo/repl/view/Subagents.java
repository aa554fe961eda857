package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import dev.lungo.conversation.ToolCall;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A live row for each subagent at work: how many calls it has made, and the latest. */
final class Subagents {
  private final Map<String, Progress> working = new LinkedHashMap<>();

  private record Progress(int calls, Line latest) {}

  void started(String name, ToolCall call, Line subject) {
    Progress before = working.get(name);
    Line latest = Line.of(Summaries.verb(call) + " ").plus(subject);
    working.put(name, new Progress(before == null ? 1 : before.calls() + 1, latest));
  }

  void ended(String name) {
    working.remove(name);
  }

  void clear() {
    working.clear();
  }

  List<Line> live() {
    List<Line> rows = new ArrayList<>();
    working.forEach(
        (name, progress) ->
            rows.add(
                Line.of(
                        "        "
                            + name
                            + " · "
                            + Summaries.count(progress.calls(), "call")
                            + " · ")
                    .plus(progress.latest())
                    .in(Ink.DIM)));
    return rows;
  }
}
