package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sends each request in the wire format and dialect that the endpoint needs. When the server
 * rejects a request, or cuts a reply off at a low default cap, this changes the dialect and tries
 * again. A change is stored for later runs only after a request with it has succeeded.
 */
public final class AdaptingModel implements Model {
  private static final int MAX_CHANGES = 8;

  /**
   * The reasoning that was sent back is of another account, has expired, or is bound to messages
   * that have changed since, as they do in a compaction.
   */
  private static final String BAD_REPLAY =
      "encrypted.content|content.{0,80}thinking|signature.{0,20}thinking|thinking.{0,60}be modified"
          + "|required .?(reasoning|following).? item";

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
        Omissions.report(wire, request, warn);
        return reply;
      } catch (WireModel.CapTooLow cut) {
        turn.emit(new AgentEvent.Retrying(ErrorMessages.describe(cut), 1, Duration.ZERO));
        wire = modelFor(wire.dialect.with(cut.higher));
        keepChanges |= changes == 0;
        if (keepChanges) {
          current = wire; // A retry after a rate limit must not pay for the same cut again.
        }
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
        keepChanges = isLasting(failure) && (keepChanges || changes == 0);
      }
    }
  }

  /** Whether the failure is about the endpoint, and not about this one request. */
  private static boolean isLasting(RequestFailure failure) {
    return failure.kind == RequestFailure.Kind.REFUSED
        && failure.serverError != null
        && !failure.serverError.matches("expected .?thinking");
  }

  /** The model for the first candidate dialect that changes the bytes of this request. */
  private Optional<WireModel> adapt(WireModel wire, RequestFailure failure, Request request) {
    ServerError error = failure.serverError;
    List<RequestDialect> candidates = List.of();
    if (error != null && failure.kind == RequestFailure.Kind.REFUSED) {
      candidates = candidates(wire, error, request);
    } else if (error != null && countsCap(error, failure, wire)) {
      // Without a cap, the server allows whatever still fits. But its default may be too low, and
      // the Messages format requires one.
      List<RequestDialect> lower =
          wire.cap().lowered(error).map(wire.dialect::with).stream().toList();
      candidates = new ArrayList<>(lower);
      candidates.add(error.exceedsMinuteLimit() ? lower.size() : 0, withoutCap(wire));
    }
    return candidates.stream()
        .map(this::modelFor)
        .filter(other -> !other.sendsSameAs(wire, request))
        .findFirst();
  }

  /** Whether the server counted the output cap against the window or against a rate limit. */
  private boolean countsCap(ServerError error, RequestFailure failure, WireModel wire) {
    return failure.kind == RequestFailure.Kind.OVERFLOW
        ? error.matches("max_\\w*tokens|in the (completion|output)|output tokens")
        : error.exceedsMinuteLimit()
            && wire.cap().tokens() != session.endpoint().tuning().maxTokens();
  }

  private static RequestDialect withoutCap(WireModel wire) {
    JsonNode tokens = Json.object().numberNode(wire.cap().tokens());
    return wire.dialect.refusing(
        Stream.of("max_tokens", "max_completion_tokens", "max_output_tokens")
            .map(field -> RequestDialect.label(field, tokens))
            .toList());
  }

  /** The dialects that might avoid the error, in the order in which to try them. */
  private List<RequestDialect> candidates(WireModel wire, ServerError error, Request request) {
    List<RequestDialect> candidates = new ArrayList<>();
    Endpoint.Tuning tuning = session.endpoint().tuning();
    boolean noSuchPath =
        (error.status() == 404 || error.status() == 405) && !error.matches("model|deployment|item");
    if (noSuchPath && session.endpoint().isClaude()) {
      candidates.add(wire.dialect.with(Quirk.MESSAGES));
    }
    boolean needsChat = noSuchPath;
    for (Map.Entry<String, JsonNode> field : tuning.body().properties()) {
      needsChat |=
          names(error, field.getKey()) && error.matches("extra input|un(known|supported) param");
    }
    // Fall back to Chat Completions, unless the user chose another format.
    if (needsChat && WireFormat.of(tuning.quirks()) == WireFormat.CHAT_COMPLETIONS) {
      candidates.add(wire.dialect.with(Quirk.CHAT_ONLY));
    }
    if (error.matches(BAD_REPLAY)) {
      // All of it goes, since later reasoning is bound to the earlier.
      List<String> replays = new ArrayList<>();
      for (Message message : request.messages()) {
        if (message instanceof Message.Assistant reply) {
          replays.add(RequestDialect.label(reply.replay()));
        }
      }
      candidates.add(wire.dialect.refusing(replays));
    }
    if (error.matches(ReplyCap.FIELD + "|output tokens") && tuning.maxTokens() == 0) {
      wire.cap().statedBy(error).map(wire.dialect::with).ifPresent(candidates::add);
    }
    for (Quirk quirk : Quirk.values()) {
      if (quirk.explains(error.text())) {
        candidates.add(wire.dialect.with(quirk));
      }
    }
    for (Map.Entry<String, JsonNode> field : wire.sentFields(request).properties()) {
      if (names(error, field.getKey())
          || (field.getValue().has("effort") && error.matches("effort"))) {
        candidates.add(
            wire.dialect.refusing(Set.of(RequestDialect.label(field.getKey(), field.getValue()))));
      }
    }
    if (error.matches("image|content.{0,20}type")) {
      candidates.add(withoutImages(wire, request));
    }
    if (wire.dialect.cap().tokens() > 0) { // An error need not name the field that it is about.
      candidates.add(withoutCap(wire));
    }
    return candidates;
  }

  private static boolean names(ServerError error, String field) {
    return error.matches("\\b" + Pattern.quote(field) + "\\b");
  }

  /**
   * Only this request's images are dropped, so that one bad image neither blocks the conversation
   * forever nor hides later images from the model.
   */
  private static RequestDialect withoutImages(WireModel wire, Request request) {
    return wire.dialect.refusing(Omissions.images(request).map(RequestDialect::label).toList());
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
