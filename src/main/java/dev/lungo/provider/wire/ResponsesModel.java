package dev.lungo.provider.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.endpoint.ReasoningSwitch;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The Responses format, in which OpenAI's models keep their reasoning from step to step. Nothing is
 * stored at the provider. Reasoning arrives encrypted, and later requests send it back with its
 * reply.
 */
final class ResponsesModel extends WireModel {
  private static final String REASONING = "reasoning";
  private static final String MESSAGE = "message";
  private static final String CALL = "function_call";

  private static final ReplyItems ITEMS =
      new ReplyItems(
          MESSAGE,
          CALL,
          text -> Json.object().put("type", MESSAGE).put("role", "assistant").put("content", text),
          (call, item) ->
              item.put("call_id", call.id())
                  .put("name", call.name())
                  .put("arguments", call.arguments()));

  ResponsesModel(EndpointSession session, RequestDialect dialect) {
    super(session, dialect, "responses");
  }

  @Override
  ObjectNode requestedFields(Request request) {
    Endpoint.Tuning tuning = session.endpoint().tuning();
    ObjectNode fields = Json.object();
    fields.putArray("include").add("reasoning.encrypted_content");
    if (tuning.temperature() != null) {
      fields.put("temperature", tuning.temperature());
    }
    if (cap().tokens() > 0) {
      fields.put("max_output_tokens", cap().tokens());
    }
    if (dialect.has(Quirk.CACHE_KEY)) {
      fields.put("prompt_cache_key", PromptCache.key(request));
    }
    String level = session.endpoint().reasoning();
    fields.setAll(ReasoningSwitch.NESTED_EFFORT.fields(level));
    if (!level.equals("none") && !dialect.has(Quirk.NO_SUMMARY)) {
      // Without a summary, the user sees nothing while the model thinks.
      fields.withObjectProperty(REASONING).put("summary", "auto");
    }
    return fields;
  }

  /** The reasoning is hidden, and at a high effort the stream can be silent for many minutes. */
  @Override
  boolean isSlow(long requestBytes) {
    Endpoint endpoint = session.endpoint();
    return super.isSlow(requestBytes)
        || endpoint.model().contains("-pro")
        || List.of("high", "xhigh", "max").contains(endpoint.reasoning());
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
      input.addAll(
          ITEMS.of(reply, dialect.has(Quirk.NO_REPLAY) ? List.of() : listed(reply, replay)));
    }
  }

  /**
   * The server links reasoning to the items after it by their ids. So if it withheld the content of
   * some reasoning, no id is sent back.
   */
  private static List<JsonNode> listed(Message.Assistant reply, JsonNode replay) {
    List<JsonNode> items = new ArrayList<>();
    replay.path(ReplyItems.KEY).forEach(items::add);
    if (items.isEmpty()) { // Release 0.1 stored the items by their type.
      replay.path(REASONING).forEach(items::add);
      if (replay.path(MESSAGE).has("id") && !reply.text().isBlank()) {
        items.add(message((ObjectNode) replay.path(MESSAGE), reply.text()));
      }
      for (JsonNode ids : replay.path(ReplyAssembler.CALLS)) {
        items.add(((ObjectNode) ids).put("type", CALL));
      }
    }
    items.removeIf(JsonNode::isEmpty); // These began and never ended.
    for (JsonNode item : items) {
      if (item.path("type").asText().equals(REASONING) && !isWhole(item)) {
        return List.of();
      }
    }
    return items;
  }

  private static boolean isWhole(JsonNode reasoning) {
    return reasoning.hasNonNull("encrypted_content") || !reasoning.path("content").isEmpty();
  }

  private static ObjectNode message(ObjectNode ids, String text) {
    ObjectNode item = Json.object().put("type", MESSAGE).put("role", "assistant");
    item.<ObjectNode>setAll(ids).put("status", "completed");
    item.putArray("content")
        .addObject()
        .put("type", "output_text")
        .put("text", text)
        .putArray("annotations");
    return item;
  }

  @Override
  EventReader reader(ReplyAssembler assembler) {
    return event -> read(event, assembler);
  }

  private void read(JsonParser in, ReplyAssembler assembler) throws IOException, RequestFailure {
    JsonNode event = Json.read(in);
    String delta = event.path("delta").asText("");
    switch (event.path("type").asText("")) {
      case "response.output_text.delta", "response.refusal.delta" -> assembler.text(delta);
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
          assembler.reasoning("", delta);
      case "response.reasoning_summary_part.done" -> assembler.reasoning("", "\n\n");
      // The arguments are taken whole, from the finished item.
      case "response.function_call_arguments.delta" -> assembler.hidden(delta);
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
   * Records an item when it begins. That fixes its place, since items may end in another order, and
   * a call is known even if the output limit cuts it off.
   */
  private static void itemAdded(JsonNode item, ReplyAssembler assembler) throws RequestFailure {
    ObjectNode items = assembler.replay(ReplyItems.KEY);
    String type = item.path("type").asText();
    if (type.equals(CALL)) {
      call(item, "", assembler);
      list(item, assembler);
      return;
    } else if (type.equals(MESSAGE) && items.findValuesAsText("type").contains(MESSAGE)) {
      assembler.text("\n\n");
    }
    items.putIfAbsent(item.path("id").asText(), Json.object());
  }

  private static void item(JsonNode item, ReplyAssembler assembler) throws RequestFailure {
    if (item.path("type").asText().equals(CALL)) {
      call(item, item.path("arguments").asText(""), assembler);
    }
    assembler.hidden(item.path("encrypted_content").asText(""));
    list(item, assembler);
  }

  /** Adds an item to the replay data, or replaces an earlier form of it. */
  private static void list(JsonNode item, ReplyAssembler assembler) {
    ObjectNode items = assembler.replay(ReplyItems.KEY);
    String type = item.path("type").asText();
    String key = item.path(type.equals(CALL) ? "call_id" : "id").asText("");
    if (key.isEmpty() || !(item instanceof ObjectNode whole)) {
      return;
    } else if (type.equals(CALL)) {
      items.set(key, whole.deepCopy().retain("type", "id"));
    } else if (type.equals(MESSAGE) && !textOf(item).isEmpty()) {
      items.set(key, message(whole.deepCopy().retain("id", "phase"), textOf(item)));
    } else if (type.equals(REASONING) && !isWhole(items.path(key))) {
      items.set(key, whole.without("status"));
    }
  }

  private static String textOf(JsonNode message) {
    StringBuilder text = new StringBuilder();
    for (JsonNode part : message.path("content")) {
      text.append(part.path("text").asText(part.path("refusal").asText("")));
    }
    return text.toString();
  }

  private static void call(JsonNode item, String arguments, ReplyAssembler assembler)
      throws RequestFailure {
    String id = item.path("call_id").asText("");
    assembler.call(
        new ToolCallAssembler.Fragment(-1, id, item.path("name").asText(""), arguments, null));
  }

  private void end(JsonNode response, ReplyAssembler assembler) throws RequestFailure {
    assembler.progress.end();
    assembler.usage(response.path("usage"));
    // Some Azure deployments send the encrypted reasoning only here.
    for (JsonNode item : response.path("output")) {
      if (assembler.replay(ReplyItems.KEY).has(item.path("id").asText())) {
        list(item, assembler);
      }
    }
    if (response.hasNonNull("error")) {
      throw assembler.failure(response.path("error"));
    }
    // llama-server calls a reply complete even if the cap has cut it off.
    if (cap().tokens() > 0
        && response.path("usage").path("output_tokens").asInt() == cap().tokens()) {
      assembler.finish("max_output_tokens");
    }
    assembler.finish(
        response
            .path("incomplete_details")
            .path("reason")
            .asText(response.path("status").asText("stop")));
  }

  /** Reads a response that was not streamed, or an error without an event type. */
  private void readUnstreamed(JsonNode response, ReplyAssembler assembler) throws RequestFailure {
    for (JsonNode item : response.path("output")) {
      if (item.path("type").asText().equals(MESSAGE)) {
        assembler.text(textOf(item));
      }
      item(item, assembler);
    }
    if (response.has("output") || response.hasNonNull("error")) {
      end(response, assembler);
    }
  }
}
