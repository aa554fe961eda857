package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.anthropic.core.ObjectMappers;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.RawMessageStreamEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Answers as the Messages API is documented to: a prompt is cached only up to a breakpoint, and a
 * thinking block is valid only behind the very prefix that produced it. A token is one byte.
 */
final class FakeClaude {
  static final String THINKS = "thinking";
  static final String REDACTS = "redacted_thinking";

  int refusals;
  private final FakeEndpoint server;
  private final Set<String> cache = new HashSet<>();

  FakeClaude(FakeEndpoint server) {
    this.server = server;
  }

  /** Checks a request against anthropic-java's typed models, and the rules that they leave out. */
  static void validate(FakeEndpoint.Post post) throws IOException {
    MessageCreateParams.Body body =
        ObjectMappers.jsonMapper()
            .readValue(post.text(), MessageCreateParams.Body.class)
            .validate();
    assertThat(body._additionalProperties().keySet()).isSubsetOf("stream", "temperature", "seed");
    assertThat(post.headers().getFirst("anthropic-version")).isEqualTo("2023-06-01");
    assertThat(post.json().findValues("cache_control")).hasSizeLessThanOrEqualTo(4);
    assertThat(post.json().findValuesAsText("text")).noneMatch(String::isBlank);
    assertThat(post.roles()).startsWith("user").endsWith("user");
    List<String> open = List.of();
    for (JsonNode message : post.at("/messages")) {
      List<JsonNode> blocks = message.path("content").valueStream().toList();
      assertThat(
              blocks.stream().limit(open.size()).map(block -> block.path("tool_use_id").asText()))
          .as("the results come first in the next message")
          .containsExactlyElementsOf(open);
      open =
          blocks.stream()
              .filter(block -> block.has("input"))
              .map(block -> block.path("id").asText())
              .toList();
      assertThat(open).allMatch(id -> id.matches("[a-zA-Z0-9_-]+"));
    }
  }

  /** A reply of these blocks: {@link #THINKS}, {@link #REDACTS}, a file to read, or else text. */
  FakeEndpoint.Answer replies(String... blocks) {
    return new FakeEndpoint.Answer() {
      @Override
      public void send(HttpExchange exchange) throws Exception {
        StringBuilder prefix =
            new StringBuilder(server.last().at("/model") + "" + server.last().at("/tools"));
        ArrayNode sent = Json.array();
        server.last().at("/system").forEach(sent::add);
        server
            .last()
            .at("/messages")
            .forEach(message -> message.path("content").forEach(sent::add));
        int read = 0;
        int stored = 0;
        for (JsonNode block : sent) {
          String signature = block.path("signature").asText(block.path("data").asText());
          if (!signature.isEmpty() && !signature.equals(sign(prefix))) {
            refusals++;
            server.first(this);
            FakeEndpoint.error(
                    400,
                    "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
                .send(exchange);
            return;
          }
          boolean marked = ((ObjectNode) block).remove("cache_control") != null;
          prefix.append(block);
          if (marked) { // The real server also looks a few blocks back; this one is stricter.
            read = cache.add(prefix.toString()) ? read : prefix.length();
            stored = prefix.length();
          }
        }
        String usage =
            "{'input_tokens':%d,'cache_read_input_tokens':%d,'cache_creation_input_tokens':%d,'output_tokens':1}"
                .formatted(prefix.length() - stored, read, stored - read);
        stream(usage, prefix, blocks).send(exchange);
      }
    };
  }

  private FakeEndpoint.Answer stream(String usage, StringBuilder prefix, String... blocks)
      throws IOException {
    List<String> events = new ArrayList<>();
    events.add(
        "{'type':'message_start','message':{'id':'msg_1','type':'message','role':'assistant','model':'claude-opus-4-8','content':[],'usage':"
            + usage
            + "}}");
    String stop = "end_turn";
    for (int at = 0; at < blocks.length; at++) {
      String start;
      String whole;
      List<String> deltas;
      if (blocks[at].equals(THINKS)) {
        start = "{'type':'thinking','thinking':'','signature':''}";
        whole = "{'type':'thinking','thinking':'Let me see. ','signature':'" + sign(prefix) + "'}";
        deltas =
            List.of(
                "'thinking_delta','thinking':'Let me '",
                "'thinking_delta','thinking':'see. '",
                "'signature_delta','signature':'" + sign(prefix) + "'");
      } else if (blocks[at].equals(REDACTS)) {
        start = "{'type':'redacted_thinking','data':'" + sign(prefix) + "'}";
        whole = start;
        deltas = List.of();
      } else if (blocks[at].endsWith(".txt")) {
        String call =
            "{'type':'tool_use','id':'toolu_%d_%d','name':'read_file','input':"
                .formatted(server.posts.size(), at);
        start = call + "{},'caller':{'type':'direct'}}";
        whole = call + "{'path':'" + blocks[at] + "'}}";
        deltas =
            List.of(
                "'input_json_delta','partial_json':''",
                "'input_json_delta','partial_json':'{\\'path\\': '",
                "'input_json_delta','partial_json':'\\'" + blocks[at] + "\\'}'");
        stop = "tool_use";
      } else {
        start = "{'type':'text','text':''}";
        whole = "{'type':'text','text':'" + blocks[at] + "'}";
        deltas = List.of("'text_delta','text':'" + blocks[at] + "'");
      }
      prefix.append(json(whole));
      events.add("{'type':'content_block_start','index':" + at + ",'content_block':" + start + "}");
      for (String delta : deltas) {
        events.add(
            "{'type':'content_block_delta','index':" + at + ",'delta':{'type':" + delta + "}}");
      }
      events.add("{'type':'content_block_stop','index':" + at + "}");
    }
    events.add(
        "{'type':'message_delta','delta':{'stop_reason':'"
            + stop
            + "'},'usage':{'output_tokens':50}}");
    events.add("{'type':'message_stop'}");
    StringBuilder stream = new StringBuilder("event: ping\ndata: {\"type\": \"ping\"}\n\n");
    for (String event : events) {
      ObjectMappers.jsonMapper().readValue(json(event), RawMessageStreamEvent.class).validate();
      stream.append(
          "event: "
              + Json.parse(json(event)).path("type").asText()
              + "\ndata: "
              + json(event)
              + "\n\n");
    }
    return FakeEndpoint.raw(200, stream.toString());
  }

  private static String sign(StringBuilder prefix) {
    return "sig" + Integer.toHexString(prefix.toString().hashCode());
  }
}
