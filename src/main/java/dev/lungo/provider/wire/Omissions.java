package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.model.Request;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.endpoint.ReasoningSwitch;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Warns the user about each setting, tool or image that a request had to leave out. */
final class Omissions {
  /** The optional fields that carry the user's level of reasoning. */
  private static final String REASONING_FIELDS =
      "reasoning.*|(enable_)?thinking|output_config|chat_template_kwargs";

  private Omissions() {}

  static void report(WireModel wire, Request request, Consumer<String> warn) {
    Endpoint endpoint = wire.session.endpoint();
    String model = endpoint.model();
    String level = endpoint.tuning().reasoning();
    if (wire.disablesReasoning()) {
      warn.accept(model + " takes tools here only without reasoning, so reasoning is off.");
    } else if (endpoint.preset().reasoning(model) == ReasoningSwitch.THINKING
        && !level.isEmpty()
        && !level.equals("none")) {
      warn.accept(model + " has no levels of reasoning, so reasoning is simply on.");
    } else if (!endpoint.reasoning().equals(level)) {
      warn.accept(
          "%s has no reasoning level %s, so it gets %s."
              .formatted(model, level, endpoint.reasoning()));
    }
    if (wire.dialect.has(Quirk.MESSAGES)
        && wire.dialect.has(Quirk.CHAT_ONLY)
        && endpoint.url().isIn("anthropic.com")) {
      warn.accept(
          "Anthropic caches nothing through Chat Completions, so this costs several times more. Take chat-only and OpenAI's body fields out of your profile.");
    }
    if (wire.dialect.has(Quirk.NO_CACHE_BREAKPOINTS)
        && endpoint.isClaude()
        && !endpoint.tuning().quirks().contains(Quirk.NO_CACHE_BREAKPOINTS)) {
      warn.accept(
          endpoint.name()
              + " refuses cache_control, so "
              + model
              + " may cost several times more.");
    }
    if (wire.dialect.has(Quirk.FEW_TOOLS) && request.tools().size() > ToolEncoding.MAX_TOOLS) {
      warn.accept(
          model + " takes only " + ToolEncoding.MAX_TOOLS + " tools, so the rest are left out.");
    }
    if (wire.dialect.refused().isEmpty() && !wire.dialect.has(Quirk.NO_IMAGES)) {
      return;
    }
    ObjectNode sent = wire.sentFields(request);
    for (Map.Entry<String, JsonNode> field : wire.requestedFields(request).properties()) {
      if (!sent.has(field.getKey()) && isUsersOwn(field.getKey(), endpoint.tuning())) {
        warn.accept(
            model
                + " refuses "
                + RequestDialect.label(field.getKey(), field.getValue())
                + ", so that is left out.");
      }
    }
    if (images(request).anyMatch(wire.dialect::refuses)) {
      warn.accept(model + " refuses an image, so it is sent a note in its place.");
    }
  }

  /** Whether an optional field carries a setting. Dropping any other needs no warning. */
  private static boolean isUsersOwn(String field, Endpoint.Tuning tuning) {
    return (field.equals("temperature") && tuning.temperature() != null)
        || (field.matches(ReplyCap.FIELD) && tuning.maxTokens() > 0)
        || (field.matches(REASONING_FIELDS) && !tuning.reasoning().isEmpty());
  }

  static Stream<Message.Image> images(Request request) {
    return request.messages().stream().flatMap(message -> message.images().stream());
  }
}
