package dev.lungo.provider.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;

/** Chat Completions. It sends as little as it can, since many servers refuse unknown fields. */
final class ChatModel extends WireModel {

  ChatModel(EndpointSession line, RequestDialect dialect) {
    super(line, dialect, "chat/completions");
  }

  @Override
  ObjectNode wishes() {
    Endpoint endpoint = line.endpoint();
    Endpoint.Tuning tuning = endpoint.tuning();
    ObjectNode wishes = Json.object();
    wishes.putObject("stream_options").put("include_usage", true);
    if (tuning.temperature() != null) {
      wishes.put("temperature", tuning.temperature());
    }
    if (tuning.maxTokens() > 0) {
      boolean newer = dialect.has(Quirk.MAX_COMPLETION_TOKENS);
      String usual = newer ? "max_completion_tokens" : "max_tokens";
      String other = newer ? "max_tokens" : "max_completion_tokens";
      JsonNode cap = wishes.numberNode(tuning.maxTokens());
      wishes.set(dialect.refuses(usual, cap) ? other : usual, cap);
    }
    if (dialect.has(Quirk.EFFORT_NONE)) {
      wishes.put("reasoning_effort", "none");
    } else if (!tuning.reasoning().isEmpty()) {
      wishes.setAll(endpoint.preset().reasoning().fields(tuning.reasoning()));
    }
    if (dialect.has(Quirk.CACHE_KEY)) {
      wishes.put("prompt_cache_key", line.session());
    }
    if (dialect.has(Quirk.CACHE_MARKERS)) {
      wishes.put("session_id", line.session());
      if (endpoint.model().contains("claude")) {
        wishes.putObject("cache_control").put("type", "ephemeral");
      }
    }
    return wishes;
  }

  @Override
  ArrayNode open(ObjectNode body, Request request) {
    ArrayNode tools = Json.array();
    for (ObjectNode function : ToolEncoding.functions(request.tools(), dialect)) {
      tools.addObject().put("type", "function").set("function", function);
    }
    if (!tools.isEmpty()) {
      body.set("tools", tools);
    }
    ArrayNode messages = body.putArray("messages");
    if (!request.system().isEmpty() && !dialect.has(Quirk.NO_SYSTEM_ROLE)) {
      String role = dialect.has(Quirk.DEVELOPER_ROLE) ? "developer" : "system";
      messages.addObject().put("role", role).put("content", request.system());
    }
    return messages;
  }

  @Override
  void add(ArrayNode messages, Message message, ObjectNode replay) {
    ObjectNode out = messages.addObject();
    if (message instanceof Message.User user) {
      out.put("role", "user").put("content", user.text());
      if (!user.images().isEmpty()) {
        ArrayNode parts = out.putArray("content");
        parts.addObject().put("type", "text").put("text", user.text());
        for (Message.Image image : user.images()) {
          parts
              .addObject()
              .put("type", "image_url")
              .putObject("image_url")
              .put("url", dataUrl(image));
        }
      }
    } else if (message instanceof Message.ToolResult result) {
      out.put("role", "tool").put("tool_call_id", result.callId()).put("content", result.text());
    } else if (message instanceof Message.Assistant reply) {
      addReply(out, reply, replay);
    }
  }

  private void addReply(ObjectNode out, Message.Assistant reply, JsonNode own) {
    boolean replaying = !dialect.has(Quirk.NO_REPLAY);
    String text = reply.text();
    if (replaying && own.has(ReplyAssembler.TAGGED)) {
      text =
          ThinkTagFilter.OPEN
              + own.path(ReplyAssembler.TAGGED).asText()
              + ThinkTagFilter.CLOSE
              + "\n\n"
              + text;
    }
    String blank = dialect.has(Quirk.EMPTY_CONTENT) ? "" : null;
    out.put("role", "assistant").put("content", text.isBlank() ? blank : text);
    if (replaying && own.path(ReplyAssembler.FIELDS) instanceof ObjectNode fields) {
      out.setAll(fields);
    }
    if (replaying && dialect.has(Quirk.REASONING_ALWAYS)) {
      out.putIfAbsent("reasoning_content", out.textNode(""));
    }
    ArrayNode calls = Json.array();
    for (ToolCall call : reply.calls()) {
      JsonNode extra = own.path(ReplyAssembler.CALLS).path(calls.size());
      ObjectNode entry = calls.addObject().put("id", call.id()).put("type", "function");
      entry.putObject("function").put("name", call.name()).put("arguments", call.arguments());
      if (extra instanceof ObjectNode fields) {
        entry.setAll(fields);
      }
      if (calls.size() == 1 && dialect.has(Quirk.SIGNED_CALLS) && !entry.has("extra_content")) {
        entry
            .putObject("extra_content")
            .putObject("google")
            .put("thought_signature", "skip_thought_signature_validator");
      }
    }
    if (!calls.isEmpty()) {
      out.set("tool_calls", calls);
    }
  }

  @Override
  void read(JsonParser event, ReplyAssembler draft) throws IOException, RequestFailure {
    ChatChunk.read(event, draft);
  }
}
