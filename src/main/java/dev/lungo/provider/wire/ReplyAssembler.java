package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.RequestFailure.Kind;
import dev.lungo.provider.http.ServerError;
import java.time.Duration;
import java.util.Map;

/** A reply while it streams, in either wire format, and the judge of whether it came whole. */
final class ReplyAssembler {
  /** In a replay: fields to put back on the message. */
  static final String FIELDS = "fields";

  /** In a replay: fields to put back on each call. */
  static final String CALLS = "calls";

  /** In a replay: reasoning that came in think tags. */
  static final String TAGGED = "think";

  private static final int MOST_CHARACTERS = 8 << 20;

  private final EndpointSession line;
  private final RequestDialect dialect;
  private final String origin;
  private final Request request;
  private final Turn turn;
  private final ThinkTagFilter prose;
  private final ToolCallAssembler calls;
  private final ReasoningFields thoughts;
  private final ObjectNode replay = Json.object();
  private JsonNode usage = Json.object();
  private String finish = "";
  private String stray = "";
  private long characters;

  ReplyAssembler(
      EndpointSession line, RequestDialect dialect, String origin, Request request, Turn turn) {
    this.line = line;
    this.dialect = dialect;
    this.origin = origin;
    this.request = request;
    this.turn = turn;
    this.prose = new ThinkTagFilter(turn::emit);
    this.calls = new ToolCallAssembler(request);
    this.thoughts = new ReasoningFields(turn);
  }

  void text(String piece) throws RequestFailure {
    count(piece.length());
    prose.add(piece);
  }

  /** {@code field} is the name to send it back under; empty if it does not go back as text. */
  void reasoning(String field, String piece) throws RequestFailure {
    if (!piece.isEmpty()) {
      count(piece.length());
      prose.reasoningComesApart();
      thoughts.add(field, piece);
    }
  }

  void detail(ObjectNode piece) throws RequestFailure {
    count(1);
    prose.reasoningComesApart();
    thoughts.addDetail(piece);
  }

  void call(ToolCallAssembler.Fragment fragment) throws RequestFailure {
    calls.add(fragment);
    count(fragment.name().length() + fragment.arguments().length());
  }

  /** A section of what will go back with the reply. */
  ObjectNode replay(String section) {
    return replay.withObjectProperty(section);
  }

  /** The last report counts, wherever it stands. */
  void usage(JsonNode report) {
    usage = report.isObject() && !report.isEmpty() ? report : usage;
  }

  /** A later "stop" does not make up for a reason that was worse. */
  void finish(String reason) {
    if (!reason.isEmpty() && FinishReason.of(finish) == FinishReason.WHOLE) {
      finish = reason;
    }
  }

  boolean isFinished() {
    return !finish.isEmpty();
  }

  /** The stream is over. {@code leftOver} is what in it was not JSON. */
  void ended(String leftOver) {
    stray = leftOver;
    prose.end();
  }

  /** The fault for an error inside the stream. */
  RequestFailure failure(JsonNode error) {
    return new ServerError(line.endpoint(), 0, Map.of(), Json.write(error)).fault();
  }

  /** Charges what a reply that is not used has cost. */
  void discard(Exception why) {
    // These are asked again from further out, where nobody knows that text has been shown.
    if (characters > 0
        && why instanceof RequestFailure fault
        && (fault.kind == Kind.OVERFLOW || fault.kind == Kind.REFUSED)) {
      turn.emit(new AgentEvent.Retrying(fault.reason, 1, Duration.ZERO));
    }
    if (characters > 0 || !usage.isEmpty()) {
      line.waste().accept(UsageReader.usage(usage, request, characters), turn);
    }
  }

  /**
   * The reply. One that the length limit cut has only calls that cannot run; if it has none, it
   * stops the turn, so that it does not pass for an answer.
   */
  Message.Assistant complete() throws RequestFailure, InterruptedException {
    Usage used = UsageReader.usage(usage, request, characters);
    boolean cut = checkFinish(used);
    boolean recovered = !cut && calls.size() == 0 && recover();
    String text = prose.settle(recovered, calls.size() == 0 && !cut);
    line.window().replied(UsageReader.characters(request), used.input(), turn);
    if (cut && calls.size() == 0) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "The reply was cut off at the length limit. Say \"go on\", or raise --max-tokens."));
    }
    return new Message.Assistant(
        text, calls.all(cut), new Message.Replay(origin, replayJson()), used);
  }

  /** Returns whether the length limit cut the reply. */
  private boolean checkFinish(Usage used) throws RequestFailure {
    String name = line.endpoint().name();
    if (!isFinished() && (characters == 0 || !dialect.has(Quirk.NO_FINISH_REASON))) {
      throw unfinished(name);
    }
    FinishReason end = FinishReason.of(finish);
    int window = line.window().size();
    // Compaction helps only if it is the prompt, not the reply, that fills the window.
    boolean full =
        window > 0 && used.input() > window / 2 && used.input() + used.output() >= window - 16;
    String how = " (" + PlainText.line(finish, 60) + ").";
    if (end == FinishReason.WINDOW || (end == FinishReason.LENGTH && full)) {
      throw new RequestFailure(
          Kind.OVERFLOW, "The context window filled up during the reply" + how, "");
    } else if (end == FinishReason.FILTERED) {
      throw new RequestFailure(
          Kind.FINAL,
          "The content filter of " + name + " stopped the reply" + how,
          "Word the task another way, or switch model.");
    } else if (end == FinishReason.BAD_CALL) {
      throw new RequestFailure(Kind.BAD_CALL, "The model wrote a malformed call" + how, "");
    } else if (end == FinishReason.FAILED) {
      throw new RequestFailure(Kind.PASSING, name + " broke off the reply" + how, "");
    }
    return end == FinishReason.LENGTH;
  }

  private RequestFailure unfinished(String name) {
    if (characters == 0 && stray.startsWith("<")) {
      return new RequestFailure(
          Kind.FINAL,
          name + " answered with a web page.",
          "Check the base URL, " + line.endpoint().url() + ": most end in /v1.");
    } else if (!stray.isEmpty()) {
      return new ServerError(line.endpoint(), 0, Map.of(), stray).fault();
    } else if (characters == 0) {
      Kind kind = dialect.has(Quirk.EMPTY_MEANS_OVERFLOW) ? Kind.OVERFLOW : Kind.PASSING;
      return new RequestFailure(kind, name + " sent an empty reply.", "");
    }
    return new RequestFailure(
        Kind.PASSING,
        "The reply of " + name + " ended before it was finished.",
        "If this server never sends a finish reason, give its profile the quirk no-finish-reason.");
  }

  /** Looks for calls at the end of the text or, if there is no text, of the reasoning. */
  private boolean recover() {
    String suspect = prose.suspect();
    if (prose.isBlank()) {
      ThinkTagFilter reasoning = new ThinkTagFilter(event -> {});
      reasoning.add(thoughts.text() + prose.thought());
      reasoning.end();
      suspect = reasoning.suspect();
    }
    LeakedCalls.in(suspect, request).forEach(calls::add);
    return calls.size() > 0;
  }

  private String replayJson() {
    ObjectNode fields = thoughts.fields();
    if (!fields.isEmpty()) {
      replay(FIELDS).setAll(fields);
    }
    ArrayNode extras = calls.extras();
    if (!extras.isEmpty()) {
      replay.set(CALLS, extras);
    }
    if (!prose.thought().isBlank()) {
      replay.put(TAGGED, prose.thought());
    }
    return replay.isEmpty() ? "" : Json.write(replay);
  }

  private void count(int more) throws RequestFailure {
    characters += more;
    if (characters > MOST_CHARACTERS || calls.size() > ToolCallAssembler.MOST) {
      throw new RequestFailure(
          Kind.FINAL, "The reply seems to have no end.", "Set --max-tokens, or switch model.");
    }
  }
}
