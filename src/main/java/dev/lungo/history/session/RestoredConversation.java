package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Rebuilds the conversation as the model saw it after some record. It holds nothing from before the
 * latest compaction. Each call in it has exactly one result, even if records were lost.
 */
final class RestoredConversation {
  private static final ToolOutput INTERRUPTED =
      new ToolOutput(
          ToolOutput.Status.INTERRUPTED,
          "Interrupted: lungo ended before it had a result. It may have run, wholly or in part.");

  private final List<Message> messages = new ArrayList<>();
  private final List<ToolCall> unanswered = new ArrayList<>();
  private String lastId = "";
  private String model = "";
  private Usage usage = Usage.NONE;
  private int damaged;

  /** Reads up to the first record that {@code stop} accepts, or else to the end. */
  static RestoredConversation of(RecordReader records, Predicate<JsonNode> stop)
      throws IOException {
    RestoredConversation restored = new RestoredConversation();
    for (JsonNode next = records.next(); next != null && !stop.test(next); next = records.next()) {
      restored.apply(next);
    }
    restored.answerOpenCalls();
    restored.damaged = records.damaged();
    return restored;
  }

  List<Message> messages() {
    return messages;
  }

  /** All that the session has spent, since it was forked if it was. */
  Usage usage() {
    return usage;
  }

  String lastId() {
    return lastId;
  }

  /** The model that gave the last reply; empty if none did. */
  String model() {
    return model;
  }

  int damaged() {
    return damaged;
  }

  private void apply(JsonNode record) {
    lastId = record.path("id").asText();
    model = record.path("model").asText(model);
    usage = usage.plus(MessageCodec.usage(MessageCodec.unwrap(record)));
    switch (MessageCodec.type(record)) {
      case "fork" -> usage = Usage.NONE;
      case "session" -> {
        if (record.path("version").asInt() > MessageCodec.VERSION) {
          throw new UsageException("A newer lungo wrote this session. Upgrade lungo to open it.");
        }
      }
      case "compaction", "rewind", "snapshot" -> {
        messages.clear();
        unanswered.clear();
        record
            .path("messages")
            .forEach(message -> MessageCodec.decode(message).ifPresent(this::add));
      }
      default -> MessageCodec.decode(record).ifPresent(this::add);
    }
  }

  private void add(Message message) {
    if (message instanceof Message.ToolResult result) {
      int at = 0;
      while (at < unanswered.size() && !unanswered.get(at).id().equals(result.callId())) {
        at++;
      }
      if (at < unanswered.size()) {
        unanswered.remove(at);
        messages.add(result);
      } else {
        String text = "Result of a " + result.tool() + " call whose record is lost:\n";
        add(Message.User.note(text + result.text()));
      }
    } else {
      answerOpenCalls();
      messages.add(message);
      if (message instanceof Message.Assistant reply) {
        unanswered.addAll(reply.calls());
      }
    }
  }

  private void answerOpenCalls() {
    unanswered.forEach(
        call -> messages.add(new Message.ToolResult(call.id(), call.name(), INTERRUPTED)));
    unanswered.clear();
  }
}
