package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.ToolCall;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.Quantities;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shows a live row for each running subagent, with its number of calls and the latest one. */
final class SubagentView {
  private final Map<String, Progress> working = new LinkedHashMap<>();

  private record Progress(int calls, StyledLine latest) {}

  void started(String name, ToolCall call, StyledLine subject) {
    Progress before = working.get(name);
    StyledLine latest = StyledLine.of(Summaries.verb(call) + " ").plus(subject);
    working.put(name, new Progress(before == null ? 1 : before.calls() + 1, latest));
  }

  void ended(String name) {
    working.remove(name);
  }

  void clear() {
    working.clear();
  }

  List<StyledLine> live() {
    List<StyledLine> rows = new ArrayList<>();
    working.forEach(
        (name, progress) ->
            rows.add(
                StyledLine.of(
                        "        "
                            + name
                            + " · "
                            + Quantities.count(progress.calls(), "call")
                            + " · ")
                    .plus(progress.latest())
                    .in(TextStyle.DIM)));
    return rows;
  }
}
