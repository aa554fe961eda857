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
 * Answers a refusal by wording the request another way. A change is kept, and remembered for later
 * runs, only once a request with it has succeeded.
 */
public final class AdaptingModel implements Model {
  private static final int MOST_CHANGES = 8;
  private static final List<String> CAPS =
      List.of("max_tokens", "max_completion_tokens", "max_output_tokens");

  /** Fields whose loss the user need not hear of. */
  private static final List<String> PLUMBING =
      List.of("stream_options", "session_id", "prompt_cache_key", "include");

  private final EndpointSession line;
  private final LearnedQuirks lessons;
  private final Consumer<String> warn;
  private volatile WireModel current;

  public AdaptingModel(EndpointSession line, LearnedQuirks lessons, Consumer<String> warn) {
    this.line = line;
    this.lessons = lessons;
    this.warn = warn;
    this.current = speaking(lessons.dialect());
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    WireModel wire = current;
    boolean lasting = false;
    for (int changes = 0; ; changes++) {
      try {
        Message.Assistant reply = wire.reply(request, turn);
        if (lasting) {
          current = wire;
          lessons.remember(wire.dialect);
        }
        warnOfLosses(wire, request);
        return reply;
      } catch (RequestFailure fault) {
        Optional<WireModel> other =
            changes < MOST_CHANGES ? reworded(wire, fault, request) : Optional.empty();
        if (other.isEmpty() && fault.kind == RequestFailure.Kind.OVERFLOW) {
          line.window().overflowed(fault.complaint == null ? 0 : fault.complaint.window());
          throw new ModelException.Overflow(fault.reason);
        }
        wire = other.orElseThrow(() -> fault);
        lasting = fault.kind == RequestFailure.Kind.REFUSED && (lasting || changes == 0);
      }
    }
  }

  /** The first remedy that makes a difference to this request. */
  private Optional<WireModel> reworded(WireModel wire, RequestFailure fault, Request request) {
    ServerError complaint = fault.complaint;
    List<RequestDialect> remedies = List.of();
    if (complaint != null && fault.kind == RequestFailure.Kind.REFUSED) {
      remedies = remedies(wire, complaint, request);
    } else if (complaint != null
        && fault.kind == RequestFailure.Kind.OVERFLOW
        && complaint.says("max_\\w*tokens|in the (completion|output)|output tokens")) {
      // The cap on the reply was counted in. Without one, the server allows what still fits.
      JsonNode cap = Json.object().numberNode(line.endpoint().tuning().maxTokens());
      List<String> caps = CAPS.stream().map(name -> RequestDialect.label(name, cap)).toList();
      return Optional.of(speaking(wire.dialect.with(Set.of(), caps)))
          .filter(other -> !other.wordsAlike(wire, request));
    }
    return remedies.stream()
        .map(this::speaking)
        .filter(other -> !other.wordsAlike(wire, request))
        .findFirst();
  }

  private List<RequestDialect> remedies(WireModel wire, ServerError complaint, Request request) {
    List<RequestDialect> remedies = new ArrayList<>();
    boolean noSuchPath =
        (complaint.status() == 404 || complaint.status() == 405)
            && !complaint.says("model|deployment|item");
    if (noSuchPath && !line.endpoint().tuning().quirks().contains(Quirk.RESPONSES)) {
      remedies.add(wire.dialect.with(Set.of(Quirk.CHAT_ONLY), Set.of()));
    }
    for (Quirk quirk : Quirk.values()) {
      if (quirk.explains(complaint.words())) {
        remedies.add(wire.dialect.with(Set.of(quirk), Set.of()));
      }
    }
    for (Map.Entry<String, JsonNode> field : wire.options().properties()) {
      if (complaint.says("\\b" + Pattern.quote(field.getKey()) + "\\b")) {
        String label = RequestDialect.label(field.getKey(), field.getValue());
        remedies.add(wire.dialect.with(Set.of(), Set.of(label)));
      }
    }
    if (complaint.says("image|content.{0,20}type")) {
      // One bad picture must not block the conversation for good, nor blind the model to others.
      remedies.add(
          wire.dialect.with(
              Set.of(), images(request).stream().map(RequestDialect::label).toList()));
    }
    if (complaint.says("encrypted.content")) { // Sealed for another account, or too long ago.
      List<String> replays = new ArrayList<>();
      for (Message message : request.messages()) {
        if (message instanceof Message.Assistant reply) {
          replays.add(RequestDialect.label(reply.replay()));
        }
      }
      remedies.add(wire.dialect.with(Set.of(), replays));
    }
    return remedies;
  }

  /** Says which of the user's wishes a request went without. */
  private void warnOfLosses(WireModel wire, Request request) {
    String model = line.endpoint().model();
    if (wire.dialect.has(Quirk.EFFORT_NONE) && !wire.dialect.usesResponses()) {
      warn.accept(model + " takes tools here only without reasoning, so reasoning is off.");
    }
    if (wire.dialect.has(Quirk.FEW_TOOLS) && request.tools().size() > ToolEncoding.FEW) {
      warn.accept(model + " takes only " + ToolEncoding.FEW + " tools, so the rest are left out.");
    }
    if (wire.dialect.refused().isEmpty() && !wire.dialect.has(Quirk.NO_IMAGES)) {
      return;
    }
    ObjectNode sent = wire.options();
    for (Map.Entry<String, JsonNode> field : wire.wishes().properties()) {
      if (!sent.has(field.getKey()) && !PLUMBING.contains(field.getKey())) {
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

  private WireModel speaking(RequestDialect dialect) {
    return dialect.usesResponses()
        ? new ResponsesModel(line, dialect)
        : new ChatModel(line, dialect);
  }

  @Override
  public String name() {
    return line.endpoint().model();
  }

  @Override
  public OptionalInt contextWindow() {
    int size = line.window().size();
    return size > 0 ? OptionalInt.of(size) : OptionalInt.empty();
  }
}
