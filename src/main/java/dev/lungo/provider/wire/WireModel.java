package dev.lungo.provider.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerSentEvents;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The base class of the wire formats. An instance sends a request once, in one dialect, and reads
 * the reply. The conversation comes last in the body and each part of it is encoded only once. So
 * each request begins with the bytes of the previous one, which keeps the provider's prompt cache
 * valid. The one exception is the cache breakpoints, which move on with each request.
 */
abstract class WireModel {
  private static final byte[] COMMA = {','};
  private static final byte[] END = {']', '}'};

  /** The multiple of the timeout that a server gets if it is known to be alive, or to be slow. */
  private static final int LONG_WAIT = 3;

  /** Without a GPU, a request of this size can take minutes to read. */
  private static final int LONG_PROMPT_BYTES = 16_000;

  final EndpointSession session;
  final RequestDialect dialect;
  private final String path;

  /** Identifies the endpoint, model and format. Replay data is sent back only to its origin. */
  private final String origin;

  /**
   * Caches the encoding of a conversation's last request. The transcript holds it, so both are
   * freed together.
   */
  private static final class EncodingCache {
    volatile @Nullable Encoding last;
  }

  /** Reads the events of one reply. */
  interface EventReader {
    /** Reads the event that begins at the parser's current token. */
    void read(JsonParser event) throws IOException, RequestFailure;
  }

  /** A reply was cut off by a cap that is not the user's, and a higher one may let it finish. */
  static final class CapTooLow extends ModelException {
    private static final long serialVersionUID = 1;

    final transient ReplyCap higher;

    CapTooLow(ReplyCap higher) {
      super(
          "The reply was cut off by the output cap, which is now " + higher.tokens() + " tokens.");
      this.higher = higher;
    }
  }

  /**
   * An encoded request. {@code opening} is the body up to the conversation, and is made from {@code
   * head}.
   */
  private record Encoding(
      WireModel model,
      Request head,
      byte[] opening,
      List<ConversationRound> rounds,
      List<byte[]> encoded) {
    List<byte[]> pieces() {
      List<byte[]> pieces = new ArrayList<>(List.of(opening));
      boolean first = opening[opening.length - 1] == '[';
      for (byte[] round : encoded) {
        if (round.length > 0) {
          if (!first) {
            pieces.add(COMMA);
          }
          pieces.add(round);
          first = false;
        }
      }
      pieces.add(END);
      return pieces;
    }
  }

  WireModel(EndpointSession session, RequestDialect dialect, String path) {
    this.session = session;
    this.dialect = dialect;
    this.path = path;
    this.origin = session.endpoint() + " " + path;
  }

  /**
   * The optional fields that the settings and the dialect ask for, even those that the server has
   * rejected.
   */
  abstract ObjectNode requestedFields(Request request);

  /** Adds the tools and the instructions to a body, and returns the array for the conversation. */
  abstract ArrayNode open(ObjectNode body, Request request);

  /**
   * Adds a message to the conversation.
   *
   * @param replay the provider's data, such as reasoning, to send back with a reply that this model
   *     wrote; otherwise empty
   */
  abstract void add(ArrayNode conversation, Message message, ObjectNode replay);

  abstract EventReader reader(ReplyAssembler assembler);

  Map<String, String> headers(Request request) {
    return dialect.has(Quirk.CACHE_HEADER)
        ? Map.of("x-grok-conv-id", PromptCache.key(request))
        : Map.of();
  }

  /** Whether the server caches a prompt only up to a block that has {@code cache_control}. */
  boolean needsBreakpoints() {
    return false;
  }

  /** The output cap to ask for. */
  ReplyCap cap() {
    int own = session.endpoint().tuning().maxTokens();
    return dialect.cap().tokens() > 0 ? dialect.cap() : new ReplyCap(own, own);
  }

  /** Whether a long silence is normal. A local server is silent while it reads the prompt. */
  boolean isSlow(long requestBytes) {
    Endpoint endpoint = session.endpoint();
    return requestBytes > LONG_PROMPT_BYTES
        && (endpoint.preset().isLocal()
            || (!endpoint.preset().isHosted() && !endpoint.url().isHttps()));
  }

  /** Whether requests switch reasoning off, whatever the user has set. */
  boolean disablesReasoning() {
    return false;
  }

  /** The optional fields that are sent: those that the server has not rejected. */
  final ObjectNode sentFields(Request request) {
    ObjectNode sent = Json.object();
    for (Map.Entry<String, JsonNode> field : requestedFields(request).properties()) {
      if (!dialect.refuses(field.getKey(), field.getValue())) {
        sent.set(field.getKey(), field.getValue());
      }
    }
    return sent;
  }

  /** Sends the request once. */
  final Message.Assistant reply(Request request, Turn turn)
      throws RequestFailure, CapTooLow, InterruptedException {
    session.sampling().load(dialect, turn.cancellation());
    EncodingCache cache = turn.transcript().state(EncodingCache.class, EncodingCache::new);
    Encoding encoding = encode(request, cache.last);
    cache.last = encoding;
    ReplyAssembler assembler = new ReplyAssembler(session, dialect, origin, request, turn);
    Runnable sent =
        () -> {
          request.observer().sent();
          session.window().requestSent();
        };
    List<byte[]> pieces = encoding.pieces();
    Duration longWait = Duration.ofMillis(session.network().silence().toMillis() * LONG_WAIT);
    Duration silence =
        isSlow(HttpConnection.length(pieces)) ? longWait : session.network().silence();
    try {
      session
          .http()
          .post(
              new HttpConnection.Post(path, headers(request), pieces, silence, sent),
              turn.cancellation(),
              body -> read(assembler.progress.watch(body, longWait), assembler));
      turn.cancellation().check();
      if (assembler.isCutOff()) {
        Optional<ReplyCap> higher =
            cap().raised(assembler.used(), session.window().size(), session.endpoint());
        if (higher.isPresent()) {
          throw new CapTooLow(higher.get());
        }
      }
      return assembler.complete();
    } catch (RequestFailure | CapTooLow | InterruptedException failure) {
      assembler.discard(failure);
      throw failure;
    }
  }

  /** Reads a whole stream into the assembler, with one JSON parser. */
  final ReplyAssembler read(InputStream body, ReplyAssembler assembler)
      throws IOException, RequestFailure {
    ServerSentEvents events = new ServerSentEvents(body);
    EventReader reader = reader(assembler);
    try (JsonParser in = Json.FACTORY.createParser(events)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          reader.read(in);
        }
      }
    } catch (IOException broken) {
      if (!assembler.isFinished()) { // After the finish reason, only the usage can be missing.
        throw broken;
      }
    }
    session.lastReplyStreamed().set(!events.isPlain());
    assembler.ended(events.strayText());
    return assembler;
  }

  /** Whether both models would send the same bytes to the same path. */
  final boolean sendsSameAs(WireModel other, Request request) {
    return path.equals(other.path)
        && Arrays.deepEquals(
            encode(request, null).pieces().toArray(),
            other.encode(request, null).pieces().toArray());
  }

  /** Encodes a request, and reuses the parts of the last encoding that have not changed. */
  private Encoding encode(Request request, @Nullable Encoding last) {
    Encoding base =
        last != null && last.model() == this && hasSameOpening(last.head(), request)
            ? last
            : new Encoding(this, request, opening(request), List.of(), List.of());
    List<ConversationRound> rounds = ConversationRound.split(request, dialect);
    List<byte[]> encoded = new ArrayList<>(rounds.size());
    int marked = marksCache(request) ? PromptCache.MARKED_ROUNDS : 0;
    int reusable = Math.min(base.rounds().size(), rounds.size()) - marked;
    for (int at = 0; at < rounds.size(); at++) {
      boolean same = at < reusable && base.rounds().get(at).isSameAs(rounds.get(at));
      encoded.add(
          same ? base.encoded().get(at) : encode(rounds.get(at), at >= rounds.size() - marked));
    }
    return new Encoding(this, request, base.opening(), rounds, encoded);
  }

  private byte[] opening(Request request) {
    ObjectNode body = Json.object().put("model", session.endpoint().model()).put("stream", true);
    body.setAll(sentFields(request));
    body.setAll(session.endpoint().tuning().body());
    open(body, request);
    String json = Json.write(body);
    return json.substring(0, json.length() - END.length).getBytes(UTF_8);
  }

  private byte[] encode(ConversationRound round, boolean marked) {
    ArrayNode items = Json.array();
    for (Message message : round.valid(dialect, origin)) {
      Message.Replay replay =
          message instanceof Message.Assistant reply ? reply.replay() : Message.Replay.NONE;
      boolean own = replay.origin().equals(origin) && !dialect.refuses(replay);
      add(items, message, LenientJson.object(own ? replay.json() : ""));
    }
    if (marked && items.path(items.size() - 1) instanceof ObjectNode last) {
      PromptCache.markEnd(last);
    }
    String json = Json.write(items);

    // Encoding also replaces lone surrogates, which servers refuse.
    return json.substring(1, json.length() - 1).getBytes(UTF_8);
  }

  @SuppressWarnings("ReferenceEquality") // The first call of a record's equals is slow.
  private static boolean hasSameOpening(Request one, Request other) {
    boolean same =
        one.system().equals(other.system())
            && PromptCache.key(one).equals(PromptCache.key(other))
            && one.tools().size() == other.tools().size();
    for (int at = 0; same && at < one.tools().size(); at++) {
      same = one.tools().get(at) == other.tools().get(at);
    }
    return same;
  }

  /**
   * Whether the request gets cache breakpoints. One without tools is a single question, such as a
   * summary, and a write to the cache would only cost more.
   */
  final boolean marksCache(Request request) {
    return needsBreakpoints()
        && !request.tools().isEmpty()
        && !dialect.has(Quirk.NO_CACHE_BREAKPOINTS);
  }

  static ObjectNode text(String text) {
    return Json.object().put("type", "text").put("text", text);
  }

  static String dataUrl(Message.Image image) {
    return "data:" + image.mediaType() + ";base64," + image.base64();
  }
}
