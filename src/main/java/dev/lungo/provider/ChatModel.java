package dev.lungo.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Failures;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.json.Json;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Streaming Chat Completions. */
public final class ChatModel implements Model {
  private final okhttp3.OkHttpClient client =
      new okhttp3.OkHttpClient.Builder()
          .connectionSpecs(List.of(okhttp3.ConnectionSpec.CLEARTEXT))
          .readTimeout(java.time.Duration.ofMinutes(5))
          .build();
  private final String url;
  private final String model;
  private final String key;

  public ChatModel(String url, String model, String key) {
    this.url = url;
    this.model = model;
    this.key = key;
  }

  @Override
  public String name() {
    return model;
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    try {
      okhttp3.Call call =
          client.newCall(
              new okhttp3.Request.Builder()
                  .url(url + "/chat/completions")
                  .header("Authorization", "Bearer " + key)
                  .post(
                      okhttp3.RequestBody.create(
                          body(request), okhttp3.MediaType.get("application/json")))
                  .build());
      try (Cancellation.Registration unused = turn.cancellation().onCancel(call::cancel);
          okhttp3.Response response = call.execute()) {
        request.observer().sent();
        okhttp3.ResponseBody body = Objects.requireNonNull(response.body());
        if (response.code() != 200) {
          throw new ModelException("HTTP " + response.code() + ": " + body.string());
        }
        return read(new BufferedReader(body.charStream()), turn);
      }
    } catch (IOException failure) {
      turn.cancellation().check();
      throw new ModelException(Failures.describe(failure), failure);
    }
  }

  private String body(Request request) throws IOException {
    ObjectNode body = Json.object().put("model", model).put("stream", true);
    for (ToolSpec tool : request.tools()) {
      body.withArray("tools")
          .addObject()
          .put("type", "function")
          .putObject("function")
          .put("name", tool.name())
          .put("description", tool.description())
          .set("parameters", Json.parse(tool.schema()));
    }
    ArrayNode messages = body.putArray("messages");
    messages.addObject().put("role", "system").put("content", request.system());
    for (Message message : request.messages()) {
      ObjectNode out = messages.addObject();
      if (message instanceof Message.User user) {
        out.put("role", "user").put("content", user.text());
      } else if (message instanceof Message.ToolResult result) {
        out.put("role", "tool").put("tool_call_id", result.callId()).put("content", result.text());
      } else if (message instanceof Message.Assistant reply) {
        out.put("role", "assistant").put("content", reply.text());
        for (ToolCall call : reply.calls()) {
          out.withArray("tool_calls")
              .addObject()
              .put("id", call.id())
              .put("type", "function")
              .putObject("function")
              .put("name", call.name())
              .put("arguments", call.arguments());
        }
      }
    }
    return Json.write(body);
  }

  private static Message.Assistant read(BufferedReader lines, Turn turn) throws IOException {
    StringBuilder text = new StringBuilder();
    List<JsonNode> heads = new ArrayList<>();
    List<StringBuilder> arguments = new ArrayList<>();
    String finish = "";
    Usage usage = Usage.NONE;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith("data: {")) {
        JsonNode chunk = Json.parse(line.substring(5));
        JsonNode choice = chunk.path("choices").path(0);
        finish += choice.path("finish_reason").asText("");
        if (chunk.hasNonNull("usage")) {
          usage =
              new Usage(
                  chunk.at("/usage/prompt_tokens").asLong(),
                  chunk.at("/usage/completion_tokens").asLong(),
                  0,
                  null);
        }
        String piece = choice.path("delta").path("content").asText("");
        if (!piece.isEmpty()) {
          text.append(piece);
          turn.emit(new AgentEvent.Text(piece));
        }
        for (JsonNode part : choice.path("delta").path("tool_calls")) {
          if (part.hasNonNull("id")) {
            heads.add(part);
            arguments.add(new StringBuilder());
          }
          arguments
              .get(arguments.size() - 1)
              .append(part.path("function").path("arguments").asText(""));
        }
      }
    }
    if (finish.isEmpty()) {
      throw new IOException("The reply ended early.");
    }
    List<ToolCall> calls = new ArrayList<>();
    for (int at = 0; at < heads.size(); at++) {
      JsonNode head = heads.get(at);
      calls.add(
          new ToolCall(
              head.path("id").asText(),
              head.at("/function/name").asText(),
              arguments.get(at).toString(),
              finish.equals("length")));
    }
    return new Message.Assistant(text.toString(), calls, Message.Replay.NONE, usage);
  }
}
