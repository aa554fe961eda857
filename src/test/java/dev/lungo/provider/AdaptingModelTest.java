package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.read;
import static dev.lungo.provider.FakeEndpoint.reads;
import static dev.lungo.provider.FakeEndpoint.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Request;
import dev.lungo.provider.endpoint.ProviderPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptingModelTest extends AtAnEndpoint {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      /stream_options   | Invalid JSON payload received. Unknown name 'stream_options': Cannot find field.
      /temperature      | invalid temperature: only 1 is allowed for this model
      /reasoning_effort | property `reasoning_effort` is unsupported
      /max_tokens       | Unsupported parameter: `max_tokens` is not supported with this model. Use `max_completion_tokens` instead.
      """)
  void aRefusedFieldIsDroppedAndThatIsRemembered(String field, String refusal) {
    String[] settings = {"temperature", "0.2", "reasoning", "low", "maxTokens", "99"};
    server.then(error(400, json(refusal)));

    assertThat(List.of(run(settings), run(settings))).containsOnly(done());
    assertThat(server.posts)
        .extracting(post -> post.at(field).isMissingNode())
        .containsExactly(false, true, true);
    assertThat(server.last().json().size())
        .isEqualTo(server.posts.get(0).json().size() - (field.equals("/max_tokens") ? 0 : 1));
    assertThat(retries()).isEmpty();
  }

  @Test
  void aDroppedSettingIsReportedAndAnotherValueOrModelIsTriedAgain() {
    server.then(error(400, "Unsupported value: 'temperature' does not support 0.2"));
    run("temperature", "0.2");
    run("temperature", "1");
    run("temperature", "0.2", "model", "other");

    assertThat(project.notices())
        .filteredOn(notice -> notice.contains("refuses"))
        .containsExactly("m refuses temperature=0.2, so that is left out.");
    assertThat(server.posts)
        .extracting(post -> post.json().has("temperature"))
        .containsExactly(true, false, true, true);
  }

  @Test
  void aChangeThatDidNotHelpIsForgotten() {
    server.then(error(400, "bad stream_options"), error(400, "bad stream_options"));

    assertThat(failure()).contains("bad stream_options");
    run();
    assertThat(server.posts)
        .extracting(post -> post.json().has("stream_options"))
        .containsExactly(true, false, true);
  }

  @Test
  void aFieldOfTheUsersOwnIsNeverDropped() throws IOException {
    profile("'body':{'provider':{'data_collection':'deny'}}");
    server.then(error(400, "No provider matches"));

    assertThat(failure()).contains("No provider matches");
    assertThat(server.posts).hasSize(1);
  }

  @Test
  void aDamagedOrUnwritableQuirkCacheCostsOnlyARequest() throws IOException {
    server.then(
        error(400, "bad stream_options"),
        says("One."),
        error(400, "bad stream_options"),
        says("Two."),
        error(400, "bad stream_options"));
    run();
    Path folder = project.home.resolve(".cache/lungo/endpoints");
    Path file;
    try (Stream<Path> files = Files.list(folder)) {
      file = files.findFirst().orElseThrow();
    }
    assertThat(file).content().doesNotContain(KEY);
    Files.writeString(file, "{\"vers");
    assertThat(run()).isEqualTo(new Outcome.Answered("Two."));

    Files.delete(file);
    Files.delete(folder);
    Files.writeString(folder, "not a folder");
    assertThat(run()).isEqualTo(done());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      400 | The reasoning_content in the thinking mode must be passed back to the API.     | /messages/2/reasoning_content | ''
      400 | reasoning_content is missing in assistant tool call message at index 2         | /messages/2/reasoning_content | ''
      400 | Function call is missing a thought_signature in functionCall parts.            | /messages/2/tool_calls/0/extra_content/google/thought_signature | 'skip_thought_signature_validator'
      400 | Unexpected role `user` after role `tool`                                       | /messages/4/role | 'assistant'
      500 | Conversation roles must alternate user/assistant/user/assistant                | /messages/5/content | 'Two.\\n\\nThree.'
      400 | Unsupported value: `messages[0].role` does not support `system` with this model | /messages/0/role | 'developer'
      500 | System role not supported                                                      | /messages/0/content | 'Be brief.\\n\\nOne.'
      400 | Invalid value for `content`: expected a string, got null.                      | /messages/2/content | ''
      400 | Unknown name 'const' at tools[0].function_declarations[0].parameters           | /tools/0/function/parameters/properties/const | {'enum':['x']}
      """)
  void aQuirkIsLearnedFromARefusal(int status, String refusal, String where, String expected)
      throws Exception {
    server.then(error(status, json(refusal)));
    Request request =
        new Request(
            "Be brief.",
            List.of(
                Message.User.of("One."),
                new Message.Assistant("", List.of(new ToolCall("c1", "t", "{}"))),
                new Message.ToolResult("c1", "t", ToolOutput.ok("r")),
                Message.User.of("Two."),
                Message.User.note("Three.")),
            List.of(
                new ToolSpec(
                    "t",
                    "T.",
                    json("{'properties':{'const':{'const':'x','additionalProperties':false}}}"))));
    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      client.reply(request, new Turn(new Transcript(), event -> {}));
    }

    assertThat(server.posts).hasSize(2);
    assertThat(server.posts.get(0).at(where)).isNotEqualTo(tree(expected));
    assertThat(server.last().at(where)).isEqualTo(tree(expected));
  }

  @Test
  void idsAreShortenedInCallAndResultAlike() {
    server.then(
        reads("call_with_a_long_id", "a.txt"),
        error(
            400,
            "Tool call id was call_with_a_long_id but must be a-z, A-Z, 0-9, with a length of 9."));

    assertThat(run()).isEqualTo(done());
    assertThat(server.last().json().findValue("tool_call_id").asText())
        .matches("[a-z0-9]{9}")
        .isEqualTo(server.last().json().findValue("tool_calls").at("/0/id").asText());
  }

  @Test
  void reasoningIsStrippedForAServerThatRefusesIt() {
    server.then(
        events(delta("{'reasoning_content':'Hm.'}"), read("c1", "a.txt"), finish("stop")),
        error(400, "'messages.2' : property 'reasoning_content' is unsupported"));

    assertThat(run()).isEqualTo(done());
    assertThat(server.posts)
        .extracting(post -> post.text().contains("Hm."))
        .containsExactly(false, true, false);
  }

  @Test
  void toolsPastAServersLimitAreLeftOut() throws Exception {
    server.then(
        error(400, "Invalid 'tools': array too long. Expected an array with maximum length 128"));
    List<ToolSpec> many =
        IntStream.range(0, 130).mapToObj(at -> new ToolSpec("t" + at, "T.", "{}")).toList();
    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      client.reply(
          new Request("", List.of(Message.User.of("Hi.")), many),
          new Turn(new Transcript(), event -> {}));
    }

    assertThat(server.posts).extracting(post -> post.at("/tools").size()).containsExactly(130, 128);
  }

  private Outcome show(Message.Image image) {
    try (Agent agent = builder().build()) {
      return agent.run(new Message.User("Look.", List.of(image), true), List.of());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 | false | this model does not support image input
      404 | false | No endpoints found that support image input
      400 | false | unknown variant `image_url`, expected `text`
      400 | false | messages[1].content must be a string
      400 | true  | You uploaded an unsupported image. Please make sure your image is valid.
      """)
  void aRefusedImageBecomesANote(int status, boolean seesOthers, String refusal) {
    server.then(error(status, refusal));

    assertThat(show(PICTURE)).isEqualTo(done());
    assertThat(server.posts.get(0).text()).contains("data:image/png;base64,aGVsbG8=");
    assertThat(server.last().text()).contains("An image is left out").doesNotContain("aGVsbG8=");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("refuses an image"));

    show(new Message.Image("image/png", "b3RoZXI="));
    assertThat(server.posts).hasSize(3);
    assertThat(server.last().text().contains("b3RoZXI=")).isEqualTo(seesOthers);
  }

  @Test
  void aCapThatOverflowsTheWindowIsLiftedForThatRequestAlone() {
    server.then(
        error(
            400,
            "This model's maximum context length is 32768 tokens. However, you requested 34000 tokens (4000 in the messages, 30000 in the completion)."),
        reads("c1", "a.txt"));

    assertThat(run("maxTokens", "30000")).isEqualTo(done());
    assertThat(server.posts)
        .extracting(post -> post.text().contains("_tokens\":30000"))
        .containsExactly(true, false, true);
  }
}
