package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Quirk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One reply and the messages that follow it, up to the next reply. The first round has no reply.
 * Each round is made valid on its own, so that adding messages never changes the encoding of an
 * earlier round.
 */
final class ConversationRound {
  private static final String NO_IMAGE = "[An image is left out: this model cannot take it.]";

  private final List<Message> messages = new ArrayList<>();

  static List<ConversationRound> split(Request request, RequestDialect dialect) {
    ConversationRound round = new ConversationRound();
    List<ConversationRound> rounds = new ArrayList<>(List.of(round));
    if (dialect.has(Quirk.NO_SYSTEM_ROLE) && !request.system().isEmpty()) {
      round.messages.add(Message.User.note(request.system()));
    }
    for (Message message : request.messages()) {
      if (message instanceof Message.Assistant reply) {
        if (reply.text().isBlank() && reply.calls().isEmpty()) {
          continue; // Servers refuse an empty turn.
        }
        round = new ConversationRound();
        rounds.add(round);
      }
      round.messages.add(message);
    }
    return rounds;
  }

  /** Whether both rounds hold the same message instances. */
  @SuppressWarnings("ReferenceEquality")
  boolean isSameAs(ConversationRound other) {
    boolean same = messages.size() == other.messages.size();
    for (int at = 0; same && at < messages.size(); at++) {
      same = messages.get(at) == other.messages.get(at);
    }
    return same;
  }

  /**
   * The round in the order that servers require: the reply, one result for each tool call, then the
   * user's messages. Images in results are moved to user messages.
   */
  List<Message> valid(RequestDialect dialect, String origin) {
    List<Message> valid = new ArrayList<>();
    List<Message.User> userMessages = new ArrayList<>();
    if (!messages.isEmpty() && messages.get(0) instanceof Message.Assistant reply) {
      boolean own = reply.replay().origin().equals(origin);
      List<ToolCall> calls = new ArrayList<>();
      List<Message> unused = new ArrayList<>(messages);
      for (ToolCall call : reply.calls()) {
        String id = validId(call.id(), own, dialect, calls);
        calls.add(
            new ToolCall(id, ToolEncoding.name(call.name()), validArguments(call.arguments())));
        ToolOutput output = takeResult(unused, call);
        String text =
            withImageNote(
                output.text().isBlank() ? "(no output)" : output.text(), output.images(), dialect);
        valid.add(new Message.ToolResult(id, call.name(), new ToolOutput(output.status(), text)));
        List<Message.Image> images = visible(output.images(), dialect);
        if (!images.isEmpty()) {
          userMessages.add(
              new Message.User("From " + call.name() + " (" + id + "):", images, false));
        }
      }
      valid.add(0, new Message.Assistant(reply.text(), calls, reply.replay(), reply.usage()));
    }
    for (Message message : messages) {
      if (message instanceof Message.User user) {
        String text =
            withImageNote(
                user.text().isBlank() ? "(no text)" : user.text(), user.images(), dialect);
        userMessages.add(new Message.User(text, visible(user.images(), dialect), user.typed()));
      }
    }
    if (dialect.has(Quirk.ALTERNATING_ROLES) && valid.size() > 1 && !userMessages.isEmpty()) {
      valid.add(new Message.Assistant("I have the results.", List.of()));
    }
    boolean merge = dialect.has(Quirk.ALTERNATING_ROLES) || dialect.has(Quirk.NO_SYSTEM_ROLE);
    valid.addAll(merge && userMessages.size() > 1 ? List.of(merged(userMessages)) : userMessages);
    return valid;
  }

  private static ToolOutput takeResult(List<Message> unused, ToolCall call) {
    for (int at = 0; at < unused.size(); at++) {
      if (unused.get(at) instanceof Message.ToolResult result
          && result.callId().equals(call.id())) {
        unused.remove(at);
        return result.output();
      }
    }
    return ToolOutput.notRun("The call was interrupted, and has no result.");
  }

  /**
   * A server's own call ids are sent back unchanged. Ids from another server must meet the
   * strictest rules, or they are replaced.
   */
  private static String validId(
      String id, boolean own, RequestDialect dialect, List<ToolCall> earlier) {
    boolean fits =
        dialect.has(Quirk.SHORT_IDS)
            ? id.matches("[A-Za-z0-9]{9}")
            : own || ToolEncoding.isPlain(id, 40);
    for (ToolCall other : earlier) {
      fits &= !other.id().equals(id);
    }
    return fits ? id : ToolEncoding.digest(id + "/" + earlier.size());
  }

  /** Malformed arguments in the history would fail every later request. */
  private static String validArguments(String arguments) {
    try {
      return Json.parse(arguments) instanceof ObjectNode ? arguments : "{}";
    } catch (IOException malformed) {
      return Json.write(LenientJson.object(arguments));
    }
  }

  private static List<Message.Image> visible(List<Message.Image> images, RequestDialect dialect) {
    return images.isEmpty()
        ? images
        : images.stream().filter(image -> !dialect.refuses(image)).toList();
  }

  private static String withImageNote(
      String text, List<Message.Image> images, RequestDialect dialect) {
    return visible(images, dialect).size() < images.size() ? text + "\n" + NO_IMAGE : text;
  }

  private static Message.User merged(List<Message.User> userMessages) {
    return new Message.User(
        String.join("\n\n", userMessages.stream().map(Message.User::text).toList()),
        userMessages.stream().flatMap(user -> user.images().stream()).toList(),
        false);
  }
}
