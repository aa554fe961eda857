package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.raw;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Usage;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.wire.SampleStreams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesTest extends AtAnEndpoint {
  private static final String NO_TOOLS =
      "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  private static final FakeEndpoint.Answer DONE =
      events(
          json("{'type':'response.output_text.delta','delta':'Done.'}"),
          json("{'type':'response.completed','response':{'status':'completed'}}"));

  private List<String> paths() {
    return server.posts.stream().map(post -> post.target().replaceAll(".*/", "")).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "gpt-6-astra, true",
    "gpt-6.1-sol, true",
    "gpt-5.6-luna, true",
    "gpt-5.5-pro, true",
    "o3-pro, true",
    "gpt-5.1-codex-max, true",
    "gpt-5.5, true",
    "gpt-5-mini, true",
    "gpt-4o, false",
    "o3, true",
    "gpt-4.1, false",
    "gpt-35-turbo, false"
  })
  void openAisModelsThatReasonAreKnownByName(String model, boolean responses) {
    assertThat(ProviderPreset.OPENAI.quirks(model).contains(Quirk.RESPONSES)).isEqualTo(responses);
    assertThat(ProviderPreset.UNKNOWN.quirks(model)).isEmpty();
  }

  @Test
  void theFixtureIsWhatTheSdkExpects() throws IOException {
    List<String> events =
        FakeEndpoint.fixture("responses")
            .lines()
            .filter(line -> line.startsWith("data: "))
            .toList();
    for (String event : events) {
      var typed =
          com.openai.core.ObjectMappers.jsonMapper()
              .readValue(event.substring(6), com.openai.models.responses.ResponseStreamEvent.class);
      assertThat(typed.isValid()).as(event).isTrue();
    }
    assertThat(events).isNotEmpty();
  }

  @Test
  void callsRunAndEncryptedReasoningGoesBackWithItsReply() throws IOException {
    server.then(raw(200, FakeEndpoint.fixture("responses")), DONE);
    try (Agent agent =
        builder(
                "provider",
                "openai",
                "model",
                "gpt-6-astra",
                "reasoning",
                "high",
                "maxTokens",
                "99")
            .build()) {
      assertThat(agent.run(new Message.User("Look.", List.of(PICTURE), true), List.of()))
          .isEqualTo(done());
    }

    assertThat(paths()).containsExactly("responses", "responses");
    assertThat(server.last().text())
        .contains(
            json("'store':false"),
            json("'effort':'high'"),
            json("'max_output_tokens':99"),
            "base64,aGVsbG8=",
            "alpha",
            "beta");
    assertThat(
            server
                .last()
                .at("/input")
                .valueStream()
                .map(
                    item ->
                        item.path("type").asText()
                            + " "
                            + item.path("id").asText(item.path("call_id").asText())))
        .endsWith(
            "reasoning rs_1",
            "message msg_1",
            "function_call fc_1",
            "function_call fc_2",
            "function_call_output call_a",
            "function_call_output call_b");
    assertThat(server.last().json().findValuesAsText("encrypted_content"))
        .containsExactly("c2VjcmV0");
    assertThat(server.last().json().findValuesAsText("phase")).containsExactly("commentary");
    String first = server.posts.get(0).text();
    assertThat(server.last().text()).startsWith(first.substring(0, first.length() - 2));
    assertThat(replies().get(0).usage()).isEqualTo(new Usage(900, 50, 600, 0.0061));
  }

  @Test
  void reasoningThatTheServerCannotDecryptIsDroppedButLaterReasoningIsNot() throws IOException {
    String stream = FakeEndpoint.fixture("responses");
    server.then(
        raw(200, stream),
        error(400, "The encrypted content for item rs_1 could not be verified."),
        raw(200, stream.replace("c2VjcmV0", "bmV3")),
        DONE);

    assertThat(run("provider", "openai", "model", "gpt-6-astra")).isEqualTo(done());
    assertThat(server.last().json().findValuesAsText("encrypted_content")).containsExactly("bmV3");
  }

  private static FakeEndpoint.Answer items(List<String> streamed, List<String> atTheEnd) {
    List<String> events = new ArrayList<>();
    for (String item : streamed) {
      events.add(json("{'type':'response.output_item.added','item':" + item + "}"));
      if (item.contains("output_text")) {
        events.add(json("{'type':'response.output_text.delta','delta':'Remark.'}"));
      }
      events.add(json("{'type':'response.output_item.done','item':" + item + "}"));
    }
    events.add(
        json(
            "{'type':'response.completed','response':{'status':'completed','output':"
                + atTheEnd
                + "}}"));
    return events(events.toArray(String[]::new));
  }

  private static String thought(int number, boolean sealed) {
    return "{'type':'reasoning','id':'rs_%d','summary':[]%s}"
        .formatted(number, sealed ? ",'encrypted_content':'sealed'" : "");
  }

  private static String remark(int number) {
    return "{'type':'message','id':'msg_%d','content':[{'type':'output_text','text':'Remark.'}]}"
        .formatted(number);
  }

  private static String call(int number) {
    return "{'type':'function_call','id':'fc_%d','call_id':'c%d','name':'read_file','arguments':'{}'}"
        .formatted(number, number);
  }

  private List<String> idsSentBack() {
    return server.last().at("/input").findValuesAsText("id");
  }

  @Test
  void itemsGoBackWholeAndInOrderAlsoAfterAResume() {
    server.then(
        items(
            List.of(
                thought(1, true),
                remark(1),
                thought(2, true),
                call(1),
                remark(2),
                thought(3, true),
                call(2)),
            List.of()),
        DONE,
        DONE);
    run("provider", "openai", "model", "gpt-5.5");
    run("provider", "openai", "model", "gpt-5.5", "continue", "true");

    assertThat(idsSentBack())
        .containsExactly("rs_1", "msg_1", "rs_2", "fc_1", "msg_2", "rs_3", "fc_2");
    assertThat(replies().get(0).text()).isEqualTo("Remark.\n\nRemark.");
  }

  @Test
  void itemsThatOverlapGoBackInTheOrderInWhichTheyBegan() {
    List<String> events = new ArrayList<>();
    for (String phase : List.of("added", "done")) {
      for (String item : List.of(thought(1, true), remark(1), call(1))) {
        events.add(json("{'type':'response.output_item." + phase + "','item':" + item + "}"));
      }
    }
    events.add(json("{'type':'response.completed','response':{'status':'completed'}}"));
    server.then(events(events.toArray(String[]::new)), DONE);
    run("provider", "openai", "model", "gpt-5.5");

    assertThat(idsSentBack()).containsExactly("rs_1", "msg_1", "fc_1");
  }

  @Test
  void reasoningThatArrivesOnlyAtTheEndGoesBackAndWithoutItNoIdDoes() {
    List<String> bare = List.of(thought(1, false), call(1));
    server.then(items(bare, List.of(thought(1, true), call(1))), DONE, items(bare, bare), DONE);

    run("provider", "azure", "model", "gpt-6-sol");
    assertThat(idsSentBack()).containsExactly("rs_1", "fc_1");
    assertThat(server.last().text()).contains("sealed");
    run("provider", "azure", "model", "gpt-6-sol");
    assertThat(idsSentBack()).isEmpty();
    assertThat(server.last().text()).contains("function_call_output");
  }

  @Test
  void reasoningThatTheFirstReleaseStoredGoesBack() throws Exception {
    server.then(DONE);
    String stored =
        json(
            "{'reasoning':{'rs_1':"
                + thought(1, true)
                + "},'message':{'id':'msg_1'},'calls':[{'id':'fc_1'}]}");
    try (ModelClient client = client(ProviderPreset.UNKNOWN, Quirk.RESPONSES)) {
      Message.Replay replay = new Message.Replay(server.url() + " m responses", stored);
      SampleStreams.ask(
          client,
          Message.User.of("Look."),
          new Message.Assistant(
              "Remark.", List.of(new ToolCall("c1", "read_file", "{}")), replay, Usage.NONE));
    }
    assertThat(idsSentBack()).containsExactly("rs_1", "msg_1", "fc_1");
  }

  @Test
  void aRefusedSummaryDoesNotTakeTheEffortWithIt() throws IOException {
    server.then(
        error(400, "Your organization must be verified to generate reasoning summaries."), DONE);

    assertThat(run("provider", "openai", "model", "gpt-5.5", "reasoning", "low")).isEqualTo(done());
    assertThat(server.posts.get(0).at("/reasoning"))
        .isEqualTo(tree("{'effort':'low','summary':'auto'}"));
    assertThat(server.last().at("/reasoning")).isEqualTo(tree("{'effort':'low'}"));
  }

  @Test
  void aRefusalThatPointsToResponsesIsFollowedAndRemembered() {
    server.then(FakeEndpoint.reads("c1", "a.txt"), error(400, NO_TOOLS), DONE, DONE);

    assertThat(List.of(run(), run())).containsOnly(done());
    assertThat(paths()).containsExactly("completions", "completions", "responses", "responses");
    assertThat(server.posts.get(2).text()).contains("function_call_output", "alpha");
  }

  @Test
  void whereAGatewayLacksResponsesReasoningIsSwitchedOff() {
    server.then(error(400, NO_TOOLS), raw(404, "Not Found"), error(400, NO_TOOLS));

    assertThat(run()).isEqualTo(done());
    assertThat(paths()).containsExactly("completions", "responses", "completions", "completions");
    assertThat(server.last().at("/reasoning_effort").asText()).isEqualTo("none");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("reasoning is off"));
  }

  @Test
  void aModelThatCanCallToolsInNoWayIsExplained() throws IOException {
    profile("'quirks':['chat-only']");
    server.then(
        error(400, NO_TOOLS),
        error(
            400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model."),
        error(400, NO_TOOLS));

    assertThat(failure()).contains("only through the Responses API");
    assertThat(paths()).containsOnly("completions");
  }

  @Test
  void aFailedResponseIsRetriedAndACutCallDoesNotRun() throws IOException {
    profile("'quirks':['responses']");
    server.then(
        events(
            json(
                "{'type':'response.failed','response':{'error':{'code':'server_error','message':'Oops'}}}")),
        events(json("{'type':'error','code':'rate_limit_exceeded','message':'Slow'}")),
        events(
            json(
                "{'type':'response.output_item.added','item':{'type':'function_call','call_id':'c','name':'write_file'}}"),
            json(
                "{'type':'response.incomplete','response':{'incomplete_details':{'reason':'max_output_tokens'}}}")),
        raw(
            200,
            json(
                "{'status':'completed','output':[{'type':'message','content':[{'type':'output_text','text':'Done.'}]}]}")));

    assertThat(run("maxTokens", "99")).isEqualTo(done());
    assertThat(retries()).hasSize(2);
    assertThat(server.last().text()).contains("was cut off");
  }
}
