package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.reads;
import static dev.lungo.provider.FakeEndpoint.text;
import static dev.lungo.provider.FakeEndpoint.usage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplyCapTest extends AtAnEndpoint {
  private static FakeEndpoint.Answer cutAt(int tokens) {
    return events(
        delta("{'reasoning':'Hm.'}"),
        text("Half"),
        finish("length"),
        usage("{'prompt_tokens':1000,'completion_tokens':" + tokens + "}"));
  }

  private List<Integer> caps() {
    return server.posts.stream().map(post -> post.at("/max_tokens").asInt()).toList();
  }

  @Test
  void aLowDefaultIsRaisedAndTheNextRunStartsThere() {
    server.then(cutAt(2048), reads("c1", "a.txt"));

    assertThat(List.of(run(), run())).containsOnly(done());
    assertThat(caps()).containsExactly(0, 16_384, 16_384, 16_384);
    assertThat(server.posts.get(2).text()).doesNotContain("Half");
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).usage().output())
        .isGreaterThan(2048);
  }

  @Test
  void itRisesNoHigherThanTheModelAllows() {
    server.then(cutAt(2048), cutAt(16_384), cutAt(32_768));

    assertThat(run("provider", "gemini", "model", "gemini-4-argon"))
        .isInstanceOf(Outcome.Stopped.class);
    assertThat(caps()).containsExactly(0, 16_384, 32_768);
  }

  @Test
  void itRisesNoHigherThanTheWindowOrTheServersStatedMaximum() {
    server.then(
        cutAt(4096),
        error(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
        cutAt(8192));

    assertThat(run("contextWindow", "16000")).isInstanceOf(Outcome.Stopped.class);
    assertThat(caps()).containsExactly(0, 15_000, 8192);
  }

  @Test
  void aCapThatBreaksTheRateLimitIsLowered() {
    server.then(
        cutAt(2048),
        error(
            413,
            "Request too large for model on tokens per minute (TPM): Limit 8000, Requested 17384"));

    assertThat(run("provider", "groq")).isEqualTo(done());
    assertThat(caps()).containsExactly(0, 16_384, 7000);
  }

  @Test
  void theHigherCapOutlastsARateLimitAndGoesIfItIsRefusedWithoutAReason() {
    server.then(cutAt(2048), error(429, "Slow down"), error(400, "Bad request"));

    assertThat(run()).isEqualTo(done());
    assertThat(caps()).containsExactly(0, 16_384, 16_384, 0);
  }

  @Test
  void aServerThatIgnoresTheCapIsAskedOnlyTwiceMore() {
    server.then(cutAt(2048), cutAt(2048), cutAt(2048));

    assertThat(run()).isInstanceOf(Outcome.Stopped.class);
    assertThat(caps()).containsExactly(0, 16_384, 65_536);
  }

  @Test
  void theUsersOwnCapStands() throws IOException {
    server.then(cutAt(100), cutAt(200));

    assertThat(run("maxTokens", "100")).isInstanceOf(Outcome.Stopped.class);
    profile("'body':{'max_tokens':200}");
    assertThat(run()).isInstanceOf(Outcome.Stopped.class);
    assertThat(caps()).containsExactly(100, 200);
  }
}
