package dev.lungo.safety.guard;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls of one reply with their results, to compare with other steps. */
final class StepFingerprint {
  private static final int MAX_PARSED = 4096;

  private final List<ToolCall> calls;
  private final List<Message.ToolResult> results;
  private final List<Object> normalisedCalls = new ArrayList<>();

  /** Compiled only once a call is repeated. */
  private static final class Patterns {
    /** What differs between two runs that are the same: times, and the names of saved output. */
    static final Pattern INCIDENTAL =
        Pattern.compile(
            "(?<![\\d.])\\d++(?:[.,]\\d++)?+ ?(?:[mµn]?s|sec(?:ond)?s?)\\b"
                + "|\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?|saved:\\d++");

    static final Pattern WAITING = Pattern.compile("(?:\\b|\\\\n)sleep +\\d");
  }

  StepFingerprint(List<ToolCall> calls, List<Message.ToolResult> results) {
    this.calls = calls;
    this.results = results;
    for (ToolCall call : calls) {
      normalisedCalls.add(call.name());
      normalisedCalls.add(normalised(call.arguments()));
    }
  }

  /** Whether the model asked the same and learned nothing new. */
  boolean repeats(StepFingerprint other) {
    boolean same =
        normalisedCalls.equals(other.normalisedCalls) && results.size() == other.results.size();
    for (int at = 0; same && at < results.size(); at++) {
      ToolOutput mine = results.get(at).output();
      ToolOutput theirs = other.results.get(at).output();
      same =
          mine.status() == theirs.status()
              && mine.images().equals(theirs.images())
              && (mine.text().equals(theirs.text())
                  || withoutIncidentals(mine).equals(withoutIncidentals(theirs)));
    }
    return same;
  }

  boolean failed() {
    return results.stream().anyMatch(result -> result.output().status() != ToolOutput.Status.OK);
  }

  /**
   * Whether the step waits for something to happen, and so is expected to look the same each time.
   */
  boolean waits() {
    return results.stream().anyMatch(StepFingerprint::reportsLiveJob)
        || calls.stream()
            .filter(call -> results.stream().anyMatch(result -> ran(call, result)))
            .anyMatch(call -> Patterns.WAITING.matcher(call.arguments()).find());
  }

  Stream<String> tools() {
    return calls.stream().map(ToolCall::name);
  }

  private static boolean reportsLiveJob(Message.ToolResult result) {
    return result.tool().contains("job") && result.text().contains("still running");
  }

  private static boolean ran(ToolCall call, Message.ToolResult result) {
    return result.callId().equals(call.id()) && result.output().exitCode() != null;
  }

  private static String withoutIncidentals(ToolOutput output) {
    return Patterns.INCIDENTAL.matcher(output.text()).replaceAll("");
  }

  /** Parses the arguments, so that spacing and the order of keys make no difference. */
  private static Object normalised(String arguments) {
    try {
      return arguments.length() > MAX_PARSED ? arguments : Json.parseLeniently(arguments);
    } catch (IOException malformed) {
      return arguments;
    }
  }
}
