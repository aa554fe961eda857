package dev.lungo.provider;

import static dev.lungo.provider.FakeClaude.REDACTS;
import static dev.lungo.provider.FakeClaude.THINKS;
import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.raw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest extends AtAnEndpoint {
  private FakeClaude claude;

  @BeforeEach
  void serve() {
    claude = new FakeClaude(server);
  }

  private AgentBuilder anthropic(String... settings) {
    return builder(
        Stream.concat(
                Stream.of("provider", "anthropic", "model", "claude-opus-4-8"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private void finishes(String... settings) {
    try (Agent agent = anthropic(settings).build()) {
      assertThat(agent.run("Do the task.")).isEqualTo(done());
    }
  }

  private List<String> blocks(int message) {
    return server
        .last()
        .at("/messages/" + message + "/content")
        .valueStream()
        .map(block -> block.path("type").asText())
        .toList();
  }

  @Test
  void blocksGoBackSignedAndInOrderAndResultsShareOneMessage() {
    server.then(
        claude.replies(THINKS, "First.", REDACTS, "a.txt", THINKS, "none.txt"),
        claude.replies("Done."));
    try (Agent agent = anthropic().build()) {
      assertThat(agent.run(new Message.User("Look.", List.of(PICTURE), true), List.of()))
          .isEqualTo(done());
    }

    assertThat(claude.refusals).isZero();
    assertThat(server.last().target()).isEqualTo("/v1/messages");
    assertThat(server.last().headers().get("x-api-key")).containsExactly(KEY);
    assertThat(blocks(0)).contains("text", "image");
    assertThat(blocks(1))
        .containsExactly(
            "thinking", "text", "redacted_thinking", "tool_use", "thinking", "tool_use");
    assertThat(server.last().at("/messages/2/content/0").toString())
        .contains("alpha")
        .doesNotContain("is_error");
    assertThat(server.last().at("/messages/2/content/1/is_error").asBoolean()).isTrue();
    assertThat(project.events(AgentEvent.Reasoning.class))
        .extracting(AgentEvent.Reasoning::delta)
        .startsWith("Let me ", "see. ");
  }

  @Test
  void eachRequestReadsAllOfTheLastFromTheCacheAndIsPricedSo() {
    List<String> many = new ArrayList<>(List.of(THINKS));
    for (int at = 0; at < 15; at++) {
      many.add("file" + at + ".txt");
    }
    server.then(
        claude.replies(THINKS, "a.txt"),
        claude.replies(many.toArray(String[]::new)),
        claude.replies("b.txt"),
        claude.replies("Done."));
    finishes();

    long before = 0;
    for (Message.Assistant reply : replies()) {
      Usage usage = reply.usage();
      assertThat(usage.cached()).isEqualTo(before);
      assertThat(usage.cacheWritten()).isPositive().isEqualTo(usage.input() - before);
      assertThat(usage.cost())
          .isCloseTo((before * 0.5 + usage.cacheWritten() * 6.25 + 50 * 25) / 1e6, within(1e-9));
      before = usage.input();
    }
    assertThat(replies()).hasSize(4);
    assertThat(server.posts)
        .as("one connection")
        .extracting(FakeEndpoint.Post::port)
        .containsOnly(server.last().port());
  }

  @Test
  void aResumedSessionKeepsItsThinkingAndItsCache() {
    server.then(
        claude.replies(THINKS, "a.txt"), claude.replies(THINKS, "Done."), claude.replies("Done."));
    finishes();
    finishes("continue", "true");

    assertThat(claude.refusals).isZero();
    assertThat(server.last().json().findValues("signature")).hasSize(2);
    assertThat(replies().get(2).usage().cached()).isEqualTo(replies().get(1).usage().input());
  }

  @Test
  void afterTheHistoryChangesOldThinkingIsDroppedOnceAndNewThinkingIsKept() throws Exception {
    server.then(
        claude.replies(THINKS, "One."), claude.replies(THINKS, "Two."), claude.replies("Three."));
    Message.User summary = Message.User.note("A summary in place of the first prompt.");
    Message.User more = Message.User.of("More.");
    Message.Assistant one;
    Message.Assistant two;
    try (ModelClient client = client(ProviderPreset.UNKNOWN, Quirk.MESSAGES)) {
      one = SampleStreams.ask(client, Message.User.of("Begin."));
      two = SampleStreams.ask(client, summary, one, more);
    }
    try (ModelClient resumed = client(ProviderPreset.UNKNOWN, Quirk.MESSAGES)) {
      SampleStreams.ask(resumed, summary, one, more, two, more);
    }

    assertThat(claude.refusals).isOne();
    assertThat(List.of(blocks(1), blocks(3)))
        .containsExactly(List.of("text"), List.of("thinking", "text"));
  }

  @Test
  void aCompactedConversationGoesOnWithThinking() throws IOException {
    project.write("long.txt", "A line of text that takes some room.\n".repeat(600));
    server.then(
        claude.replies(THINKS, "long.txt"),
        claude.replies(THINKS, "Done."),
        claude.replies(THINKS, "a.txt"),
        claude.replies(THINKS, "Done."),
        claude.replies("The summary."),
        claude.replies(THINKS, "b.txt"),
        claude.replies("Done."));
    try (Agent agent = anthropic().build()) {
      agent.run("One.");
      agent.run("Two.");
      Project.slash(agent, "compact", "");
      assertThat(agent.run("Three.")).isEqualTo(done());
    }

    assertThat(server.last().text()).contains("The summary.", "beta", "adaptive");
    assertThat(server.last().json().findValues("signature")).hasSize(1);
  }

  @Test
  void anotherModelGetsTheCallsWithoutTheThinking() {
    server.then(
        FakeEndpoint.reads("functions.read_file:0", "a.txt"),
        FakeEndpoint.says("Done."),
        claude.replies(THINKS, "b.txt"),
        claude.replies("Done."),
        claude.replies("Done."));
    run();
    try (Agent agent = anthropic("continue", "true").build()) {
      agent.run("Two.");
      Project.slash(agent, "model", "claude-sonnet-5");
      assertThat(agent.run("Three.")).isEqualTo(done());
    }

    assertThat(claude.refusals).isZero();
    assertThat(server.last().text()).contains("alpha", "beta").doesNotContain("signature");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      claude-opus-4-8|||{'type':'adaptive','display':'summarized'}|
      claude-opus-5-5|reasoning|minimal|{'type':'adaptive','display':'summarized'}|low
      claude-opus-4-8|reasoning|none|{'type':'disabled'}|
      claude-sonnet-4-6|temperature|0.2||
      claude-haiku-4-5||||
      claude-haiku-4-5-20251001|reasoning|high|{'type':'enabled','budget_tokens':16384}|
      claude-sonnet-4-20250514|reasoning|low|{'type':'enabled','budget_tokens':4096}|
      """)
  void thinkingIsAskedForInTheModelsOwnForm(
      String model, String key, String value, String thinking, String effort) {
    server.then(claude.replies("Done."));
    finishes(
        key == null ? new String[] {"model", model} : new String[] {"model", model, key, value});

    assertThat(server.last().at("/thinking").toString())
        .isEqualTo(thinking == null ? "" : json(thinking));
    assertThat(server.last().at("/output_config/effort").textValue()).isEqualTo(effort);
  }

  @Test
  void anOlderModelUnderAnotherNameTeachesItsCapAndItsThinking() {
    server.then(
        error(
            400,
            "max_tokens: 64000 > 32000, which is the maximum allowed number of output tokens for claude-opus-4-1-20250805"),
        error(400, "adaptive thinking is not supported on this model"),
        claude.replies("Done."),
        claude.replies("Done."));
    finishes("model", "team-model", "reasoning", "high");
    finishes("model", "team-model", "reasoning", "high");

    assertThat(server.posts).hasSize(4);
    assertThat(server.last().at("/max_tokens").asInt()).isEqualTo(32_000);
    assertThat(server.last().at("/thinking/budget_tokens").asInt()).isEqualTo(16_000);
    assertThat(server.last().headers().getFirst("anthropic-beta")).startsWith("interleaved");
  }

  @Test
  void aGatewayThatHasOnlyMessagesIsFoundAndMayRefuseToStreamArguments() {
    server.then(
        raw(404, "Not Found"),
        error(400, "tools.0.custom.eager_input_streaming: Extra inputs are not permitted"),
        claude.replies("Done."));

    assertThat(run("model", "claude-opus-4-8")).isEqualTo(done());
    assertThat(server.posts.get(1).at("/tools/0/eager_input_streaming").asBoolean()).isTrue();
    assertThat(server.last().target()).endsWith("/messages");
    assertThat(server.last().text()).contains("cache_control").doesNotContain("eager");
  }

  @Test
  void overloadAndABrokenStreamAreRetried() {
    String overloaded =
        json("{'type':'error','error':{'type':'overloaded_error','message':'Overloaded'}}");
    String text =
        json(
            "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'Half'}}");
    server.then(
        raw(529, overloaded), events(text, overloaded), events(text), claude.replies("Done."));
    finishes();

    assertThat(retries()).hasSize(3);
  }

  @Test
  void anOverflowNamesTheWindowAndACapThatDoesNotFitIsLowered() throws Exception {
    server.then(
        error(
            400,
            "input length and `max_tokens` exceed context limit: 150000 + 64000 > 200000, decrease input length or `max_tokens` and try again"),
        claude.replies("Done."),
        error(400, "prompt is too long: 210000 tokens > 200000 maximum"));
    try (ModelClient client = client(ProviderPreset.UNKNOWN, Quirk.MESSAGES)) {
      assertThat(SampleStreams.ask(client, Message.User.of("Hi.")).text()).isEqualTo("Done.");
      assertThatThrownBy(() -> SampleStreams.ask(client, Message.User.of("Hi.")))
          .isInstanceOf(ModelException.Overflow.class);
      assertThat(client.contextWindow()).hasValue(200_000);
    }
    assertThat(server.posts)
        .extracting(post -> post.at("/max_tokens").asInt())
        .containsExactly(64_000, 16_000, 64_000);
  }

  @Test
  void aRefusalAndAnEmptyBalanceFailAtOnce() {
    server.then(
        events(json("{'type':'message_delta','delta':{'stop_reason':'refusal'}}")),
        error(400, "Your credit balance is too low to access the Anthropic API."));

    assertThat(failure("provider", "anthropic")).contains("content filter");
    assertThat(failure("provider", "anthropic")).contains("Add credit");
    assertThat(server.posts).hasSize(2);
  }

  @Test
  void aReplyThatIsNotStreamedAndASchemaWithAUnionWork() throws Exception {
    server.then(
        raw(
            200,
            json(
                "{'type':'message','content':[{'type':'tool_use','id':'t1','name':'find','input':{'a':'x'}}],'stop_reason':'tool_use'}")));
    ToolSpec tool =
        new ToolSpec(
            "find", "Find.", json("{'oneOf':[{'properties':{'a':{}}},{'properties':{'b':{}}}]}"));
    try (ModelClient client = client(ProviderPreset.UNKNOWN, Quirk.MESSAGES)) {
      Request request = new Request("", List.of(Message.User.of("Hi.")), List.of(tool));
      assertThat(
              client
                  .reply(request, new Turn(new Transcript(), event -> {}))
                  .calls()
                  .get(0)
                  .arguments())
          .isEqualTo(json("{'a':'x'}"));
    }
    assertThat(server.last().at("/tools/0/input_schema"))
        .isEqualTo(tree("{'type':'object','properties':{'a':{},'b':{}}}"));
  }

  @Test
  void settingsThatWereWrittenForChatCompletionsKeepWorking() throws IOException {
    server.then(raw(404, "Not Found"));
    finishes();
    assertThat(server.last().target()).endsWith("/chat/completions");

    project.settings(json("{'providers':{'anthropic':{'body':{'seed':1}}}}"));
    server.then(error(400, "seed: Extra inputs are not permitted"));
    finishes("model", "claude-sonnet-5");
    assertThat(server.last().target()).endsWith("/chat/completions");
    assertThat(server.posts).hasSize(4);
  }
}
