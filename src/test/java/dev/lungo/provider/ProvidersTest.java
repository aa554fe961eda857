package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.raw;
import static dev.lungo.provider.FakeEndpoint.reads;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Usage;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tests each preset with a stream in its provider's style. All say "Lööking." and read two files.
 */
public class ProvidersTest extends AtAnEndpoint {

  public static Stream<String> presets() {
    return ProviderPreset.ALL.stream().map(ProviderPreset::name);
  }

  private void play(String provider) throws IOException {
    if (provider.equals("anthropic")) { // MessagesTest covers its usual format.
      project.settings(FakeEndpoint.json("{'providers':{'anthropic':{'quirks':['chat-only']}}}"));
    }
    server.then(raw(200, FakeEndpoint.fixture(provider)));
    assertThat(run("provider", provider)).isEqualTo(done());
  }

  @ParameterizedTest
  @MethodSource("presets")
  void bothCallsRunAndUsageIsRead(String provider) throws IOException {
    play(provider);

    assertThat(server.posts).hasSize(2);
    assertThat(replies().get(0).text()).isEqualTo("Lööking.");
    assertThat(server.last().roles()).endsWith("assistant", "tool", "tool");
    List<JsonNode> messages = server.last().at("/messages").valueStream().toList();
    JsonNode calls = messages.get(messages.size() - 3).path("tool_calls");
    List<JsonNode> results = messages.subList(messages.size() - 2, messages.size());
    assertThat(results.get(0).path("content").asText()).contains("alpha");
    assertThat(results.get(1).path("content").asText()).contains("beta");
    assertThat(results.stream().map(result -> result.path("tool_call_id").asText()))
        .doesNotHaveDuplicates()
        .containsExactlyElementsOf(calls.findValuesAsText("id"));
    Usage usage = replies().get(0).usage();
    boolean caches = FakeEndpoint.fixture(provider).contains("cache");
    assertThat(List.of(usage.input(), usage.output(), usage.cached()))
        .containsExactly(900L, 50L, caches ? 600L : 0L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      openai     | {}
      deepseek   | {'reasoning_content':'Two files.'}
      kimi       | {'reasoning_content':'Two files.'}
      glm        | {'reasoning_content':'Two files.'}
      vllm       | {'reasoning':'Two files.'}
      groq       | {}
      mistral    | {}
      openrouter | {'reasoning_details':[{'type':'reasoning.text','text':'Two files.','index':0,'signature':'c2ln'},{'type':'reasoning.encrypted','data':'AAA','index':1},{'type':'reasoning.encrypted','data':'BBB','index':1}]}
      """)
  void reasoningGoesBackAsTheProviderDemands(String provider, String fields) throws IOException {
    play(provider);

    ObjectNode reply = (ObjectNode) server.last().at("/messages").findParents("tool_calls").get(0);
    assertThat(reply.<JsonNode>without(List.of("role", "content", "tool_calls")))
        .isEqualTo(tree(fields));
    assertThat(
            project.events(AgentEvent.Reasoning.class).stream()
                .map(AgentEvent.Reasoning::delta)
                .reduce("", String::concat))
        .isEqualTo(provider.equals("openai") ? "" : "Two files.");
  }

  @Test
  void geminiGetsItsSignatureBackOnTheCallThatHadIt() throws IOException {
    play("gemini");

    JsonNode calls = server.last().at("/messages").findValue("tool_calls");
    assertThat(calls.at("/0/extra_content"))
        .isEqualTo(tree("{'google':{'thought_signature':'c2ln'}}"));
    assertThat(calls.get(1).has("extra_content")).isFalse();
  }

  @Test
  void openRoutersOwnCostOutranksAPrice() throws IOException {
    project.settings("{\"prices\":{\"m\":{\"input\":100,\"output\":100}}}");
    play("openrouter");

    assertThat(replies().get(0).usage().cost()).isEqualTo(0.0042);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      openai     | high | {'max_completion_tokens':99,'reasoning_effort':'high'}
      azure      | low  | {'max_completion_tokens':99,'reasoning_effort':'low'}
      mistral    | high | {'max_tokens':99,'reasoning_effort':'high'}
      deepseek   | high | {'max_tokens':99,'thinking':{'type':'enabled'},'reasoning_effort':'high'}
      deepseek   | none | {'max_tokens':99,'thinking':{'type':'disabled'}}
      glm        | high | {'max_tokens':99,'thinking':{'type':'enabled','clear_thinking':false},'reasoning_effort':'high'}
      dashscope  | OFF  | {'max_tokens':99,'enable_thinking':false}
      llama.cpp  | none | {'max_tokens':99,'chat_template_kwargs':{'enable_thinking':false}}
      openrouter | low  | {'max_tokens':99,'reasoning':{'effort':'low'}}
      """)
  void settingsAreSentInTheProvidersOwnFields(String provider, String level, String fields)
      throws IOException {
    run("provider", provider, "reasoning", level, "maxTokens", "99");

    List<String> usual =
        List.of(
            "model",
            "stream",
            "stream_options",
            "tools",
            "messages",
            "tool_stream",
            "preserve_thinking",
            "return_progress",
            "session_id",
            "prompt_cache_key");
    assertThat(((ObjectNode) server.last().json()).<JsonNode>without(usual))
        .isEqualTo(tree(fields));
  }

  @Test
  void anUnknownServerGetsOnlyTheBasicFields() {
    run();

    assertThat(server.last().json().fieldNames())
        .toIterable()
        .containsExactly("model", "stream", "stream_options", "tools", "messages");
    assertThat(server.last().headers().getFirst("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(server.last().headers().keySet()).noneMatch(name -> name.startsWith("X-"));
    assertThat(server.gets).isEmpty();
  }

  @Test
  void claudeThroughOpenRouterIsMarkedForCachingAndKeptOnOneRoute() throws IOException {
    server.then(reads("c1", "a.txt"));
    run("provider", "openrouter", "model", "anthropic/claude-opus-4-8");

    assertThat(server.last().at("/cache_control")).isEqualTo(tree("{'type':'ephemeral'}"));
    assertThat(server.last().at("/session_id").asText())
        .isNotEmpty()
        .isEqualTo(server.posts.get(0).at("/session_id").asText());
  }

  @Test
  void azureGetsItsKeyHeaderItsPathAndItsQuery() {
    run(
        "provider",
        "azure",
        "baseUrl",
        "http://127.0.0.1:" + server.port() + "/?api-version=preview");

    assertThat(server.last().target()).isEqualTo("/openai/v1/chat/completions?api-version=preview");
    assertThat(server.last().headers().getFirst("api-key")).isEqualTo(KEY);
  }

  @Test
  void aProfileAddsHeadersAndBodyFields() throws IOException {
    project.environment.put("TEAM_TOKEN", "t0ken-of-the-team");
    profile("'headers':{'X-Team':'Token ${TEAM_TOKEN}'},'body':{'tool_stream':true}");
    run("provider", "own");

    assertThat(server.last().headers().getFirst("X-Team")).isEqualTo("Token t0ken-of-the-team");
    assertThat(server.last().at("/tool_stream").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"/", "/chat/completions", "/chat/completions/"})
  void aUrlMayBePastedWithItsEnding(String ending) {
    run("baseUrl", server.url() + ending);

    assertThat(server.last().target()).isEqualTo("/v1/chat/completions");
  }

  @Test
  void aUrlThatDiffersOnlyInItsQueryIsAnotherEndpoint() {
    try (Agent agent = builder().build()) {
      Project.slash(agent, "model", server.url() + "?team=a m");
      Project.slash(agent, "model", server.url() + "?team=b m");
      agent.run("Go.");
    }
    assertThat(server.last().target()).endsWith("?team=b");
  }
}
