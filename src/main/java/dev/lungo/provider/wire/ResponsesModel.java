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
import dev.lungo.provider.endpoint.ReasoningSwitch;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;

/**
 * The Responses format, which OpenAI's newest models need in order to call tools. Nothing is stored
 * at the provider. Reasoning arrives encrypted, and later requests send it back with its reply.
 */
final class ResponsesModel extends WireModel {
  private static final String REASONING = "reasoning";
  private static final String MESSAGE = "message";

  ResponsesModel(EndpointSession session, RequestDialect dialect) {
    super(session, dialect, "responses");
  }

  @Override
  ObjectNode requestedFields() {
    Endpoint.Tuning tuning = session.endpoint().tuning();
    ObjectNode fields = Json.object();
    fields.putArray("include").add("reasoning.encrypted_content");
    if (tuning.temperature() != null) {
      fields.put("temperature", tuning.temperature());
    }
    if (tuning.maxTokens() > 0) {
      fields.put("max_output_tokens", tuning.maxTokens());
    }
    if (dialect.has(Quirk.CACHE_KEY)) {
      fields.put("prompt_cache_key", session.id());
    }
    return fields.setAll(ReasoningSwitch.NESTED_EFFORT.fields(tuning.reasoning()));
  }

  @Override
  ArrayNode open(ObjectNode body, Request request) {
    body.put("store", false);
    if (!request.system().isEmpty() && !dialect.has(Quirk.NO_SYSTEM_ROLE)) {
      body.put("instructions", request.system());
    }
    for (ObjectNode function : ToolEncoding.functions(request.tools(), dialect)) {
      // Strict, the default here, would make every optional argument required.
      body.withArrayProperty("tools").add(function.put("type", "function").put("strict", false));
    }
    return body.putArray("input");
  }

  @Override
  void add(ArrayNode input, Message message, ObjectNode replay) {
    if (message instanceof Message.User user) {
      ArrayNode parts =
          input.addObject().put("type", MESSAGE).put("role", "user").putArray("content");
      parts.addObject().put("type", "input_text").put("text", user.text());
      for (Message.Image image : user.images()) {
        parts
            .addObject()
            .put("type", "input_image")
            .put("detail", "auto")
            .put("image_url", dataUrl(image));
      }
    } else if (message instanceof Message.ToolResult result) {
      input
          .addObject()
          .put("type", "function_call_output")
          .put("call_id", result.callId())
          .put("output", result.text());
    } else if (message instanceof Message.Assistant reply) {
      addReply(input, reply, dialect.has(Quirk.NO_REPLAY) ? Json.object() : replay);
    }
  }

  /**
   * The server links reasoning to the items after it by their ids, so the ids are sent back too.
   */
  private static void addReply(ArrayNode input, Message.Assistant reply, JsonNode replay) {
    replay.path(REASONING).forEach(input::add);
    if (!reply.text().isBlank()) {
      ObjectNode item = input.addObject().put("type", MESSAGE).put("role", "assistant");
      if (replay.path(MESSAGE) instanceof ObjectNode ids && ids.has("id")) {
        item.<ObjectNode>setAll(ids)
            .put("status", "completed")
            .putArray("content")
            .addObject()
            .put("type", "output_text")
            .put("text", reply.text())
            .putArray("annotations");
      } else {
        item.put("content", reply.text());
      }
    }
    for (int at = 0; at < reply.calls().size(); at++) {
      ToolCall call = reply.calls().get(at);
      ObjectNode item = input.addObject().put("type", "function_call").put("call_id", call.id());
      item.put("name", call.name()).put("arguments", call.arguments());
      if (replay.path(ReplyAssembler.CALLS).path(at) instanceof ObjectNode ids) {
        item.setAll(ids);
      }
    }
  }

  @Override
  void read(JsonParser in, ReplyAssembler assembler) throws IOException, RequestFailure {
    JsonNode event = Json.read(in);
    String delta = event.path("delta").asText("");
    switch (event.path("type").asText("")) {
      case "response.output_text.delta", "response.refusal.delta" -> assembler.text(delta);
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
          assembler.reasoning("", delta);
      case "response.reasoning_summary_part.done" -> assembler.reasoning("", "\n\n");
      case "response.output_item.done" -> item(event.path("item"), assembler);
      case "response.output_item.added" -> itemAdded(event.path("item"), assembler);
      case "response.completed", "response.incomplete", "response.failed" ->
          end(event.path("response"), assembler);
      case "error" -> throw assembler.failure(event);
      case "" -> readUnstreamed(event, assembler);
      default -> {}
    }
  }

  /**
   * Records a tool call when it begins, so that it is known even if the output limit cuts it off.
   */
  private static void itemAdded(JsonNode item, ReplyAssembler assembler) throws RequestFailure {
    if (item.path("type").asText().equals("function_call")) {
      call(item, "", assembler);
    } else if (item.path("type").asText().equals(MESSAGE) && assembler.replay(MESSAGE).has("id")) {
      assembler.text("\n\n");
    }
  }

  private static void item(JsonNode item, ReplyAssembler assembler) throws RequestFailure {
    String type = item.path("type").asText();
    if (type.equals("function_call")) {
      call(item, item.path("arguments").asText(""), assembler);
    } else if (type.equals(MESSAGE) && item instanceof ObjectNode message) {
      assembler.replay(MESSAGE).setAll(message.retain("id", "phase"));
    } else if (type.equals(REASONING) && item.hasNonNull("encrypted_content")) {
      assembler.replay(REASONING).set(item.path("id").asText(), item);
    }
  }

  private static void call(JsonNode item, String arguments, ReplyAssembler assembler)
      throws RequestFailure {
    ObjectNode ids = item.hasNonNull("id") ? Json.object().set("id", item.path("id")) : null;
    String id = item.path("call_id").asText("");
    assembler.call(
        new ToolCallAssembler.Fragment(-1, id, item.path("name").asText(""), arguments, ids));
  }

  private static void end(JsonNode response, ReplyAssembler assembler) throws RequestFailure {
    assembler.usage(response.path("usage"));
    if (response.hasNonNull("error")) {
      throw assembler.failure(response.path("error"));
    }
    assembler.finish(
        response
            .path("incomplete_details")
            .path("reason")
            .asText(response.path("status").asText("stop")));
  }

  /** Reads a response that was not streamed, or an error without an event type. */
  private static void readUnstreamed(JsonNode response, ReplyAssembler assembler)
      throws RequestFailure {
    for (JsonNode item : response.path("output")) {
      if (item.path("type").asText().equals(MESSAGE)) {
        for (JsonNode part : item.path("content")) {
          assembler.text(part.path("text").asText(part.path("refusal").asText("")));
        }
      }
      item(item, assembler);
    }
    if (response.has("output") || response.hasNonNull("error")) {
      end(response, assembler);
    }
  }
}
