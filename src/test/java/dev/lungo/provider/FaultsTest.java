package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.raw;
import static dev.lungo.provider.FakeEndpoint.read;
import static dev.lungo.provider.FakeEndpoint.reads;
import static dev.lungo.provider.FakeEndpoint.stalls;
import static dev.lungo.provider.FakeEndpoint.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerError;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends AtAnEndpoint {

  private static ServerError serverError(
      String provider, int status, String body, Map<String, List<String>> headers) {
    Endpoint endpoint =
        SampleStreams.endpoint(
            "http://unused.invalid", ProviderPreset.named(provider).orElseThrow());
    return new ServerError(endpoint, status, headers, json(body));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      openai     | 429 | TRANSIENT     | {'error':{'message':'Rate limit reached on tokens per min.','code':'rate_limit_exceeded'}}
      openai     | 429 | TRANSIENT     | {'error':{'code':'slow_down'}}
      openai     | 429 | PERMANENT       | {'error':{'message':'You exceeded your current quota','type':'insufficient_quota'}}
      openai     | 429 | PERMANENT       | {'error':{'code':'credit_balance_exhausted'}}
      openai     | 429 | PERMANENT       | {'error':{'code':'project_spend_limit_exceeded'}}
      openai     | 429 | PERMANENT       | {'error':{'code':'organization_usage_limit_exceeded'}}
      openai     | 429 | PERMANENT       | {'error':{'message':'Request too large for m on tokens per min (TPM): Limit 30000'}}
      anthropic  | 529 | TRANSIENT     | {'type':'error','error':{'type':'overloaded_error','message':'Overloaded'}}
      anthropic  | 429 | PERMANENT       | {'error':{'type':'enforced_spend_limit_reached'}}
      deepseek   | 402 | PERMANENT       | {'error':{'message':'Insufficient Balance'}}
      deepseek   | 503 | TRANSIENT     | <html><body>Service Unavailable</body></html>
      openrouter | 402 | PERMANENT       | {'error':{'code':402,'message':'Buy more'}}
      openrouter | 0   | TRANSIENT     | {'error':{'code':502,'message':'Upstream','metadata':{'error_type':'provider_unavailable'}}}
      openrouter | 0   | PERMANENT       | {'error':{'code':401,'message':'No auth'}}
      gemini     | 429 | TRANSIENT     | [{'error':{'code':429,'message':'You exceeded your current quota','details':[{'quotaId':'RequestsPerMinute-FreeTier'}]}}]
      gemini     | 429 | DAILY_LIMIT | [{'error':{'details':[{'quotaId':'RequestsPerDayPerProject'},{'retryDelay':'7s'}]}}]
      gemini     | 400 | PERMANENT       | [{'error':{'message':'API key not valid. Please pass a valid API key.'}}]
      dashscope  | 429 | TRANSIENT     | {'error':{'message':'Allocated quota exceeded','code':'insufficient_quota'}}
      dashscope  | 429 | PERMANENT       | {'error':{'message':'Free allocated quota exceeded.','code':'insufficient_quota'}}
      dashscope  | 400 | PERMANENT       | {'error':{'code':'Arrearage'}}
      groq       | 413 | PERMANENT       | {'error':{'message':'Request too large on tokens per minute (TPM), please reduce your message size'}}
      groq       | 400 | BAD_CALL    | {'error':{'message':'Failed to call a function.','code':'tool_use_failed'}}
      groq       | 429 | TRANSIENT     | {'error':{'message':'Rate limit reached. Please reduce the length of the messages.'}}
      xai        | 429 | PERMANENT       | {'code':'Exhausted','error':'Your team has either used all available credits or reached its limit.'}
      kimi       | 403 | PERMANENT       | {'error':{'type':'exceeded_current_quota_error'}}
      kimi       | 429 | PERMANENT       | {'error':{'message':'suspended due to insufficient balance'}}
      glm        | 429 | PERMANENT       | {'error':{'code':'1113','message':'余额不足'}}
      glm        | 429 | TRANSIENT     | {'error':{'code':'1302','message':'High concurrency'}}
      llama.cpp  | 500 | REFUSED     | {'error':{'code':500,'message':'image input is not supported'}}
      llama.cpp  | 503 | TRANSIENT     | {'error':{'code':503,'message':'Loading model'}}
      """)
  void anErrorIsClassifiedByItsText(
      String provider, int status, RequestFailure.Kind kind, String body) {
    assertThat(serverError(provider, status, body, Map.of()).toFailure().kind).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      400 | 128000  | This model`s maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens.
      400 | 272000  | Input tokens exceed the configured limit of 272,000 tokens.
      400 | 200000  | prompt is too long: 213462 tokens > 200000 maximum
      413 | 0       | request_too_large
      400 | 1048575 | The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)
      400 | 32768   | Prompt contains 40000 tokens, too large for model with 32768 maximum context length
      400 | 0       | Please reduce the length of the messages or completion.
      400 | 131072  | This model`s maximum prompt length is 131072 but the request contains 537812 tokens.
      400 | 262144  | Your request exceeded model token limit: 262144 (requested: 291351)
      400 | 0       | Prompt exceeds max length
      400 | 0       | 超长','code':'1261
      400 | 30720   | Range of input length should be [1, 30720]
      500 | 4096    | too big','type':'exceed_context_size_error','n_ctx':4096,'x':'
      0   | 0       | Context size has been exceeded.
      400 | 0       | The number of tokens to keep from the initial prompt is greater than the context length
      400 | 0       | prompt too long; exceeded max context length by 1000 tokens
      """)
  void anOverflowIsKnownAndNamesTheWindow(int status, int window, String message) {
    ServerError serverError =
        serverError("openai", status, "{'error':{'message':'" + message + "'}}", Map.of());

    assertThat(serverError.toFailure().kind).isEqualTo(RequestFailure.Kind.OVERFLOW);
    assertThat(serverError.window()).isEqualTo(window);
  }

  @Test
  void aDelayIsReadWhereverItIsStated() {
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));

    assertThat(
            serverError(
                    "azure",
                    429,
                    "",
                    Map.of("retry-after-ms", List.of("1500"), "retry-after", List.of("2")))
                .delay())
        .contains(Duration.ofMillis(1500));
    assertThat(serverError("openai", 429, "", Map.of("Retry-After", List.of("90"))).delay())
        .contains(Duration.ofSeconds(90));
    assertThat(
            serverError("openai", 429, "", Map.of("Retry-After", List.of(date)))
                .delay()
                .orElseThrow()
                .toMinutes())
        .isBetween(50L, 60L);
    assertThat(serverError("gemini", 429, "[{'retryDelay': '7s'}]", Map.of()).delay())
        .contains(Duration.ofSeconds(7));
    assertThat(serverError("openai", 429, "", Map.of("Retry-After", List.of("soon"))).delay())
        .isEmpty();
  }

  @Test
  void transientFailuresAreRetriedAndWhatTheyStreamedIsDiscarded() {
    server.then(
        error(402, "Busy", "Retry-After-Ms", "50", "Retry-After", "1"),
        error(500, "Oops"),
        events(text("Half")),
        events(text("Other half"), json("{'error':{'code':502,'message':'Upstream'}}"), "[DONE]"),
        events(read("c1", "a.txt"), "{\"choices\":[{"));

    assertThat(run()).isEqualTo(done());
    assertThat(retries()).extracting(AgentEvent.Retrying::attempt).containsExactly(1, 2, 3, 4, 5);
    assertThat(retries().get(0).delay()).isBetween(Duration.ofMillis(50), Duration.ofMillis(60));
    assertThat(server.posts).extracting(FakeEndpoint.Post::text).containsOnly(server.last().text());
    assertThat(replies()).hasSize(1);
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).usage().input())
        .isEqualTo(4 * replies().get(0).usage().input());
  }

  @Test
  void retriesEndAndTheConversationGoesOn() {
    server.then(error(500, "Oops"), error(500, "Oops"), error(500, "Oops"));

    try (Agent agent = builder("http.retries", "2").build()) {
      assertThat(agent.run("One.").toString()).contains("answered 500: Oops.", "3 tries");
      assertThat(agent.run("Two.")).isEqualTo(done());
    }
  }

  @Test
  void aBadKeyIsNotRetriedNorShown() {
    server.then(error(401, "Incorrect API key provided: " + KEY + "\u001b[2J\nSee the docs"));

    assertThat(failure())
        .contains("401", "[key]", "Check the key from")
        .doesNotContain(KEY, "\u001b", "\n");
    assertThat(server.posts).hasSize(1);
  }

  @Test
  void aLongRetryDelayIsReportedInsteadOfAwaited() {
    server.then(error(429, "Slow down", "Retry-After", "3600"));

    assertThat(failure()).contains("60 minutes");
  }

  @Test
  void aRedirectIsNotFollowed() throws IOException {
    try (FakeEndpoint elsewhere = new FakeEndpoint()) {
      server.then(raw(307, "", "Location", elsewhere.url()));

      assertThat(failure()).contains("redirects to " + elsewhere.url());
      assertThat(elsewhere.posts).isEmpty();
    }
  }

  @Test
  void aWrongUrlIsNamedAsTheCause() {
    server.then(
        raw(404, "404 page not found"),
        raw(200, "<!doctype html>\n<p>Welcome</p>"),
        error(404, "model \"m\" not found"));

    assertThat(List.of(failure(), failure()))
        .allMatch(reason -> reason.contains("Check the base URL"));
    assertThat(failure()).contains("Check the model's name");
    server.close();
    assertThat(failure()).contains("Cannot reach 127.0.0.1:" + server.port(), "Start the server");
    assertThat(retries()).hasSize(1);
  }

  @Test
  void theModelIsToldOfACallThatItsServerRejected() {
    server.then(
        events(
            json(
                "{'error':{'message':'Tool call validation failed: missing path','code':'tool_use_failed'}}")),
        FakeEndpoint.reads("c1", "a.txt"));

    assertThat(run()).isEqualTo(done());
    assertThat(server.last().text()).containsSubsequence("was rejected", "missing path", "alpha");
  }

  @Test
  void aStalledStreamIsRetried() {
    FakeEndpoint.Answer queueing =
        exchange -> {
          raw(200, "").send(exchange);
          while (true) {
            exchange.getResponseBody().write(": keep-alive\n\n".getBytes(StandardCharsets.UTF_8));
            exchange.getResponseBody().flush();
            Thread.sleep(20);
          }
        };
    server.then(stalls(events(text("Half"))), queueing);

    assertThat(run("http.timeout", "0.7s")).isEqualTo(done());
    assertThat(retries()).hasSize(2).allMatch(retry -> retry.reason().contains("stalled"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"before the headers", "after the headers", "between retries"})
  void cancellingEndsTheWait(String when) throws Exception {
    server.then(
        switch (when) {
          case "before the headers" -> stalls(exchange -> {});
          case "after the headers" -> stalls(events(text("Half")));
          default -> error(429, "Wait", "Retry-After", "300");
        });
    try (Agent agent = builder().build()) {
      CompletableFuture<Outcome> turn = BackgroundThreads.call("turn", () -> agent.run("One."));
      Project.await(
          when,
          () ->
              when.startsWith("before")
                  ? !server.posts.isEmpty()
                  : !retries().isEmpty() || !project.events(AgentEvent.Text.class).isEmpty());
      agent.cancel();

      assertThat(turn.get(30, TimeUnit.SECONDS)).isEqualTo(new Outcome.Interrupted());
      assertThat(agent.run("Two.")).isEqualTo(done());
    }
  }

  @Test
  void anAnswerThatTheLengthLimitCutStopsTheTurnAndIsKept() {
    server.then(events(text("The first half"), finish("length")));

    try (Agent agent = builder("maxTokens", "3").build()) {
      assertThat(agent.run("Tell."))
          .isInstanceOfSatisfying(
              Outcome.Stopped.class, stop -> assertThat(stop.reason()).contains("cut off"));
      agent.run("go on");
    }
    assertThat(server.last().text()).contains("The first half");
  }

  @Test
  void aProfileCanAllowAMissingFinishReason() throws IOException {
    profile("'quirks':['no-finish-reason']");
    server.then(events(text("All."), "[DONE]"));

    assertThat(run()).isEqualTo(new Outcome.Answered("All."));
  }

  @Test
  void aConnectionIsReusedAndOneThatDiedIsReplacedQuietly() throws Exception {
    server.then(
        reads("c1", "a.txt"),
        exchange -> {
          throw new IOException("hang up");
        });

    assertThat(run()).isEqualTo(done());
    assertThat(server.posts).hasSize(3);
    assertThat(server.posts.get(1).port()).isEqualTo(server.posts.get(0).port());
    assertThat(retries()).isEmpty();
  }

  @Test
  void aServerThatAnsweredInAnEarlierTurnGetsEveryRetry() {
    try (Agent agent = builder("http.retries", "4").build()) {
      assertThat(agent.run("First.")).isEqualTo(done());
      server.close();
      assertThat(agent.run("Second.")).isInstanceOf(Outcome.Failed.class);
    }
    assertThat(retries()).hasSize(4);
  }
}
