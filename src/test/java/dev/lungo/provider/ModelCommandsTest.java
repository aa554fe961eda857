package dev.lungo.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCommandsTest {
  private Project project;
  private FakeEndpoint first;
  private FakeEndpoint second;
  private Path file;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    first = new FakeEndpoint();
    second = new FakeEndpoint();
    file = project.home.resolve(".config/lungo/settings.json");
    project.settings(
        "{\n  // mine\n  \"base_url\": \""
            + first.url()
            + "\",\n  \"api_key\": \"key-of-the-first\",\n  \"model\": \"a\"\n}\n");
  }

  @AfterEach
  void close() {
    first.close();
    second.close();
  }

  private Agent agent() {
    return Agent.builder(project.root).environment(project.environment).build();
  }

  private static String say(Agent agent, String line) {
    return ((SlashCommand.Text) agent.controls().interpret(line, false)).text();
  }

  private void laterRun() {
    try (Agent agent = agent()) {
      agent.run("Hi.");
    }
  }

  @Test
  void aSwitchLastsOneRunUnlessItIsSaved() throws IOException {
    String before = Files.readString(file);
    try (Agent agent = agent()) {
      say(agent, "/MODEL b");
      say(agent, "/Reasoning HIGH");
      say(agent, "/reload");
      agent.run("Hi.");
      assertThat(first.last().text()).contains("\"model\":\"b\"", "\"reasoning_effort\":\"high\"");
      assertThat(file).hasContent(before);

      assertThat(say(agent, "/model --save")).contains("Saved in").doesNotContain("overrides");
      assertThat(say(agent, "/reasoning low --save"))
          .contains("Saved in")
          .doesNotContain("overrides");
      assertThat(say(agent, "/reasoning hard")).contains("no level 'hard'", "xhigh");
    }
    laterRun();
    assertThat(first.last().text()).contains("\"model\":\"b\"", "\"reasoning_effort\":\"low\"");
    assertThat(file).content().contains("// mine", "\"model\": \"b\"").doesNotContain("providers");
  }

  @Test
  void aResumeSaysThatTheSessionHadAnotherModelAndAReloadDoesNot() {
    List<String> notices = new ArrayList<>();
    AgentBuilder builder =
        Agent.builder(project.root)
            .environment(project.environment)
            .listener(
                event -> {
                  if (event instanceof AgentEvent.Notice notice
                      && notice.text().contains("asked")) {
                    notices.add(notice.text());
                  }
                });
    try (Agent agent = builder.build()) {
      say(agent, "/model b");
      agent.run("Hi.");
      say(agent, "/reload");
      assertThat(say(agent, "/model groq m")).contains("/login", "GROQ_API_KEY");
    }
    assertThat(notices).isEmpty();
    builder.set("continue", "true").build().close();
    assertThat(notices).singleElement().asString().contains("last asked b, and now asks a");
  }

  @Test
  void theServersOwnLevelCanBeChosenAgain() {
    try (Agent agent = agent()) {
      say(agent, "/reasoning high --save");
      say(agent, "/reasoning default --save");
      agent.run("Hi.");
    }
    assertThat(first.last().text()).doesNotContain("reasoning_effort");
    assertThat(file).content().doesNotContain("reasoning");
  }

  @Test
  void eachKeyStaysWithItsEndpointThroughSeveralSaves() throws IOException {
    try (Agent agent = agent()) {
      agent.controls().login(new EndpointSetup.Choice("", second.url(), "key-of-the-second"), "s");
      agent.run("The key is key-of-the-second.");
      assertThat(second.last().headers().getFirst("Authorization"))
          .isEqualTo("Bearer key-of-the-second");
      assertThat(second.last().text()).doesNotContain("key-of-the-second");

      say(agent, "/model " + first.url() + " c --save");
    }
    laterRun();
    assertThat(first.last().at("/model").asText()).isEqualTo("c");
    assertThat(first.last().headers().getFirst("Authorization"))
        .isEqualTo("Bearer key-of-the-first");
  }

  @Test
  void aTypedKeyReplacesTheOneInTheSettingsAndIsKeptApartUntilLogout() throws Exception {
    try (Agent agent = agent()) {
      assertThat(
              agent.controls().login(new EndpointSetup.Choice("", first.url(), "typed-key-1"), "a"))
          .contains("Saved in")
          .doesNotContain("typed-key", "overrides");
    }
    assertThat(file).content().contains("// mine").doesNotContain("typed-key", "key-of-the-first");
    try (Agent agent = agent()) {
      agent.run("The key is typed-key-1.");
      assertThat(first.last().headers().getFirst("Authorization")).isEqualTo("Bearer typed-key-1");
      assertThat(first.last().text()).doesNotContain("typed-key-1");
      assertThat(say(agent, "/status")).contains("keys.json").doesNotContain("typed-key");
      assertThat(project.sh("cd; find . -type f -perm 600 | xargs grep -l typed-key").lines())
          .containsExactly("./.local/share/lungo/keys.json");

      assertThat(say(agent, "/logout")).startsWith("Deleted");
      assertThat(say(agent, "/logout")).contains("saved no key");
    }
    laterRun();
    assertThat(first.last().headers().getFirst("Authorization")).isNull();
  }

  @Test
  void aTypedKeyDoesNotFollowItsProfileToAnotherServer() throws IOException {
    String profile =
        "{\"provider\": \"work\", \"providers\": {\"work\": {\"model\": \"a\", \"baseUrl\": \"";
    project.settings(profile + first.url() + "\"}}}");
    try (Agent agent = agent()) {
      agent.controls().login(new EndpointSetup.Choice("work", "", "typed-key-1"), "a");
    }
    laterRun();
    project.settings(profile + second.url() + "\"}}}");
    laterRun();
    assertThat(first.last().headers().getFirst("Authorization")).isEqualTo("Bearer typed-key-1");
    assertThat(second.last().headers().getFirst("Authorization")).isNull();
  }

  @Test
  void readOnlySettingsStayAsTheyAreAndTheChoiceHoldsForTheRun() throws IOException {
    String before = Files.readString(file);
    assertThat(file.toFile().setReadOnly()).isTrue();
    try (Agent agent = agent()) {
      assertThat(say(agent, "/reasoning low --save")).contains("only for this run", "read-only");
      assertThat(say(agent, "/model b --save")).contains("Now asking b", "read-only");
      assertThat(
              agent
                  .controls()
                  .login(new EndpointSetup.Choice("", second.url(), "typed-key-1"), "s"))
          .contains("Now asking s", "read-only");
      agent.run("Hi.");
    }
    assertThat(second.last().headers().getFirst("Authorization")).isEqualTo("Bearer typed-key-1");
    assertThat(file).hasContent(before);
  }

  @Test
  void anotherEndpointNeverGetsTheKeyThatTheFileHad() {
    try (Agent agent = agent()) {
      say(agent, "/model " + second.url() + " s --save");
    }
    laterRun();
    assertThat(second.last().headers().getFirst("Authorization")).isNull();
  }

  @Test
  void aReloadFollowsTheFileToAnotherEndpointAndTakesItsKeyAlong() throws IOException {
    try (Agent agent = agent()) {
      say(agent, "/model b");
      project.settings(
          "{\"baseUrl\": \""
              + second.url()
              + "\", \"apiKey\": \"key-of-the-second\", \"model\": \"s\"}");
      say(agent, "/reload");
      agent.run("Hi.");
    }
    assertThat(first.posts).isEmpty();
    assertThat(second.last().at("/model").asText()).isEqualTo("s");
  }

  @Test
  void theUserIsToldWhatOverridesASavedChoice() {
    project.environment.put("OPENAI_MODEL", "exported");
    try (Agent agent = agent()) {
      assertThat(say(agent, "/model b --save")).contains("OPENAI_MODEL overrides it");
      assertThat(agent.controls().status().model()).isEqualTo("b");
    }
  }

  @Test
  void anAgentFileSetsItsOwnModelAndEffort() throws IOException {
    Files.writeString(
        Files.createDirectories(project.home.resolve(".claude/agents")).resolve("deep.md"),
        "---\nmodel: big\neffort: high\n---\nThink.");
    first.then(
        FakeEndpoint.events(
            FakeEndpoint.delta(
                "{'tool_calls':[{'id':'c','function':{'name':'subagent','arguments':{'agent':'deep','prompt':'Go.'}}}]}"),
            FakeEndpoint.finish("tool_calls")));
    laterRun();
    assertThat(first.posts.get(1).text())
        .contains("\"model\":\"big\"", "\"reasoning_effort\":\"high\"");
    assertThat(first.last().text()).contains("\"model\":\"a\"").doesNotContain("reasoning_effort");
  }
}
