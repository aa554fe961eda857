package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;

/**
 * The Chat Completions format. It sends as few fields as possible, because many servers reject
 * unknown ones.
 */
final class ChatModel extends WireModel {

  ChatModel(EndpointSession session, RequestDialect dialect) {
    super(session, dialect, "chat/completions");
  }

  @Override
  ObjectNode requestedFields(Request request) {
    Endpoint endpoint = session.endpoint();
    Endpoint.Tuning tuning = endpoint.tuning();
    ObjectNode fields = Json.object();
    fields.putObject("stream_options").put("include_usage", true);
    for (String field : endpoint.preset().switches()) {
      fields.put(field, true);
    }
    fields.setAll(session.sampling().fields());
    if (tuning.temperature() != null) {
      fields.put("temperature", tuning.temperature());
    }
    if (cap().tokens() > 0) {
      boolean newer = dialect.has(Quirk.MAX_COMPLETION_TOKENS);
      String usual = newer ? "max_completion_tokens" : "max_tokens";
      String other = newer ? "max_tokens" : "max_completion_tokens";
      JsonNode limit = fields.numberNode(cap().tokens());
      fields.set(dialect.refuses(usual, limit) ? other : usual, limit);
    }
    if (disablesReasoning()) {
      fields.put("reasoning_effort", "none");
    } else if (!tuning.reasoning().isEmpty()) {
      fields.setAll(endpoint.preset().reasoning(endpoint.model()).fields(endpoint.reasoning()));
    }
    if (dialect.has(Quirk.CACHE_KEY)) {
      fields.put("prompt_cache_key", PromptCache.key(request));
    }
    if (dialect.has(Quirk.CACHE_MARKERS)) {
      fields.put("session_id", PromptCache.key(request));
      if (endpoint.isClaude()) {
        fields.putObject("cache_control").put("type", "ephemeral");
      }
    }
    return fields;
  }

  @Override
  boolean disablesReasoning() {
    return dialect.has(Quirk.EFFORT_NONE);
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
      ObjectNode system = messages.addObject().put("role", role).put("content", request.system());
      if (marksCache(request)) {
        PromptCache.markEnd(system);
      }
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
        parts.add(text(user.text()));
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

  private void addReply(ObjectNode out, Message.Assistant reply, JsonNode replay) {
    boolean replaying = !dialect.has(Quirk.NO_REPLAY);
    String text = reply.text();
    if (replaying && replay.has(ReplyAssembler.THINK_TAGS)) {
      text =
          ThinkTagFilter.OPEN
              + replay.path(ReplyAssembler.THINK_TAGS).asText()
              + ThinkTagFilter.CLOSE
              + "\n\n"
              + text;
    }
    String blank = dialect.has(Quirk.EMPTY_CONTENT) ? "" : null;
    out.put("role", "assistant").put("content", text.isBlank() ? blank : text);
    if (replaying && replay.path(ReplyAssembler.FIELDS) instanceof ObjectNode saved) {
      JsonNode thinking = saved.remove(ChatChunk.THINKING_PARTS);
      out.setAll(saved);
      if (thinking != null) {
        ArrayNode parts = out.putArray("content");
        parts.addObject().put("type", "thinking").putArray("thinking").add(text(thinking.asText()));
        if (!text.isBlank()) {
          parts.add(text(text));
        }
      }
    }
    if (replaying && dialect.has(Quirk.REASONING_ALWAYS)) {
      out.putIfAbsent("reasoning_content", out.textNode(""));
    }
    ArrayNode calls = Json.array();
    for (ToolCall call : reply.calls()) {
      JsonNode extra = replay.path(ReplyAssembler.CALLS).path(calls.size());
      ObjectNode entry = calls.addObject().put("id", call.id()).put("type", "function");
      entry.putObject("function").put("name", call.name()).put("arguments", call.arguments());
      if (extra instanceof ObjectNode saved) {
        entry.setAll(saved);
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
  boolean needsBreakpoints() {
    return dialect.has(Quirk.CACHE_BREAKPOINTS) || session.endpoint().isClaude();
  }

  @Override
  EventReader reader(ReplyAssembler assembler) {
    return event -> ChatChunk.read(event, assembler);
  }
}
