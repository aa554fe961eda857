package dev.lungo.cli;

import static dev.lungo.provider.FakeEndpoint.delta;
import static dev.lungo.provider.FakeEndpoint.events;
import static dev.lungo.provider.FakeEndpoint.finish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.provider.FakeEndpoint;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
  private static final String KEY = "sk-test-0123456789";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.environment.put("OPENAI_API_KEY", KEY);
    project.settings(
        "{\"model\": \"m\", \"sandbox\": false, \"mcpServers\": {\"x\": {\"command\": \"x\", \"env\": {\"T\": \"hush\"}}}}");
  }

  private Lungo.Run doctor(FakeEndpoint server) throws Exception {
    Lungo.Run run = Lungo.run(Lungo.command(project, "doctor", "--base-url", server.url()));
    assertThat(run.out() + run.err()).doesNotContain(KEY, "hush");
    return run;
  }

  @Test
  void aHealthyEndpointPassesAndEachSettingShowsItsSource() throws Exception {
    try (FakeEndpoint server =
        new FakeEndpoint().page("/v1/models", "{'data':[{'id':'m','context_length':64000}]}")) {
      server.then(
          events(
              delta(
                  "{'tool_calls':[{'id':'c','function':{'name':'report','arguments':{'word':'ready'}}}]}"),
              finish("stop")));

      Lungo.Run run = doctor(server);

      assertThat(run.out().replaceAll(" +", " "))
          .contains(
              server.url() + " (--base-url)",
              "key set (OPENAI_API_KEY)",
              "model m (" + project.home.resolve(".config/lungo/settings.json"),
              "ok key accepted",
              "ok streaming",
              "ok tool call",
              "ok window 64000",
              "warn sandbox",
              "start-up");
      assertThat(run.status()).as(run.out()).isZero();
    }
  }

  @Test
  void eachFailureComesWithItsFix() throws Exception {
    FakeEndpoint server =
        new FakeEndpoint().page("/v1/models", "{'data':[{'id':'other','max_model_len':4096}]}");
    try (server) {
      server.then(
          FakeEndpoint.error(401, "Bad key " + KEY),
          FakeEndpoint.raw(200, FakeEndpoint.finish("stop")));

      assertThat(doctor(server).out())
          .contains("m is not listed", "offers: other", "Check the key from OPENAI_API_KEY");
      assertThat(doctor(server).out())
          .contains("came all at once", "--jinja", "4096 tokens is too small");
    }
    Lungo.Run down = doctor(server);

    assertThat(down.out()).contains("Start the server");
    assertThat(down.status()).isEqualTo(1);
  }
}
