package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StallTest extends AtAnEndpoint {
  private static final String TIMEOUT = "0.4s";

  /**
   * One stream that ends a reply in all three formats, each of which ignores the others' events.
   */
  private static final String DONE =
      FakeEndpoint.sse(
          FakeEndpoint.text("Done."),
          json("{'type':'response.output_text.delta','delta':'Done.'}"),
          json(
              "{'type':'content_block_start','index':9,'content_block':{'type':'text','text':'Done.'}}"),
          FakeEndpoint.finish("stop"),
          json("{'type':'response.completed','response':{'status':'completed'}}"),
          json("{'type':'message_delta','delta':{'stop_reason':'end_turn'}}"),
          json("{'type':'message_stop'}"));

  /**
   * Sends a line every 50 ms, with its number in place of {@code #}. A {@code ~} is a line feed.
   */
  private static FakeEndpoint.Answer drips(String first, String line, int times) {
    return exchange -> {
      FakeEndpoint.raw(200, first == null ? "" : FakeEndpoint.sse(json(first))).send(exchange);
      for (int at = 1; at <= times; at++) {
        exchange
            .getResponseBody()
            .write(json(line).replace('~', '\n').replace("#", "" + at).getBytes(UTF_8));
        exchange.getResponseBody().flush();
        Thread.sleep(50);
      }
      exchange.getResponseBody().write(DONE.getBytes(UTF_8));
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      chat-only||data: {'choices':[{'delta':{'content':'','reasoning_details':[{'text':''}]}}]}~~
      chat-only||data: {'choices':[{'delta':{'content':' '}}]}~~
      chat-only||data: {'choices':[{'delta':{'tool_calls':[{'index':0,'function':{'name':'read_file'}}]}}]}~~
      chat-only||data: {'prompt_progress':{'processed':7}}~~
      chat-only|{'choices':[{'delta':{'content':'Half'}}]}|:
      responses|{'type':'response.output_item.added','item':{'type':'reasoning'}}|data: {'type':'response.in_progress','sequence_number':#}~~
      messages|{'type':'content_block_start','index':0,'content_block':{'type':'thinking'}}|event: ping~data: {'type':'ping'}~~
      """)
  void aStreamThatSaysNothingTimesOut(String format, String first, String line) throws IOException {
    profile("'quirks':['" + format + "']");
    server.then(drips(first, line, 80), FakeEndpoint.raw(200, DONE));

    assertThat(run("http.timeout", TIMEOUT)).isEqualTo(done());
    assertThat(retries()).isNotEmpty().allMatch(retry -> retry.reason().contains("stalled"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      chat-only||data: {'choices':[{'delta':{'reasoning_content':'Hm. '}}]}~~
      chat-only||data: {'choices':[{'delta':{'reasoning_details':[{'type':'reasoning.encrypted','data':'x#'}]}}]}~~
      chat-only||data: {'prompt_progress':{'processed':#}}~~
      responses||data: {'type':'response.function_call_arguments.delta','delta':'x'}~~
      messages|{'type':'content_block_start','index':0,'content_block':{'type':'thinking'}}|data: {'type':'content_block_delta','index':0,'delta':{'signature':'x'}}~~
      """)
  void aModelAtWorkOutlastsTheTimeout(String format, String first, String line) throws IOException {
    profile("'quirks':['" + format + "']");
    server.then(drips(first, line, 65));

    assertThat(run("http.timeout", "1s")).isEqualTo(done());
    assertThat(retries()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"responses", "messages"})
  @Timeout(120)
  void aReplyEndsAtItsLastEventEvenIfTheConnectionStaysOpen(String format) throws IOException {
    profile("'quirks':['" + format + "']");
    server.then(FakeEndpoint.stalls(FakeEndpoint.raw(200, DONE)));

    assertThat(run()).isEqualTo(done());
  }

  @Test
  @Timeout(120)
  void anErrorThatDripsIsReadOnlyUntilTheTimeout() {
    server.then(
        exchange -> {
          FakeEndpoint.raw(503, "Busy").send(exchange);
          while (true) {
            exchange.getResponseBody().write(' ');
            exchange.getResponseBody().flush();
            Thread.sleep(50);
          }
        });

    assertThat(run("http.timeout", TIMEOUT)).isEqualTo(done());
  }

  @Test
  void aLocalServerMayBeSilentWhileItReadsALongPrompt() {
    server.then(
        exchange -> {
          Thread.sleep(1300);
          FakeEndpoint.says("Done.").send(exchange);
        });
    try (Agent agent = builder("provider", "lmstudio", "http.timeout", "1s").build()) {
      assertThat(agent.run("A long prompt. ".repeat(12_000))).isEqualTo(done());
    }
    assertThat(retries()).isEmpty();
  }
}
