package dev.lungo.cli;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exit status, the JSON result and the headline agree on whether a task is complete. */
class IncompleteTaskIT {
  private Project project;
  private String patch;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    patch = temporary.resolve("fix.patch").toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ask", "plan", "dont-ask"})
  void aRefusedLastChangeExitsWithFiveAndKeepsTheAnswer(String mode) throws Exception {
    Lungo.Run run = run(write("../report.txt"), "--mode", mode);
    JsonNode result = assertEnds(run, 5, "incomplete");
    assertThat(result.at("/receipt/refused").asText()).isEqualTo("write_file ../report.txt");
  }

  @Test
  void aPatchThatLacksAFileExitsWithFive() throws Exception {
    project.write(".gitignore", "lib/\n");
    project.commitAll();
    assertThat(run(write("a.txt"), "--patch", patch).status()).isZero();
    JsonNode result = assertEnds(run(write("lib/a.txt"), "--patch", patch), 5, "incomplete");
    assertThat(result.path("error").asText()).contains("lib/a.txt");
  }

  @Test
  void aPatchThatCannotBeMadeIsAFailureInTheResultToo() throws Exception {
    project.settings("{\"undo\": {\"enabled\": false}}");
    assertEnds(run(write("a.txt"), "--patch", patch), 1, "failed");
  }

  private static JsonNode assertEnds(Lungo.Run run, int status, String label) throws IOException {
    JsonNode result = Json.parse(run.out());
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains("-- " + label);
    assertThat(result.path("subtype").asText()).isEqualTo("error_" + label);
    assertThat(result.path("is_error").asBoolean()).isTrue();
    assertThat(result.path("result").asText()).isEqualTo("I wrote it.");
    return result;
  }

  private Lungo.Run run(ScriptedModel.Step step, String flag, String value) throws Exception {
    try (ScriptedServer server = new ScriptedServer(step, says("I wrote it."))) {
      return Lungo.run(Lungo.task(project, server, "--output-format", "json", flag, value));
    }
  }

  private static ScriptedModel.Step write(String path) {
    return call("write_file", "path", path, "content", "text\n");
  }
}
