package dev.lungo.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.openai.core.ObjectMappers;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.responses.ResponseCreateParams;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs an agent against a fake endpoint. The SDK's typed models validate every request. */
public abstract class AtAnEndpoint {
  public static final String KEY = "sk-test-0123456789";
  static final Message.Image PICTURE = new Message.Image("image/png", "aGVsbG8=");

  /** A part of a message that OpenAI's typed models do not know. */
  private static final String MISTRALS_THINKING =
      "\\{\"type\":\"thinking\",\"thinking\":\\[.*?]},?";

  public Project project;
  FakeEndpoint server;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a.txt", "alpha\n");
    project.write("b.txt", "beta\n");
    server = new FakeEndpoint();
  }

  @AfterEach
  void validateRequests() throws IOException {
    server.close();
    for (FakeEndpoint.Post post : server.posts) {
      // The SDK knows only OpenAI's models.
      String body = Json.write(LenientJson.object(post.text()).put("model", "gpt-4o"));
      if (post.target().contains("/messages")) {
        FakeClaude.validate(post);
      } else if (post.target().contains("/responses")) {
        ObjectMappers.jsonMapper().readValue(body, ResponseCreateParams.Body.class).validate();
      } else {
        ObjectMappers.jsonMapper()
            .readValue(
                body.replaceAll(MISTRALS_THINKING, ""), ChatCompletionCreateParams.Body.class)
            .validate();
      }
    }
  }

  /** Settings are given as key, value, key, value, and override the defaults. */
  AgentBuilder builder(String... settings) {
    Map<String, String> all =
        new LinkedHashMap<>(
            Map.of(
                "baseUrl", server.url(), "model", "m", "apiKey", KEY, "http.retryDelay", "0.001s"));
    for (int at = 0; at < settings.length; at += 2) {
      all.put(settings[at], settings[at + 1]);
    }
    AgentBuilder builder =
        Agent.builder(project.root).environment(project.environment).listener(project.events::add);
    all.forEach(builder::set);
    return builder;
  }

  public Outcome run(String... settings) {
    try (Agent agent = builder(settings).build()) {
      return agent.run("Do the task.");
    }
  }

  /** The reason of a turn that must fail. */
  public String failure(String... settings) {
    Outcome outcome = run(settings);
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    return ((Outcome.Failed) outcome).reason();
  }

  /** A model client without an agent. */
  ModelClient client(ProviderPreset preset, Quirk... quirks) {
    return SampleStreams.client(server.url(), preset, project.home.resolve("quirks"), quirks);
  }

  /** Gives the server's URL a profile with these fields. */
  void profile(String fields) throws IOException {
    project.settings(
        FakeEndpoint.json(
            "{'providers':{'own':{'baseUrl':'" + server.url() + "'," + fields + "}}}"));
  }

  List<Message.Assistant> replies() {
    return project.events(AgentEvent.Added.class).stream()
        .map(AgentEvent.Added::message)
        .filter(Message.Assistant.class::isInstance)
        .map(Message.Assistant.class::cast)
        .toList();
  }

  public List<AgentEvent.Retrying> retries() {
    return project.events(AgentEvent.Retrying.class);
  }

  public static Outcome done() {
    return new Outcome.Answered("Done.");
  }

  static JsonNode tree(String quoted) throws IOException {
    return Json.parse(FakeEndpoint.json(quoted));
  }
}
