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
 * The Responses API, which OpenAI's newest models need in order to call tools. Nothing is stored at
 * the provider: reasoning comes back encrypted, and is replayed with the reply that it led to.
 */
final class ResponsesModel extends WireModel {
  private static final String REASONING = "reasoning";
  private static final String MESSAGE = "message";

  ResponsesModel(EndpointSession line, RequestDialect dialect) {
    super(line, dialect, "responses");
  }

  @Override
  ObjectNode wishes() {
    Endpoint.Tuning tuning = line.endpoint().tuning();
    ObjectNode wishes = Json.object();
    wishes.putArray("include").add("reasoning.encrypted_content");
    if (tuning.temperature() != null) {
      wishes.put("temperature", tuning.temperature());
    }
    if (tuning.maxTokens() > 0) {
      wishes.put("max_output_tokens", tuning.maxTokens());
    }
    if (dialect.has(Quirk.CACHE_KEY)) {
      wishes.put("prompt_cache_key", line.session());
    }
    return wishes.setAll(ReasoningSwitch.NESTED_EFFORT.fields(tuning.reasoning()));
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

  /** The server pairs reasoning with what followed it by ids, so those go back with it. */
  private static void addReply(ArrayNode input, Message.Assistant reply, JsonNode own) {
    own.path(REASONING).forEach(input::add);
    if (!reply.text().isBlank()) {
      ObjectNode item = input.addObject().put("type", MESSAGE).put("role", "assistant");
      if (own.path(MESSAGE) instanceof ObjectNode marks && marks.has("id")) {
        item.<ObjectNode>setAll(marks)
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
      if (own.path(ReplyAssembler.CALLS).path(at) instanceof ObjectNode marks) {
        item.setAll(marks);
      }
    }
  }

  @Override
  void read(JsonParser in, ReplyAssembler draft) throws IOException, RequestFailure {
    JsonNode event = Json.read(in);
    String delta = event.path("delta").asText("");
    switch (event.path("type").asText("")) {
      case "response.output_text.delta", "response.refusal.delta" -> draft.text(delta);
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
          draft.reasoning("", delta);
      case "response.reasoning_summary_part.done" -> draft.reasoning("", "\n\n");
      case "response.output_item.done" -> item(event.path("item"), draft);
      case "response.output_item.added" -> opened(event.path("item"), draft);
      case "response.completed", "response.incomplete", "response.failed" ->
          end(event.path("response"), draft);
      case "error" -> throw draft.failure(event);
      case "" -> whole(event, draft);
      default -> {}
    }
  }

  /** A call is noted as it begins, so that one that the length limit cuts off is known. */
  private static void opened(JsonNode item, ReplyAssembler draft) throws RequestFailure {
    if (item.path("type").asText().equals("function_call")) {
      call(item, "", draft);
    } else if (item.path("type").asText().equals(MESSAGE) && draft.replay(MESSAGE).has("id")) {
      draft.text("\n\n");
    }
  }

  private static void item(JsonNode item, ReplyAssembler draft) throws RequestFailure {
    String type = item.path("type").asText();
    if (type.equals("function_call")) {
      call(item, item.path("arguments").asText(""), draft);
    } else if (type.equals(MESSAGE) && item instanceof ObjectNode message) {
      draft.replay(MESSAGE).setAll(message.retain("id", "phase"));
    } else if (type.equals(REASONING) && item.hasNonNull("encrypted_content")) {
      draft.replay(REASONING).set(item.path("id").asText(), item);
    }
  }

  private static void call(JsonNode item, String arguments, ReplyAssembler draft)
      throws RequestFailure {
    ObjectNode marks = item.hasNonNull("id") ? Json.object().set("id", item.path("id")) : null;
    String id = item.path("call_id").asText("");
    draft.call(
        new ToolCallAssembler.Fragment(-1, id, item.path("name").asText(""), arguments, marks));
  }

  private static void end(JsonNode response, ReplyAssembler draft) throws RequestFailure {
    draft.usage(response.path("usage"));
    if (response.hasNonNull("error")) {
      throw draft.failure(response.path("error"));
    }
    draft.finish(
        response
            .path("incomplete_details")
            .path("reason")
            .asText(response.path("status").asText("stop")));
  }

  /** A response that was not streamed, or a bare error. */
  private static void whole(JsonNode response, ReplyAssembler draft) throws RequestFailure {
    for (JsonNode item : response.path("output")) {
      if (item.path("type").asText().equals(MESSAGE)) {
        for (JsonNode part : item.path("content")) {
          draft.text(part.path("text").asText(part.path("refusal").asText("")));
        }
      }
      item(item, draft);
    }
    if (response.has("output") || response.hasNonNull("error")) {
      end(response, draft);
    }
  }
}
