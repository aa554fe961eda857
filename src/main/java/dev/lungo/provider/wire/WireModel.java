package dev.lungo.provider.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerSentEvents;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The base class of the wire formats. An instance sends a request once, in one dialect, and reads
 * the reply. The conversation comes last in the body and each part of it is encoded only once. So
 * each request begins with the bytes of the previous one, which keeps the provider's prompt cache
 * valid.
 */
abstract class WireModel implements Model {
  private static final byte[] COMMA = {','};
  private static final byte[] END = {']', '}'};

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
  abstract ObjectNode requestedFields();

  /** Adds the tools and the instructions to a body, and returns the array for the conversation. */
  abstract ArrayNode open(ObjectNode body, Request request);

  /**
   * Adds a message to the conversation.
   *
   * @param replay the provider's data, such as reasoning, to send back with a reply that this model
   *     wrote; otherwise empty
   */
  abstract void add(ArrayNode conversation, Message message, ObjectNode replay);

  /** Reads the event that begins at the parser's current token. */
  abstract void read(JsonParser event, ReplyAssembler assembler) throws IOException, RequestFailure;

  /** Whether requests switch reasoning off, whatever the user has set. */
  boolean disablesReasoning() {
    return false;
  }

  /** The optional fields that are sent: those that the server has not rejected. */
  final ObjectNode sentFields() {
    ObjectNode sentFields = Json.object();
    for (Map.Entry<String, JsonNode> field : requestedFields().properties()) {
      if (!dialect.refuses(field.getKey(), field.getValue())) {
        sentFields.set(field.getKey(), field.getValue());
      }
    }
    return sentFields;
  }

  @Override
  public final Message.Assistant reply(Request request, Turn turn)
      throws RequestFailure, InterruptedException {
    EncodingCache cache = turn.transcript().state(EncodingCache.class, EncodingCache::new);
    Encoding encoding = encode(request, cache.last);
    cache.last = encoding;
    ReplyAssembler assembler = new ReplyAssembler(session, dialect, origin, request, turn);
    Runnable sent =
        () -> {
          request.observer().sent();
          session.window().requestSent();
        };
    try {
      session
          .http()
          .post(path, encoding.pieces(), sent, turn.cancellation(), body -> read(body, assembler));
      turn.cancellation().check();
      return assembler.complete();
    } catch (RequestFailure | InterruptedException failure) {
      assembler.discard(failure);
      throw failure;
    }
  }

  /** Reads a whole stream into the assembler, with one JSON parser. */
  final ReplyAssembler read(InputStream body, ReplyAssembler assembler)
      throws IOException, RequestFailure {
    ServerSentEvents events = new ServerSentEvents(body, session.network().silence());
    try (JsonParser in = Json.FACTORY.createParser(events)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          read(in, assembler);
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
            : new Encoding(
                this, request.withMessages(List.of()), opening(request), List.of(), List.of());
    List<ConversationRound> rounds = ConversationRound.split(request, dialect);
    List<byte[]> encoded = new ArrayList<>(rounds.size());
    for (int at = 0; at < rounds.size(); at++) {
      boolean same = at < base.rounds().size() && base.rounds().get(at).isSameAs(rounds.get(at));
      encoded.add(same ? base.encoded().get(at) : encode(rounds.get(at)));
    }
    return new Encoding(this, base.head(), base.opening(), rounds, encoded);
  }

  private byte[] opening(Request request) {
    ObjectNode body = Json.object().put("model", session.endpoint().model()).put("stream", true);
    body.setAll(sentFields());
    body.setAll(session.endpoint().tuning().body());
    open(body, request);
    String json = Json.write(body);
    return json.substring(0, json.length() - END.length).getBytes(UTF_8);
  }

  private byte[] encode(ConversationRound round) {
    ArrayNode items = Json.array();
    for (Message message : round.valid(dialect, origin)) {
      Message.Replay replay =
          message instanceof Message.Assistant reply ? reply.replay() : Message.Replay.NONE;
      boolean own = replay.origin().equals(origin) && !dialect.refuses(replay);
      add(items, message, LenientJson.object(own ? replay.json() : ""));
    }
    String json = Json.write(items);

    // Encoding also replaces lone surrogates, which servers refuse.
    return json.substring(1, json.length() - 1).getBytes(UTF_8);
  }

  @SuppressWarnings("ReferenceEquality") // The first call of a record's equals is slow.
  private static boolean hasSameOpening(Request one, Request other) {
    boolean same =
        one.system().equals(other.system()) && one.tools().size() == other.tools().size();
    for (int at = 0; same && at < one.tools().size(); at++) {
      same = one.tools().get(at) == other.tools().get(at);
    }
    return same;
  }

  static String dataUrl(Message.Image image) {
    return "data:" + image.mediaType() + ";base64," + image.base64();
  }
}
