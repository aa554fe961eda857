package dev.lungo.provider;

import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static dev.lungo.provider.FakeEndpoint.json;
import static dev.lungo.provider.FakeEndpoint.read;
import static dev.lungo.provider.FakeEndpoint.usage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ModelTable;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CostTest extends AtAnEndpoint {
  private static final String PRICES =
      json(
          "{'prices':{'gpt-5.5':{'input':10,'output':100,'cached':1},'scripted':{'input':1000,'output':0}}}");

  /** At those prices: 0.004 for fresh input, 0.0006 for cached and 0.01 for output. */
  private void step(String id) {
    server.then(
        events(
            read(id, "a.txt"),
            finish("tool_calls"),
            usage("{'prompt_tokens':1000,'completion_tokens':100,'cached_tokens':600}")));
  }

  @Test
  void theLimitStopsTheTurnBeforeTheNextRequest() throws IOException {
    project.settings(PRICES);
    List.of("c1", "c2", "c3").forEach(this::step);

    try (Agent agent = builder("model", "gpt-5.5", "maxCost", "0.02").build()) {
      Outcome stopped =
          new Outcome.Stopped("The session has cost $0.0292, and --max-cost is $0.0200.");
      assertThat(agent.run("One.")).isEqualTo(stopped);
      assertThat(agent.run("Two.")).isEqualTo(stopped);
      assertThat(Project.slash(agent, "cost", ""))
          .isEqualTo(
              new SlashCommand.Text(
                  "Session: 2,000 tokens in (1,200 cached), 200 out, $0.0292\nLimit: $0.0200"));
    }
    assertThat(server.posts).hasSize(2);
  }

  @Test
  void anAmountIsWrittenAsInTheStatusLine() throws IOException {
    project.settings(PRICES);
    try (Agent agent = builder("model", "gpt-5.5", "maxCost", "0.5").build()) {
      assertThat(((SlashCommand.Text) Project.slash(agent, "cost", "")).text())
          .endsWith("Limit: $0.50");
    }
  }

  @Test
  void aLimitThatCannotBeKeptStopsTheTurn() {
    step("c1");

    assertThat(run("maxCost", "5"))
        .isInstanceOfSatisfying(
            Outcome.Stopped.class,
            stop -> assertThat(stop.reason()).contains("no price is known for m", "\"prices\""));
    assertThat(server.posts).hasSize(1);
  }

  @Test
  void aResumedSessionCountsOnFromWhatItHadSpent() throws IOException {
    project.settings(PRICES);
    step("c1");
    run("model", "gpt-5.5");

    assertThat(run("model", "gpt-5.5", "continue", "true", "maxCost", "0.01"))
        .isInstanceOf(Outcome.Stopped.class);
    assertThat(server.posts).hasSize(2);
  }

  @Test
  void aResumedSessionAlsoCountsItsDiscardedRepliesAndThoseThatItSavedLate() throws IOException {
    project.settings(PRICES);
    String tokens = usage("{'prompt_tokens':1000,'completion_tokens':0}");
    FakeEndpoint.Answer cut = events(finish("length"), tokens);
    FakeEndpoint.Answer whole = events(FakeEndpoint.text("Done."), finish("stop"), tokens);
    server.then(cut, whole, whole, cut, whole);
    Path obstacle =
        Files.createDirectories(project.home.resolve(".local/share/lungo")).resolve("sessions");
    Files.writeString(obstacle, "");
    try (Agent agent = builder("model", "scripted").build()) {
      agent.run("One.");
      Files.delete(obstacle);
      agent.run("Two.");
      agent.run("Three.");
    }

    try (Agent resumed = builder("model", "scripted", "continue", "true").build()) {
      assertThat(resumed.controls().status().usage().cost()).isEqualTo(5.0);
    }
  }

  @Test
  void aModelGivenToTheBuilderIsMeteredToo() throws IOException {
    project.settings(PRICES);
    ScriptedModel model =
        new ScriptedModel(
            request ->
                new Message.Assistant(
                    "Hi.", List.of(), Message.Replay.NONE, new Usage(2000, 1, 0, null)));

    try (Agent agent = project.agent(model).set("maxCost", "1").build()) {
      agent.run("One.");
      assertThat(agent.controls().status().usage().cost()).isEqualTo(2.0);
      assertThat(agent.run("Two.")).isInstanceOf(Outcome.Stopped.class);
    }
  }

  private Double costOf(String report, String... settings) {
    server.then(events(FakeEndpoint.text("Done."), finish("stop"), usage(report)));
    run(settings);
    return replies().get(replies().size() - 1).usage().cost();
  }

  @Test
  void aPresetsModelHasALimitThatWorksWithNoSetUp() {
    List.of("c1", "c2").forEach(this::step);

    try (Agent agent = builder("provider", "glm", "model", "glm-5.3", "maxCost", "0.001").build()) {
      assertThat(agent.run("One."))
          .isEqualTo(
              new Outcome.Stopped("The session has cost $0.0012, and --max-cost is $0.0010."));
      assertThat(Project.slash(agent, "cost", "").toString())
          .containsPattern("list prices of 20\\d\\d-");
    }
  }

  @Test
  void theServersCostAndTheUsersPriceWinAndOnlyClosedModelsHaveAListPriceElsewhere()
      throws IOException {
    String tokens = "'prompt_tokens':1000,'completion_tokens':1000";
    String[] grok = {"provider", "xai", "model", "grok-4.6"};

    assertThat(costOf("{" + tokens + "}", grok)).isEqualTo(0.008);
    assertThat(costOf("{'prompt_tokens':250000,'completion_tokens':1000}", grok))
        .as("a long prompt")
        .isEqualTo(1.012);
    assertThat(costOf("{" + tokens + ",'cost':0.5}", grok)).isEqualTo(0.5);
    assertThat(costOf("{" + tokens + "}", "model", "xai/grok-4.6")).isEqualTo(0.008);
    assertThat(costOf("{" + tokens + "}", "model", "glm-5.3")).isNull();
    assertThat(costOf("{" + tokens + "}", "provider", "vllm", "model", "grok-4.6")).isNull();
    project.settings(json("{'prices':{'grok-4.6':{'input':4,'output':0}}}"));
    assertThat(costOf("{" + tokens + ",'prompt_tokens_details':{'cache_write_tokens':1000}}", grok))
        .isEqualTo(0.005);
  }

  @Test
  void everySuggestedModelIsInTheTable() {
    for (ProviderPreset preset : ProviderPreset.ALL) {
      if (!preset.suggestedModel().isEmpty()) {
        Endpoint any = SampleStreams.endpoint(server.url(), preset);
        String pinned = preset.suggestedModel() + "-20261001";
        Endpoint endpoint =
            new Endpoint("", preset, any.url(), any.key(), any.headers(), pinned, any.tuning());
        assertThat(ModelTable.find(endpoint))
            .as(pinned)
            .hasValueSatisfying(entry -> assertThat(entry.window()).isGreaterThan(100_000));
      }
    }
  }

  @Test
  void aReplyInChineseWithoutUsageCountsATokenForEachCharacter() {
    server.then(FakeEndpoint.says("你好世界".repeat(100)));
    run();

    assertThat(replies().get(0).usage().output()).isEqualTo(400);
  }

  @Test
  void aPriceInTheWrongShapeIsRefused() throws IOException {
    project.settings(json("{'prices':{'m':{'in':1,'out':2}}}"));

    assertThatThrownBy(this::run)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("prices.m")
        .hasMessageContaining("million tokens");
  }
}
