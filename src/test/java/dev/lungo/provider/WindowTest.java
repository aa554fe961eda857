package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.error;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.text;
import static dev.lungo.provider.FakeEndpoint.usage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Message;
import dev.lungo.model.ModelException;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest extends AtAnEndpoint {
  private static final Message HI = Message.User.of("Hi.");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      /v1/models     | {'data':[{'id':'x','context_length':1},{'id':'m','context_length':50000,'top':[{'id':'m'}]}]}
      /v1/models     | {'data':[{'id':'models/m','max_context_length':50000},{'id':'x'}]}
      /v1/models     | [{'id':'m','context_window':50000}]
      /v1/models     | {'data':[{'id':'m','max_model_len':50000}]}
      /v1/models     | {'models':[{'name':'t.gguf'}],'data':[{'id':'t.gguf','meta':{'n_ctx':50000,'n_ctx_train':99999}}]}
      /api/ps        | {'models':[{'name':'x:7b','context_length':1},{'name':'m:latest','context_length':50000}]}
      /api/v1/models | {'models':[{'key':'m','max_context_length':99999,'loaded_instances':[{'id':'m','config':{'context_length':50000}}]}]}
      """)
  void theServerIsAskedWhileTheSecondRequestIsAwaited(String path, String page) throws Exception {
    server.page("/v1/models", "{'data':[{'id':'m'}]}").page(path, page);
    try (ModelClient client = client(ProviderPreset.UNKNOWN)) {
      SampleStreams.ask(client, HI);
      assertThat(server.gets).isEmpty();
      SampleStreams.ask(client, HI);

      Project.await("the window", () -> client.contextWindow().isPresent());
      assertThat(client.contextWindow()).hasValue(50_000);
    }
  }

  @Test
  void warmingUpAsksAtOnce() throws Exception {
    server.page("/v1/models", "{'data':[{'id':'m','context_length':50000}]}");
    try (ModelClient client = client(ProviderPreset.OPENAI)) {
      client.warmUp();
      Project.await("the window", () -> client.contextWindow().isPresent());
    }
    assertThat(server.posts).isEmpty();
  }

  @Test
  void theWindowThatAnOverflowStatesIsKeptForLaterRuns() {
    server.then(error(400, "This model's maximum context length is 64000 tokens."));
    try (ModelClient client = client(ProviderPreset.OPENAI)) {
      assertThatThrownBy(() -> SampleStreams.ask(client, HI))
          .isInstanceOf(ModelException.Overflow.class);
      assertThat(client.contextWindow()).hasValue(64_000);
    }
    try (ModelClient later = client(ProviderPreset.OPENAI)) {
      assertThat(later.contextWindow()).hasValue(64_000);
    }
  }

  @Test
  void aReplyThatRunsIntoTheEndOfTheWindowIsAnOverflow() {
    server.then(
        error(400, "maximum context length is 64000"),
        events(
            text("Half"),
            finish("length"),
            usage("{'prompt_tokens':63000,'completion_tokens':1000}")));
    try (ModelClient client = client(ProviderPreset.OPENAI)) {
      assertThatThrownBy(() -> SampleStreams.ask(client, HI)).hasMessageContaining("64000");
      assertThatThrownBy(() -> SampleStreams.ask(client, HI))
          .isInstanceOf(ModelException.Overflow.class)
          .hasMessageContaining("filled up");
    }
  }

  @Test
  void lmStudiosEmptyStreamIsAnOverflow() {
    server.then(events("[DONE]"));
    try (ModelClient client = client(ProviderPreset.named("LM-Studio").orElseThrow())) {
      assertThatThrownBy(() -> SampleStreams.ask(client, HI))
          .isInstanceOf(ModelException.Overflow.class);
    }
  }

  @Test
  void ollamasSmallWindowIsReportedWithAdviceWhateverTheSettingsSay() {
    server
        .page("/v1/models", "{'data':[{'id':'m'}]}")
        .page("/api/ps", "{'models':[{'name':'m','context_length':4096}]}");
    run("provider", "ollama", "contextWindow", "128000");

    assertThat(project.notices())
        .anyMatch(
            notice ->
                notice.contains("only 4096 tokens") && notice.contains("OLLAMA_CONTEXT_LENGTH"));
  }

  @Test
  void silentTruncationIsReported() {
    server.then(
        events(text("Eh?"), finish("stop"), usage("{'prompt_tokens':4096,'completion_tokens':2}")));
    try (Agent agent = builder().build()) {
      agent.run("Many words. ".repeat(4000));
    }

    assertThat(project.notices())
        .anyMatch(notice -> notice.contains("drop part of the conversation"));
  }
}
