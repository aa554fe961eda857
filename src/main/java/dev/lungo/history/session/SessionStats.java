package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Usage;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reports what sessions cost and how their tool calls ended, including subagents and summaries. */
public final class SessionStats {
  private final Map<String, Tally> tools = new TreeMap<>();
  private Usage usage = Usage.NONE;
  private long turns;
  private long steps;
  private long millis;
  private long compactions;
  private long changes;
  private String lastChangingCall = "";

  private record Tally(long calls, long failed, long notRun) {
    Tally plus(Tally other) {
      return new Tally(calls + other.calls, failed + other.failed, notRun + other.notRun);
    }
  }

  private SessionStats() {}

  /** A report on these sessions together. */
  public static String of(List<SavedSession> sessions) throws IOException {
    SessionStats total = new SessionStats();
    for (SavedSession saved : sessions) {
      try (RecordReader records = new RecordReader(saved.file())) {
        boolean copied = false; // What a fork copied is counted with the original.
        for (JsonNode record = records.next(); record != null; record = records.next()) {
          if (MessageCodec.type(record).equals("session")) {
            copied = !record.path("family").asText(saved.id()).equals(saved.id());
          } else if (copied) {
            copied = !record.path("into").asText().equals(saved.id());
          } else {
            total.count(MessageCodec.unwrap(record));
          }
        }
      }
    }
    return total.report(sessions.size());
  }

  private void count(JsonNode record) {
    usage = usage.plus(MessageCodec.usage(record));
    switch (MessageCodec.type(record)) {
      case "assistant" -> steps++;
      case "compaction" -> compactions++;
      case "turn" -> {
        turns++;
        millis += record.path("ms").asLong();
      }
      case "change" -> {
        changes += record.path("call").asText().equals(lastChangingCall) ? 0 : 1;
        lastChangingCall = record.path("call").asText();
      }
      case "result" -> {
        String status = record.path("status").asText();
        Tally one = new Tally(1, status.equals("failed") ? 1 : 0, status.equals("not_run") ? 1 : 0);
        tools.merge(PlainText.line(record.path("tool").asText(), 64), one, Tally::plus);
        lastChangingCall = "";
      }
      default -> {}
    }
  }

  private String report(int sessions) {
    long calls = tools.values().stream().mapToLong(Tally::calls).sum();
    Formatter out = new Formatter(Locale.ROOT);
    out.format("sessions     %,d\nturns        %,d, in %,d s\n", sessions, turns, millis / 1000);
    out.format("steps        %,d\ncompactions  %,d\n", steps, compactions);
    out.format("tokens       %,d in, %,d out\n", usage.input(), usage.output());
    out.format("cache hits   %d%% of input\n", percent(usage.cached(), usage.input()));
    Double cost = usage.cost();
    out.format(
        "cost         %s\n",
        cost == null ? "not known" : String.format(Locale.ROOT, "$%.4f", cost));
    out.format(
        "calls        %,d, of which %d%% changed something (commands aside)\n",
        calls, percent(changes, calls));
    if (calls > 0) {
      String row = "%-24s %7s %7s %8s\n";
      out.format("\n").format(row, "tool", "calls", "failed", "not run");
      tools.forEach((tool, its) -> out.format(row, tool, its.calls(), its.failed(), its.notRun()));
    }
    return out.toString();
  }

  private static long percent(long part, long whole) {
    return whole == 0 ? 0 : Math.round(100.0 * part / whole);
  }
}
