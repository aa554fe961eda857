package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.fixture;
import static dev.lungo.provider.FakeEndpoint.raw;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Usage;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams that llama-server 9222 sent for SmolLM2-135M-Instruct, byte for byte. */
class RecordedStreamsTest extends AtAnEndpoint {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          read-file          | read_file   | /path    | file.txt                                      | 1224 | 1165 | 28
          run-command        | run_command | /command | python3 -m mirror                             | 1204 | 1081 | 60
          search-code        | search_code | /pattern | *.{c,h}                                       | 1123 | 1081 | 38
          write-file-escapes | write_file  | /path    | C:\\Users\\user\\Desktop\\project\\src\\todo\\ | 1242 | 1081 | 78
          """)
  void aCallAndItsUsageArriveWhole(
      String stream,
      String tool,
      String argument,
      String value,
      long input,
      long cached,
      long output)
      throws IOException {
    server.then(raw(200, fixture("recorded/" + stream)));

    run("mode", "dont-ask");

    ToolCall call = replies().get(0).calls().get(0);
    assertThat(call.name()).isEqualTo(tool);
    assertThat(Json.parse(call.arguments()).at(argument).asText()).isEqualTo(value);
    assertThat(replies().get(0).usage()).isEqualTo(new Usage(input, output, cached, null));
    assertThat(server.last().json().findValuesAsText("tool_call_id")).containsExactly(call.id());
  }

  @Test
  void aCallThatTheTokenCapCutIsNotRun() throws IOException {
    server.then(raw(200, fixture("recorded/call-cut-by-token-cap")));

    assertThat(run("maxTokens", "128")).isEqualTo(done());

    assertThat(project.events(AgentEvent.ToolStarted.class)).isEmpty();
    assertThat(server.last().text()).contains("Your reply was cut off");
  }

  @Test
  void anAnswerThatTheTokenCapCutIsNoSuccess() throws IOException {
    server.then(raw(200, fixture("recorded/text-cut-by-token-cap")));

    assertThat(run("maxTokens", "128"))
        .isInstanceOfSatisfying(
            Outcome.Stopped.class,
            stop -> assertThat(stop.reason()).contains("--max-tokens", "--continue"));
  }
}
