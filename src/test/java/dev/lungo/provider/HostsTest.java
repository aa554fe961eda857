package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.read;
import static dev.lungo.provider.FakeEndpoint.reads;
import static dev.lungo.provider.FakeEndpoint.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerError;
import dev.lungo.provider.wire.SampleStreams;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What single providers need in order to cache, stream and reason as well as they can. */
class HostsTest extends AtAnEndpoint {

  @ParameterizedTest
  @CsvSource({
    "glm, glm-5.3, /tool_stream, true",
    "glm, glm-5.3, /reasoning_effort, low",
    "kimi, kimi-k3, /reasoning_effort, low",
    "kimi, kimi-k3, /thinking/type, ''",
    "dashscope, qwen3.8-max, /reasoning_effort, low",
    "dashscope, qwen3.8-max, /preserve_thinking, true",
    "dashscope, qwen3.8-max, /messages/0/content/0/cache_control/type, ephemeral",
    "llama.cpp, m, /return_progress, true"
  })
  void aPresetSendsItsProvidersFields(String preset, String model, String field, String value) {
    run("provider", preset, "model", model, "reasoning", "low");

    assertThat(server.last().at(field).asText()).isEqualTo(value);
  }

  @Test
  void aLevelThatTheModelCannotTakeIsMentioned() {
    run("provider", "kimi", "model", "kimi-k2.6", "reasoning", "low");

    assertThat(project.notices()).anyMatch(notice -> notice.contains("no levels of reasoning"));
  }

  @ParameterizedTest
  @CsvSource({
    "glm, glm-5.3, medium, high",
    "kimi, kimi-k3, none, low",
    "groq, openai/gpt-oss-120b, max, high"
  })
  void aLevelThatTheModelLacksBecomesItsNearest(
      String preset, String model, String level, String sent) {
    run("provider", preset, "model", model, "reasoning", level);

    assertThat(server.last().at("/reasoning_effort").asText()).isEqualTo(sent);
    assertThat(project.notices())
        .contains(model + " has no reasoning level " + level + ", so it gets " + sent + ".");
  }

  @Test
  void aFieldThatTheUserDidNotAskForIsDroppedQuietly() {
    server.then(error(400, "Unknown parameter: tool_stream"));

    assertThat(run("provider", "glm")).isEqualTo(done());
    assertThat(project.notices()).noneMatch(notice -> notice.contains("refuses"));
  }

  @ParameterizedTest
  @CsvSource({"xai", "mistral"})
  void aConversationKeepsItsCacheKeyAlsoWhenItIsResumed(String preset) {
    server.then(reads("abcdefghi", "a.txt"));
    run("provider", preset);
    run("provider", preset, "continue", "true");

    assertThat(
            server.posts.stream()
                .map(
                    post ->
                        post.at("/prompt_cache_key")
                            .asText(post.headers().getFirst("x-grok-conv-id")))
                .distinct())
        .singleElement()
        .isNotNull();
  }

  @Test
  void claudeBehindAnyGatewayGetsCacheBreakpointsUnlessTheyAreRefused() {
    server.then(reads("c1", "a.txt"), reads("c2", "b.txt"));
    run("model", "bedrock/anthropic.Claude-opus-5");

    assertThat(
            server
                .last()
                .at("/messages")
                .valueStream()
                .filter(message -> message.findValue("cache_control") != null))
        .extracting(message -> message.path("tool_call_id").asText(message.path("role").asText()))
        .containsExactly("system", "c1", "c2");
    server.then(error(400, "messages[0].content must be a string"));
    assertThat(run("model", "claude-opus-5")).isEqualTo(done());
    assertThat(server.last().text()).doesNotContain("cache_control");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("refuses cache_control"));
  }

  @Test
  void mistralGetsItsThinkingBack() throws IOException {
    String parts =
        "[{'type':'thinking','thinking':[{'type':'text','text':'A plan.'}]},{'type':'text','text':'Reading.'}]";
    server.then(
        events(
            delta("{'content':" + parts + "}"), read("abcdefghi", "a.txt"), finish("tool_calls")));
    run("provider", "mistral");

    assertThat(server.last().at("/messages").valueStream().map(message -> message.path("content")))
        .contains(tree(parts));
  }

  @Test
  void aMalformedResponseThatOpenRouterCallsAStopIsRetried() {
    server.then(
        events(
            text("Let me"),
            json(
                "{'choices':[{'native_finish_reason':'MALFORMED_RESPONSE','finish_reason':'stop'}]}")));

    assertThat(run("provider", "openrouter")).isEqualTo(done());
  }

  @Test
  void ollamaIsSentTheModelsOwnSamplingUnlessTheUserSetsIt() {
    server.page(
        "/api/show", "{'parameters':'stop      \\'<end>\\'\\ntemperature      0.6\\ntop_k 20'}");
    server.then(reads("c1", "a.txt"));
    run("provider", "ollama");
    assertThat(server.gets).containsOnlyOnce("/api/show");
    run("provider", "ollama", "temperature", "0.1");

    assertThat(server.posts)
        .extracting(post -> post.at("/temperature") + " " + post.at("/top_p"))
        .containsExactly("0.6 0.9", "0.6 0.9", "0.1 0.9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Input is too long for requested model.|0
      decoded body exceeds 8388608 bytes|0
      litellm.ContextWindowExceededError: context window exceeded|0
      Requested token count exceeds the model's maximum context length of 131072 tokens|131072
      Input length (265330) exceeds model's maximum context length (262144).|262144
      Input length 140000 exceeds the maximum allowed input length of 131,040 tokens.|131040
      The input (140000 tokens) is longer than the model's context length (131072 tokens).|131072
      prompt token count of 130000 exceeds the limit of 128000|128000
      invalid params, context window exceeds limit|0
      Prompt has 40000 tokens, but the configured context size is 32768 tokens|32768
      Context length exceeded|0
      model_context_window_exceeded|0
      Too many tokens in the prompt|0
      Token limit exceeded|0
      """)
  void everyKnownWordingOfAnOverflowIsRead(String message, int window) {
    ServerError error =
        new ServerError(
            SampleStreams.endpoint(server.url(), ProviderPreset.UNKNOWN), 400, Map.of(), message);

    assertThat(error.toFailure().kind).isEqualTo(RequestFailure.Kind.OVERFLOW);
    assertThat(error.window()).isEqualTo(window);
  }

  @Test
  void aThrottleThatSpeaksOfTokensIsNoOverflow() {
    server.then(
        error(400, "Too many tokens, please wait before trying again."),
        error(503, "Service unavailable: Too many tokens"));

    assertThat(run()).isEqualTo(done());
    assertThat(server.last().text()).isEqualTo(server.posts.get(0).text());
  }
}
