package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Anthropic's Messages format. Nothing is cached unless the request marks it, and thinking must go
 * back with its signature. {@link MessagesStream} reads the reply.
 */
final class MessagesModel extends WireModel {
  /** The format requires a cap. Every current Claude model allows this one. */
  private static final ReplyCap USUAL_CAP = new ReplyCap(64_000, 0);

  private static final int SMALLEST_BUDGET = 1024;

  private static final ReplyItems BLOCKS =
      new ReplyItems(
          "text",
          "tool_use",
          MessagesModel::text,
          (call, block) ->
              block
                  .put("id", call.id())
                  .put("name", call.name())
                  .set("input", LenientJson.object(call.arguments())));

  MessagesModel(EndpointSession session, RequestDialect dialect) {
    super(session, dialect, "messages");
  }

  @Override
  ReplyCap cap() {
    return super.cap().tokens() > 0 ? super.cap() : USUAL_CAP;
  }

  @Override
  Map<String, String> headers(Request request) {
    Map<String, String> headers = new HashMap<>(Map.of("anthropic-version", "2023-06-01"));
    if (!session.endpoint().key().value().isEmpty()) {
      headers.put("x-api-key", session.endpoint().key().value());
    }
    if (dialect.has(Quirk.THINKING_BUDGET) && !session.endpoint().reasoning().matches("|none")) {
      // Without this, an older model thinks only after a prompt and never after a tool's result.
      headers.put("anthropic-beta", "interleaved-thinking-2025-05-14");
    }
    return headers;
  }

  @Override
  ObjectNode requestedFields(Request request) {
    Endpoint.Tuning tuning = session.endpoint().tuning();
    String level = session.endpoint().reasoning();
    ObjectNode fields = Json.object();
    if (tuning.temperature() != null) {
      fields.put("temperature", tuning.temperature());
    }
    // Claude takes no temperature while it thinks, so a temperature ends thinking by default.
    boolean byDefault = session.endpoint().isClaude() && tuning.temperature() == null;
    if (level.equals("none")) {
      fields.putObject("thinking").put("type", "disabled");
    } else if (dialect.has(Quirk.THINKING_BUDGET)) {
      if (!level.isEmpty()) {
        fields.putObject("thinking").put("type", "enabled").put("budget_tokens", budget(level));
      }
    } else if (!level.isEmpty() || byDefault) {
      fields.putObject("thinking").put("type", "adaptive").put("display", "summarized");
      if (!level.isEmpty()) {
        fields.putObject("output_config").put("effort", level.replace("minimal", "low"));
      }
    }
    return fields;
  }

  /** The tokens that an older model may think for. They count against the cap. */
  private int budget(String level) {
    int wanted =
        switch (level) {
          case "minimal" -> SMALLEST_BUDGET;
          case "low" -> 4096;
          case "medium" -> 8192;
          case "high" -> 16_384;
          default -> 32_000;
        };
    return Math.max(SMALLEST_BUDGET, Math.min(wanted, cap().tokens() / 2));
  }

  @Override
  ArrayNode open(ObjectNode body, Request request) {
    body.putIfAbsent("max_tokens", body.numberNode(cap().tokens()));
    for (ObjectNode tool : ToolEncoding.functions(request.tools(), dialect)) {
      tool.set("input_schema", withoutUnions((ObjectNode) tool.remove("parameters")));
      if (session.endpoint().isClaude() && !dialect.has(Quirk.NO_EAGER_INPUT)) {
        tool.put("eager_input_streaming", true); // Or the server is silent while a file is written.
      }
      body.withArrayProperty("tools").add(tool);
    }
    if (!request.system().isBlank() && !dialect.has(Quirk.NO_SYSTEM_ROLE)) {
      ObjectNode system = text(request.system());
      body.putArray("system").add(marksCache(request) ? PromptCache.mark(system) : system);
    }
    return body.putArray("messages");
  }

  /** The server refuses a union at the top of a schema, so its branches' properties are merged. */
  private static ObjectNode withoutUnions(ObjectNode schema) {
    for (String union : List.of("anyOf", "oneOf", "allOf")) {
      for (JsonNode branch : schema.path(union)) {
        if (schema.path("properties") instanceof ObjectNode all) {
          branch.path("properties").forEachEntry(all::putIfAbsent);
        }
      }
      schema.remove(union);
    }
    return schema;
  }

  @Override
  void add(ArrayNode messages, Message message, ObjectNode replay) {
    if (message instanceof Message.Assistant reply) {
      JsonNode listed = dialect.has(Quirk.NO_REPLAY) ? Json.object() : replay.path(ReplyItems.KEY);
      messages.addObject().put("role", "assistant").set("content", BLOCKS.of(reply, listed));
      return;
    }
    // The results of a reply's calls must share one user message, and come first in it.
    ObjectNode user =
        messages.path(messages.size() - 1) instanceof ObjectNode last
                && last.path("role").asText().equals("user")
            ? last
            : messages.addObject().put("role", "user");
    ArrayNode blocks = user.withArrayProperty("content");
    if (message instanceof Message.ToolResult result) {
      ObjectNode block = blocks.addObject().put("type", "tool_result");
      block.put("tool_use_id", result.callId()).put("content", result.text());
      if (result.output().status() != ToolOutput.Status.OK) {
        block.put("is_error", true);
      }
      return;
    }
    blocks.add(text(message.text()));
    for (Message.Image image : message.images()) {
      ObjectNode source = blocks.addObject().put("type", "image").putObject("source");
      source.put("type", "base64").put("media_type", image.mediaType()).put("data", image.base64());
    }
  }

  @Override
  boolean needsBreakpoints() {
    return true;
  }

  @Override
  EventReader reader(ReplyAssembler assembler) {
    return new MessagesStream(assembler)::read;
  }
}
