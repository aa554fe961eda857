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
import java.util.List;
import java.util.Map;

/**
 * Builds a reply from the pieces of a stream, for every wire format, and checks that it is
 * complete. It also collects the replay data: the provider's fields that later requests must send
 * back with this reply.
 */
final class ReplyAssembler {
  /** The key in replay data for the fields to send back with the message. */
  static final String FIELDS = "fields";

  /** The key in replay data for the fields to send back with each tool call. */
  static final String CALLS = "calls";

  /** The key in replay data for reasoning that came in think tags. */
  static final String THINK_TAGS = "think";

  private static final int MAX_CHARACTERS = 8 << 20;

  final ReplyProgress progress = new ReplyProgress();

  private final EndpointSession session;
  private final RequestDialect dialect;
  private final String origin;
  private final Request request;
  private final Turn turn;
  private final ThinkTagFilter textFilter;
  private final ToolCallAssembler calls;
  private final ReasoningFields reasoningFields;
  private final ObjectNode replay = Json.object();
  private JsonNode usage = Json.object();
  private String finish = "";
  private String strayText = "";
  private long characters;

  ReplyAssembler(
      EndpointSession session, RequestDialect dialect, String origin, Request request, Turn turn) {
    this.session = session;
    this.dialect = dialect;
    this.origin = origin;
    this.request = request;
    this.turn = turn;
    this.textFilter = new ThinkTagFilter(turn::emit);
    this.calls = new ToolCallAssembler(request);
    this.reasoningFields = new ReasoningFields(turn);
  }

  void text(String piece) throws RequestFailure {
    count(piece.length());
    progress.wrote(piece);
    textFilter.add(piece);
  }

  /**
   * Adds reasoning. {@code field} is the name to send it back under, or empty if it is not sent
   * back as text.
   */
  void reasoning(String field, String piece) throws RequestFailure {
    if (!piece.isEmpty()) {
      count(piece.length());
      textFilter.reasoningHasOwnField();
      progress.wrote(piece);
      reasoningFields.add(field, piece);
    }
  }

  /** Counts a piece of the reply that is not shown, such as a signature, as progress. */
  void hidden(String piece) throws RequestFailure {
    count(piece.length());
    progress.advance(piece);
  }

  void detail(ObjectNode piece) throws RequestFailure {
    count(1);
    textFilter.reasoningHasOwnField();
    reasoningFields.addDetail(piece);
  }

  void call(ToolCallAssembler.Fragment fragment) throws RequestFailure {
    calls.add(fragment);
    progress.wrote(fragment.arguments());
    count(fragment.name().length() + fragment.arguments().length());
  }

  /** A section of the replay data, which is created if it is missing. */
  ObjectNode replay(String section) {
    return replay.withObjectProperty(section);
  }

  /** Keeps the last usage report, wherever it appears in the stream. */
  void usage(JsonNode report) {
    usage = report.isObject() && !report.isEmpty() ? report : usage;
  }

  /** Records the finish reason. A later normal reason does not replace an abnormal one. */
  void finish(String reason) {
    if (!reason.isEmpty() && FinishReason.of(finish) == FinishReason.NORMAL) {
      finish = reason;
    }
  }

  /** What the reply has cost so far. */
  Usage used() {
    return UsageReader.usage(usage, request, progress);
  }

  /** Whether the reply ended at a limit on its length. */
  boolean isCutOff() {
    return FinishReason.of(finish) == FinishReason.LENGTH;
  }

  boolean isFinished() {
    return !finish.isEmpty();
  }

  /** Called at the end of the stream. {@code leftOver} is the text in it that was not JSON. */
  void ended(String leftOver) {
    strayText = leftOver;
    textFilter.end();
  }

  /** The failure for an error that arrived inside the stream. */
  RequestFailure failure(JsonNode error) {
    return new ServerError(session.endpoint(), 0, Map.of(), Json.write(error)).toFailure();
  }

  /** Charges the cost of a reply that failed or was cancelled. */
  void discard(Exception why) {
    // The callers that retry these failures do not know that text was shown, so the retry is
    // announced here.
    if (characters > 0
        && why instanceof RequestFailure failure
        && (failure.kind == Kind.OVERFLOW || failure.kind == Kind.REFUSED)) {
      turn.emit(new AgentEvent.Retrying(failure.reason, 1, Duration.ZERO));
    }
    if (characters > 0 || !usage.isEmpty()) {
      session.onDiscarded().accept(used(), turn);
    }
  }

  /**
   * Returns the finished reply. If the output limit cut it off, its tool calls are marked so that
   * they do not run. If it has no calls, the turn is stopped, so that the partial text is not
   * mistaken for an answer.
   */
  Message.Assistant complete() throws RequestFailure, InterruptedException {
    Usage used = used();
    boolean cut = checkFinish(used);
    String text = cut || calls.size() > 0 ? textFilter.finalText(false) : recoverLeakedCalls();
    session.window().replied(UsageReader.characters(request), used.input(), turn);
    if (cut && calls.size() == 0) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "The reply was cut off at the length limit. Raise --max-tokens, or say \"go on\", here or with --continue."));
    }
    return new Message.Assistant(
        text, calls.all(cut), new Message.Replay(origin, replayJson()), used);
  }

  /** Throws if the reply did not end properly. Returns whether the output limit cut it off. */
  private boolean checkFinish(Usage used) throws RequestFailure {
    String name = session.endpoint().name();
    if (!isFinished() && (characters == 0 || !dialect.has(Quirk.NO_FINISH_REASON))) {
      throw unfinished(name);
    }
    FinishReason end = FinishReason.of(finish);
    int window = session.window().size();
    // Compaction helps only if it is the prompt, not the reply, that fills the window.
    boolean full =
        window > 0 && used.input() > window / 2 && used.input() + used.output() >= window - 16;
    String how = " (" + PlainText.line(finish, 60) + ").";
    if (end == FinishReason.WINDOW || (end == FinishReason.LENGTH && full)) {
      throw new RequestFailure(
          Kind.OVERFLOW, "The context window filled up during the reply" + how, "");
    } else if (end == FinishReason.FILTERED) {
      throw new RequestFailure(
          Kind.PERMANENT,
          "The content filter of " + name + " stopped the reply" + how,
          "Word the task another way, or switch model.");
    } else if (end == FinishReason.BAD_CALL) {
      throw new RequestFailure(Kind.BAD_CALL, "The model wrote a malformed call" + how, "");
    } else if (end == FinishReason.FAILED) {
      throw new RequestFailure(Kind.TRANSIENT, name + " broke off the reply" + how, "");
    }
    return end == FinishReason.LENGTH;
  }

  private RequestFailure unfinished(String name) {
    if (characters == 0 && strayText.startsWith("<")) {
      return new RequestFailure(
          Kind.PERMANENT,
          name + " answered with a web page.",
          "Check the base URL, " + session.endpoint().url() + ": most end in /v1.");
    } else if (!strayText.isEmpty()) {
      return new ServerError(session.endpoint(), 0, Map.of(), strayText).toFailure();
    } else if (characters == 0) {
      Kind kind = dialect.has(Quirk.EMPTY_MEANS_OVERFLOW) ? Kind.OVERFLOW : Kind.TRANSIENT;
      return new RequestFailure(kind, name + " sent an empty reply.", "");
    }
    return new RequestFailure(
        Kind.TRANSIENT,
        "The reply of " + name + " ended before it was finished.",
        "If this server never sends a finish reason, give its profile the quirk no-finish-reason.");
  }

  /**
   * Looks for tool calls written as text, and returns the reply's text without those that it
   * recovers. A call in the reasoning runs only if the reply has no text. The turn is told of a
   * call that cannot run, so that the reply is not taken for an answer.
   */
  private String recoverLeakedCalls() {
    String text = textFilter.text();
    LeakedCalls.Leak leak = LeakedCalls.in(text, request).orElse(null);
    if (leak == null && (text.isBlank() || LeakedCalls.announcesStep(text))) {
      leak =
          LeakedCalls.in(reasoningFields.text() + textFilter.reasoning(), request)
              .map(
                  inReasoning ->
                      new LeakedCalls.Leak(0, text.isBlank() ? inReasoning.calls() : List.of()))
              .orElse(null);
    }
    // A server that could not parse a call may drop it, and still say that there was one.
    boolean dropped = finish.startsWith("tool_") && LeakedCalls.announcesStep(text);
    if (leak == null && !dropped) {
      return textFilter.finalText(true);
    } else if (leak == null || leak.calls().isEmpty()) {
      turn.markLeakedCall();
      return textFilter.finalText(false);
    }
    for (CallSyntax.Call call : leak.calls()) {
      calls.add(
          new ToolCallAssembler.Fragment(
              calls.size(), "", call.name(), Json.write(call.arguments()), null));
    }
    return textFilter.textBefore(leak.start());
  }

  private String replayJson() {
    ObjectNode fields = reasoningFields.fields();
    if (!fields.isEmpty()) {
      replay(FIELDS).setAll(fields);
    }
    ArrayNode extras = calls.extras();
    if (!extras.isEmpty()) {
      replay.set(CALLS, extras);
    }
    if (!textFilter.reasoning().isBlank()) {
      replay.put(THINK_TAGS, textFilter.reasoning());
    }
    return replay.isEmpty() ? "" : Json.write(replay);
  }

  private void count(int more) throws RequestFailure {
    characters += more;
    if (characters > MAX_CHARACTERS || calls.size() > ToolCallAssembler.MAX_CALLS) {
      throw new RequestFailure(
          Kind.PERMANENT, "The reply seems to have no end.", "Set --max-tokens, or switch model.");
    }
  }
}
