package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Sends each request in the wire format and dialect that the endpoint needs. When the server
 * rejects a request, this reads the error, changes the dialect and tries again. A change is kept,
 * and stored for later runs, only after a request with it has succeeded.
 */
public final class AdaptingModel implements Model {
  private static final int MAX_CHANGES = 8;
  private static final List<String> OUTPUT_LIMIT_FIELDS =
      List.of("max_tokens", "max_completion_tokens", "max_output_tokens");

  /** Optional fields that the user did not ask for, so dropping one needs no warning. */
  private static final List<String> INTERNAL_FIELDS =
      List.of("stream_options", "session_id", "prompt_cache_key", "include");

  private final EndpointSession session;
  private final LearnedQuirks learned;
  private final Consumer<String> warn;
  private volatile WireModel current;

  public AdaptingModel(EndpointSession session, LearnedQuirks learned, Consumer<String> warn) {
    this.session = session;
    this.learned = learned;
    this.warn = warn;
    this.current = modelFor(learned.dialect());
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    WireModel wire = current;
    boolean keepChanges = false;
    for (int changes = 0; ; changes++) {
      try {
        Message.Assistant reply = wire.reply(request, turn);
        if (keepChanges) {
          current = wire;
          learned.remember(wire.dialect);
        }
        warnOfOmissions(wire, request);
        return reply;
      } catch (RequestFailure failure) {
        Optional<WireModel> other =
            changes < MAX_CHANGES ? adapt(wire, failure, request) : Optional.empty();
        if (other.isEmpty() && failure.kind == RequestFailure.Kind.OVERFLOW) {
          session
              .window()
              .overflowed(failure.serverError == null ? 0 : failure.serverError.window());
          throw new ModelException.Overflow(failure.reason);
        }
        wire = other.orElseThrow(() -> failure);
        keepChanges = failure.kind == RequestFailure.Kind.REFUSED && (keepChanges || changes == 0);
      }
    }
  }

  /** The model for the first candidate dialect that changes the bytes of this request. */
  private Optional<WireModel> adapt(WireModel wire, RequestFailure failure, Request request) {
    ServerError error = failure.serverError;
    List<RequestDialect> candidates = List.of();
    if (error != null && failure.kind == RequestFailure.Kind.REFUSED) {
      candidates = candidates(wire, error, request);
    } else if (error != null
        && failure.kind == RequestFailure.Kind.OVERFLOW
        && error.matches("max_\\w*tokens|in the (completion|output)|output tokens")) {
      // The server counted the output limit against the window. Without a limit, it allows
      // whatever still fits.
      JsonNode limit = Json.object().numberNode(session.endpoint().tuning().maxTokens());
      List<String> limits =
          OUTPUT_LIMIT_FIELDS.stream().map(name -> RequestDialect.label(name, limit)).toList();
      return Optional.of(modelFor(wire.dialect.with(Set.of(), limits)))
          .filter(other -> !other.sendsSameAs(wire, request));
    }
    return candidates.stream()
        .map(this::modelFor)
        .filter(other -> !other.sendsSameAs(wire, request))
        .findFirst();
  }

  /** The dialects that might avoid the error, in the order in which to try them. */
  private List<RequestDialect> candidates(WireModel wire, ServerError error, Request request) {
    List<RequestDialect> candidates = new ArrayList<>();
    boolean noSuchPath =
        (error.status() == 404 || error.status() == 405) && !error.matches("model|deployment|item");
    // Fall back to Chat Completions, unless the user chose another format.
    if (noSuchPath
        && WireFormat.of(session.endpoint().tuning().quirks()) == WireFormat.CHAT_COMPLETIONS) {
      candidates.add(wire.dialect.with(Set.of(Quirk.CHAT_ONLY), Set.of()));
    }
    for (Quirk quirk : Quirk.values()) {
      if (quirk.explains(error.text())) {
        candidates.add(wire.dialect.with(Set.of(quirk), Set.of()));
      }
    }
    for (Map.Entry<String, JsonNode> field : wire.sentFields().properties()) {
      if (error.matches("\\b" + Pattern.quote(field.getKey()) + "\\b")) {
        String label = RequestDialect.label(field.getKey(), field.getValue());
        candidates.add(wire.dialect.with(Set.of(), Set.of(label)));
      }
    }
    if (error.matches("image|content.{0,20}type")) {
      // Only this request's images are dropped, so that one bad image neither blocks the
      // conversation forever nor hides later images from the model.
      candidates.add(
          wire.dialect.with(
              Set.of(), images(request).stream().map(RequestDialect::label).toList()));
    }
    if (error.matches("encrypted.content")) {
      // The reasoning was encrypted for another account, or has expired.
      List<String> replays = new ArrayList<>();
      for (Message message : request.messages()) {
        if (message instanceof Message.Assistant reply) {
          replays.add(RequestDialect.label(reply.replay()));
        }
      }
      candidates.add(wire.dialect.with(Set.of(), replays));
    }
    return candidates;
  }

  /** Warns the user about each setting, tool or image that the request had to leave out. */
  private void warnOfOmissions(WireModel wire, Request request) {
    String model = session.endpoint().model();
    if (wire.disablesReasoning()) {
      warn.accept(model + " takes tools here only without reasoning, so reasoning is off.");
    }
    if (wire.dialect.has(Quirk.FEW_TOOLS) && request.tools().size() > ToolEncoding.MAX_TOOLS) {
      warn.accept(
          model + " takes only " + ToolEncoding.MAX_TOOLS + " tools, so the rest are left out.");
    }
    if (wire.dialect.refused().isEmpty() && !wire.dialect.has(Quirk.NO_IMAGES)) {
      return;
    }
    ObjectNode sent = wire.sentFields();
    for (Map.Entry<String, JsonNode> field : wire.requestedFields().properties()) {
      if (!sent.has(field.getKey()) && !INTERNAL_FIELDS.contains(field.getKey())) {
        warn.accept(
            model
                + " refuses "
                + RequestDialect.label(field.getKey(), field.getValue())
                + ", so that is left out.");
      }
    }
    if (images(request).stream().anyMatch(wire.dialect::refuses)) {
      warn.accept(model + " refuses an image, so it is sent a note in its place.");
    }
  }

  private static List<Message.Image> images(Request request) {
    List<Message.Image> images = new ArrayList<>();
    for (Message message : request.messages()) {
      if (message instanceof Message.User user) {
        images.addAll(user.images());
      } else if (message instanceof Message.ToolResult result) {
        images.addAll(result.output().images());
      }
    }
    return images;
  }

  private WireModel modelFor(RequestDialect dialect) {
    return WireFormat.of(dialect.quirks()).model(session, dialect);
  }

  @Override
  public String name() {
    return session.endpoint().model();
  }

  @Override
  public OptionalInt contextWindow() {
    int size = session.window().size();
    return size > 0 ? OptionalInt.of(size) : OptionalInt.empty();
  }
}
