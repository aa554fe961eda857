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
import dev.lungo.provider.http.LenientJson;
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
 * One attempt at a reply, in one wire format and one dialect. The conversation comes last in the
 * body and each part of it is encoded once, so every request extends the last byte for byte.
 */
abstract class WireModel implements Model {
  private static final byte[] COMMA = {','};
  private static final byte[] END = {']', '}'};

  final EndpointSession line;
  final RequestDialect dialect;
  private final String path;
  private final String origin;

  /** A conversation's last request. It goes when the conversation does. */
  private static final class Encoded {
    volatile @Nullable Encoding last;
  }

  /** {@code opening} is the body up to the conversation, made from {@code head}. */
  private record Encoding(
      WireModel by,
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

  WireModel(EndpointSession line, RequestDialect dialect, String path) {
    this.line = line;
    this.dialect = dialect;
    this.path = path;
    this.origin = line.endpoint() + " " + path;
  }

  /** The optional fields that the settings and the dialect call for. */
  abstract ObjectNode wishes();

  /** Adds the tools and the instructions to a body, and returns the array for the conversation. */
  abstract ArrayNode open(ObjectNode body, Request request);

  /**
   * Adds a message to the conversation.
   *
   * @param replay what this model wants back with a reply of its own; else empty
   */
  abstract void add(ArrayNode conversation, Message message, ObjectNode replay);

  /** Reads the event that begins at the parser's current token. */
  abstract void read(JsonParser event, ReplyAssembler draft) throws IOException, RequestFailure;

  /** The wishes that the server has not refused. */
  final ObjectNode options() {
    ObjectNode options = Json.object();
    for (Map.Entry<String, JsonNode> wish : wishes().properties()) {
      if (!dialect.refuses(wish.getKey(), wish.getValue())) {
        options.set(wish.getKey(), wish.getValue());
      }
    }
    return options;
  }

  @Override
  public final Message.Assistant reply(Request request, Turn turn)
      throws RequestFailure, InterruptedException {
    Encoded kept = turn.transcript().state(Encoded.class, Encoded::new);
    Encoding encoding = encode(request, kept.last);
    kept.last = encoding;
    ReplyAssembler draft = new ReplyAssembler(line, dialect, origin, request, turn);
    Runnable sent =
        () -> {
          request.observer().sent();
          line.window().requestSent();
        };
    try {
      line.http()
          .post(path, encoding.pieces(), sent, turn.cancellation(), body -> read(body, draft));
      turn.cancellation().check();
      return draft.complete();
    } catch (RequestFailure | InterruptedException failure) {
      draft.discard(failure);
      throw failure;
    }
  }

  /** Reads a whole stream into the draft, with one parser. */
  final ReplyAssembler read(InputStream body, ReplyAssembler draft)
      throws IOException, RequestFailure {
    ServerSentEvents events = new ServerSentEvents(body, line.network().silence());
    try (JsonParser in = Json.FACTORY.createParser(events)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          read(in, draft);
        }
      }
    } catch (IOException broken) {
      if (!draft.isFinished()) { // After the finish, only the usage can have been lost.
        throw broken;
      }
    }
    line.streams().set(!events.isPlain());
    draft.ended(events.stray());
    return draft;
  }

  /** Whether both would send the same bytes to the same place. */
  final boolean wordsAlike(WireModel other, Request request) {
    return path.equals(other.path)
        && Arrays.deepEquals(
            encode(request, null).pieces().toArray(),
            other.encode(request, null).pieces().toArray());
  }

  /** Takes from the last encoding what has not changed. */
  private Encoding encode(Request request, @Nullable Encoding last) {
    Encoding base =
        last != null && last.by() == this && opensAlike(last.head(), request)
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
    ObjectNode body = Json.object().put("model", line.endpoint().model()).put("stream", true);
    body.setAll(options());
    body.setAll(line.endpoint().tuning().body());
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

  @SuppressWarnings("ReferenceEquality") // A record's equals is slow to start.
  private static boolean opensAlike(Request one, Request other) {
    boolean alike =
        one.system().equals(other.system()) && one.tools().size() == other.tools().size();
    for (int at = 0; alike && at < one.tools().size(); at++) {
      alike = one.tools().get(at) == other.tools().get(at);
    }
    return alike;
  }

  static String dataUrl(Message.Image image) {
    return "data:" + image.mediaType() + ";base64," + image.base64();
  }
}
