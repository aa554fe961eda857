package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.raw;
import static dev.lungo.provider.FakeEndpoint.reads;
import static dev.lungo.provider.FakeEndpoint.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Request;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a conversation becomes on the wire. */
class WireHistoryTest extends AtAnEndpoint {

  private JsonNode sent(Message... messages) throws Exception {
    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      SampleStreams.ask(client, messages);
    }
    return server.last().at("/messages");
  }

  @ParameterizedTest
  @ValueSource(strings = {"openai", "deepseek", "openrouter", "gemini", "mistral", "lmstudio"})
  void eachRequestExtendsTheLastByteForByte(String provider) throws IOException {
    String stream = FakeEndpoint.fixture(provider);
    server.then(raw(200, stream), reads("c1", "missing.txt"), says("One 😀."), raw(200, stream));
    try (Agent agent = builder("provider", provider).build()) {
      agent.run("First.");
      agent.run(new Message.User("Second.", List.of(PICTURE), true), List.of("b.txt"));
    }

    assertThat(server.posts).hasSize(5);
    for (int at = 1; at < 5; at++) {
      String before = server.posts.get(at - 1).text();
      assertThat(server.posts.get(at).text())
          .startsWith(before.substring(0, before.length() - "]}".length()) + ",");
    }
  }

  @Test
  void aRewrittenConversationIsEncodedAnew() throws Exception {
    Message first = Message.User.of("One.");
    Message reply = new Message.Assistant("Yes.", List.of());
    Turn turn = new Turn(new Transcript(), event -> {});
    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      client.reply(
          new Request("A", List.of(first, reply, Message.User.of("Long.")), List.of()), turn);
      client.reply(
          new Request("A", List.of(first, reply, Message.User.of("Short.")), List.of()), turn);
      client.reply(new Request("", List.of(reply, first), List.of()), turn);
      client.reply(new Request("", List.of(first, reply, first), List.of()), turn);
    }

    assertThat(server.posts)
        .extracting(post -> String.join(" ", post.json().findValuesAsText("content")))
        .containsExactly("A One. Yes. Long.", "A One. Yes. Short.", "Yes. One.", "One. Yes. One.");
  }

  @Test
  void aDamagedConversationIsMadeValid() throws Exception {
    JsonNode messages =
        sent(
            Message.User.of("Half a pair \ud83d."),
            new Message.Assistant(" ", List.of()),
            new Message.ToolResult("orphan", "read_file", ToolOutput.ok("lost")),
            new Message.Assistant(
                "",
                List.of(
                    new ToolCall("x", "read_file", "{\"path\": \"a"),
                    new ToolCall("y", "read_file", "{\"path\":\"a\",}"))),
            Message.User.note("Meanwhile."),
            new Message.ToolResult("x", "read_file", ToolOutput.ok("")));

    assertThat(messages)
        .isEqualTo(
            tree(
                """
        [{'role':'user','content':'Half a pair ?.'},
         {'role':'assistant','content':null,'tool_calls':[
           {'id':'x','type':'function','function':{'name':'read_file','arguments':'{}'}},
           {'id':'y','type':'function','function':{'name':'read_file','arguments':'{\\'path\\':\\'a\\'}'}}]},
         {'role':'tool','tool_call_id':'x','content':'(no output)'},
         {'role':'tool','tool_call_id':'y','content':'The call was interrupted, and has no result.'},
         {'role':'user','content':'Meanwhile.'}]"""));
  }

  @Test
  void foreignAndRepeatedIdsAreRemappedWithTheirResults() throws Exception {
    List<String> ids = List.of("functions.read_file:0", "x".repeat(41), "same", "same");
    List<Message> history = new ArrayList<>();
    history.add(
        new Message.Assistant(
            "", ids.stream().map(id -> new ToolCall(id, "read_file", "{}")).toList()));
    ids.forEach(
        id ->
            history.add(
                new Message.ToolResult(id, "read_file", ToolOutput.ok("r" + history.size()))));

    JsonNode messages = sent(history.toArray(Message[]::new));

    assertThat(messages.findValuesAsText("id"))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("\\w{1,40}"))
        .isEqualTo(messages.findValuesAsText("tool_call_id"));
    assertThat(messages.findValuesAsText("content")).endsWith("r1", "r2", "r3", "r4");
  }

  @Test
  void aToolsImageFollowsAllTheResults() throws Exception {
    JsonNode messages =
        sent(
            new Message.Assistant(
                "",
                List.of(
                    new ToolCall("x", "read_file", "{}"), new ToolCall("y", "read_file", "{}"))),
            new Message.ToolResult(
                "x",
                "read_file",
                new ToolOutput(ToolOutput.Status.OK, "A picture.", List.of(PICTURE), null)),
            new Message.ToolResult("y", "read_file", ToolOutput.ok("Text.")));

    assertThat(server.last().roles()).containsExactly("assistant", "tool", "tool", "user");
    assertThat(messages.at("/3/content/1/image_url/url").asText())
        .isEqualTo("data:image/png;base64,aGVsbG8=");
  }

  @Test
  void toolNamesAreMadePlainAndMappedBack() throws Exception {
    List<ToolSpec> tools =
        Stream.of("db.query", "db/query", "n".repeat(70))
            .map(name -> new ToolSpec(name, "T.", "{}"))
            .toList();
    server.then(
        exchange ->
            events(
                    delta(
                        "{'tool_calls':[{'function':{'name':'"
                            + server.last().at("/tools/1/function/name").asText()
                            + "'}}]}"),
                    finish("stop"))
                .send(exchange));

    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      Message.Assistant reply =
          client.reply(
              new Request("", List.of(Message.User.of("Hi.")), tools),
              new Turn(new Transcript(), event -> {}));
      assertThat(reply.calls()).extracting(ToolCall::name).containsExactly("db/query");
    }
    assertThat(server.last().at("/tools").findValuesAsText("name"))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[\\w-]{1,64}"));
  }

  @Test
  void reasoningInTagsGoesBackInTags() {
    server.then(says("<think>Hm.</think>Yes."));
    try (Agent agent = builder().build()) {
      assertThat(agent.run("One.")).isEqualTo(new Outcome.Answered("Yes."));
      agent.run("Two.");
    }

    assertThat(server.last().json().findValuesAsText("content"))
        .contains("<think>Hm.</think>\n\nYes.");
  }

  @Test
  void switchingProviderLeavesKeyAndReasoningBehindAndMakesTheHistoryValid() throws IOException {
    server.then(raw(200, FakeEndpoint.fixture("kimi")));
    try (FakeEndpoint other = new FakeEndpoint()) {
      project.settings(
          FakeEndpoint.json(
              "{'providers':{'gemini':{'baseUrl':'"
                  + other.url()
                  + "','model':'g'},'deepseek':{'baseUrl':'"
                  + other.url()
                  + "'}}}"));
      try (Agent agent = builder("provider", "kimi").build()) {
        agent.run("One.");
        assertThat(Project.slash(agent, "model", "gemini").toString())
            .contains("Now asking g at gemini.");
        agent.run("Two.");
        Project.slash(agent, "model", "deepseek d:1/x");
        agent.run("Three.");
        assertThat(agent.controls().status().model()).isEqualTo("d:1/x");
      }

      assertThat(server.last().text()).contains("functions.read_file:0", "Two files.");
      assertThat(other.posts)
          .allSatisfy(
              post -> {
                assertThat(post.text())
                    .contains("alpha")
                    .doesNotContain("functions.read_file:0", "Two files.");
                assertThat(post.headers().getFirst("Authorization")).isNull();
              });
      assertThat(other.posts.get(0).json().findValuesAsText("thought_signature"))
          .containsExactly("skip_thought_signature_validator");
      assertThat(other.last().json().findValuesAsText("reasoning_content"))
          .containsExactly("", "", "");
    }
  }

  @Test
  void modelAloneOffersTheEndpointsModelsAndAWrongProviderChangesNothing() {
    server.page("/v1/models", "{'data':[{'id':'m'},{'id':'big'}]}");
    try (Agent agent = builder().build()) {
      assertThat(Project.slash(agent, "model", "nowhere x").toString())
          .contains("There is no provider");
      SlashCommand.Choice choice = (SlashCommand.Choice) agent.controls().interpret("/model", true);
      assertThat(choice.title()).startsWith("The model is m at");
      assertThat(choice.options())
          .extracting(SlashCommand.Option::label)
          .containsExactly("m", "big");
      choice = (SlashCommand.Choice) agent.controls().run(choice.options().get(1).handler(), "");
      agent.controls().run(choice.options().get(0).handler(), "");
      agent.run("Hi.");
    }

    assertThat(server.last().at("/model").asText()).isEqualTo("big");
    assertThat(server.last().headers().getFirst("Authorization")).endsWith(KEY);
  }
}
