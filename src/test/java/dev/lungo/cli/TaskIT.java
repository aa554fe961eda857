package dev.lungo.cli;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskIT {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private Lungo.Run run(ScriptedServer server, String... flags) throws Exception {
    try (server) {
      return Lungo.run(Lungo.task(project, server, flags));
    }
  }

  @Test
  void stdoutHoldsTheAnswerAloneAndProgressGoesToStderr() throws Exception {
    Lungo.Run run =
        run(
            new ScriptedServer(
                call("write_file", "path", "a.txt", "content", "a\n"), says("All \033[2Jwell.")));
    assertThat(run.status()).isZero();
    assertThat(run.out()).isEqualTo("All well.\n");
    assertThat(run.err()).contains("write a.txt", "-- done", "changed  a.txt");
  }

  @Test
  void withNoEndpointItSaysWhatToSet() throws Exception {
    Lungo.Run run = Lungo.run(Lungo.command(project, "--task", "Go."));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("OPENAI_API_KEY");
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "--modl,x,--model",
    "--max-steps,none,--max-steps must be",
    "--mode,wild,accept-edits",
    "--workspace,missing,no folder",
    "--output-format,xml,stream-json",
    "--json-schema,missing.json,no schema file",
    "--patch,no/such/file,--patch needs",
    "--timeout,soon,90s"
  })
  void wrongUsageExitsWithTwoAndNamesTheFix(String flag, String value, String hint)
      throws Exception {
    Lungo.Run run = run(new ScriptedServer(), flag, value);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(hint).doesNotContain("\tat ");
  }

  @Test
  void theStepCapExitsWithThree() throws Exception {
    Lungo.Run run = run(new ScriptedServer(call("list_files")), "--max-steps", "1");
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err()).contains("--max-steps");
  }

  @Test
  void theLoopGuardExitsWithThree() throws Exception {
    var server = new ScriptedServer();
    for (int time = 0; time < 30; time++) {
      server.then(call("run_command", "command", "cat missing.txt"));
    }
    assertThat(run(server).status()).isEqualTo(3);
    assertThat(server.requests()).hasSizeLessThan(15);
  }

  @Test
  void pipedTextIsAttachedOrIsTheTask() throws Exception {
    File diff = Files.writeString(project.home.resolve("in"), "+ a line, café\r\n").toFile();
    try (var server = new ScriptedServer()) {
      assertThat(Lungo.run(Lungo.task(project, server).redirectInput(diff)).status()).isZero();
      assertThat(server.contents("user").get(0))
          .containsSubsequence("Do the task.", "+ a line, café\n");
      Lungo.run(
          Lungo.command(project, "--base-url", server.url(), "-m", "scripted").redirectInput(diff));
      assertThat(server.contents("user")).containsExactly("+ a line, café");
    }
  }

  @Test
  void aSilentPipeIsIgnored() throws Exception {
    try (var server = new ScriptedServer()) {
      Lungo.Run run =
          Lungo.run(Lungo.task(project, server).redirectInput(ProcessBuilder.Redirect.PIPE));
      assertThat(run.status()).isZero();
      assertThat(run.err()).contains("is ignored");
    }
  }

  @Test
  void tooMuchPipedTextIsRefused() throws Exception {
    try (var server = new ScriptedServer()) {
      File huge = Files.writeString(project.home.resolve("in"), "x".repeat(2 << 20)).toFile();
      Lungo.Run run = Lungo.run(Lungo.task(project, server).redirectInput(huge));
      assertThat(run.status()).isEqualTo(2);
      assertThat(server.requests()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 500, 200})
  void aRequestThatKeepsFailingExitsWithOne(int status) throws Exception {
    project.settings("{\"http\": {\"retries\": 1}}");
    var server = new ScriptedServer();
    for (int attempt = 0; attempt < 20; attempt++) {
      server.thenAnswer(
          (exchange, request) -> {
            if (status == 200) {
              ScriptedServer.delta(exchange, Json.object().put("content", "Half an ans"), null);
            } else {
              ScriptedServer.json(exchange, status, "{\"error\": {\"message\": \"No luck.\"}}");
            }
          });
    }
    Lungo.Run run = run(server);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines().reduce((earlier, later) -> later).orElseThrow())
        .startsWith("lungo: ")
        .hasSizeGreaterThan(20);
  }

  @Test
  void anInterruptExitsWith130AndStillReports() throws Exception {
    try (var server =
        new ScriptedServer().thenAnswer((exchange, request) -> Thread.sleep(60_000))) {
      ProcessBuilder command = Lungo.task(project, server, "--output-format", "json");
      Machine.require("perl"); // A build that runs in the background passes on an ignored SIGINT.
      command.command().addAll(0, List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV"));
      Process lungo = command.start();
      Project.await("the request", () -> !server.requests().isEmpty());
      project.sh("kill -INT " + lungo.pid());
      Lungo.Run run = Lungo.finish(lungo);
      assertThat(run.status()).isEqualTo(130);
      assertThat(run.err()).contains("Interrupted");
      assertThat(Json.parse(run.out()).path("subtype").asText()).isEqualTo("error_interrupted");
    }
  }

  @Test
  void aCallThatNeedsPermissionIsRefusedAndTheFlagThatStderrNamesAllowsIt() throws Exception {
    ScriptedModel.Step write = call("write_file", "path", "a.txt", "content", "a");
    Lungo.Run run = run(new ScriptedServer(write), "--mode", "ask", "--output-format", "json");
    assertThat(project.root).isEmptyDirectory();
    String flag = Json.parse(run.out()).at("/refused/0/flag").asText();
    assertThat(run.err()).contains("To allow it: " + flag);
    String[] words = flag.replace("'", "").split(" ", 2);
    run(new ScriptedServer(write), "--mode", "ask", words[0], words[1]);
    assertThat(project.read("a.txt")).isEqualTo("a");
  }

  @Test
  void streamJsonIsARecordALineAndEndsWithTheReceipt() throws Exception {
    Lungo.Run run =
        run(
            new ScriptedServer(
                call("run_command", "command", "echo a > a.txt; exit 3"), says("All passed.")),
            "--mode",
            "bypass",
            "--output-format",
            "stream-json");
    List<JsonNode> records = new ArrayList<>();
    for (String line : run.out().split("\n")) {
      records.add(Json.parse(line));
    }
    assertThat(records)
        .extracting(record -> record.path("type").asText())
        .startsWith("start")
        .containsSubsequence("assistant", "tool_start", "tool_result", "text", "assistant")
        .endsWith("result");
    JsonNode result = records.get(records.size() - 1);
    assertThat(result.path("version").asInt()).isEqualTo(1);
    assertThat(result.path("result").asText()).isEqualTo("All passed.");
    assertThat(result.at("/usage/input_tokens").asInt()).isEqualTo(200);
    assertThat(result.at("/receipt/changes/0/by_shell").asBoolean()).isTrue();
    assertThat(result.at("/receipt/last_check/exit_code").asInt()).isEqualTo(3);
  }

  @Test
  void anAnswerMustFitTheSchema() throws Exception {
    project.write(
        "schema.json",
        "{\"type\": \"object\", \"required\": [\"count\"], \"properties\": {\"count\": {\"type\": \"integer\"}}}");
    var server =
        new ScriptedServer(
            says("Three."),
            says("{\"count\": \"3\"}"),
            says("Here:\n```json\n{\"count\": 3}\n```"));
    assertThat(run(server, "--json-schema", "schema.json").out()).isEqualTo("{\"count\":3}\n");
    assertThat(server.contents("user").toString())
        .containsSubsequence("\"required\"", "not JSON", "integer");

    Lungo.Run never = run(new ScriptedServer(), "--json-schema", "schema.json");
    assertThat(never.status()).isEqualTo(1);
    assertThat(never.out()).isEmpty();
  }

  @Test
  void aTaskCanBeACustomCommand() throws Exception {
    project.write(".claude/commands/review.md", "Review $ARGUMENTS with care.");
    var server = new ScriptedServer();
    run(server, "--task", "/review the cart");
    assertThat(server.contents("user")).containsExactly("Review the cart with care.");
  }

  @Test
  void theCompletionScriptCompletes() throws Exception {
    Machine.require("bash");
    project.write("completion", Lungo.run(Lungo.command(project, "completion")).out());
    assertThat(
            project.sh(
                "bash -c '. ./completion; COMP_WORDS=(lungo --max-); COMP_CWORD=1; COMP_LINE=\"lungo --max-\"; _complete_lungo; echo ${COMPREPLY[@]}'"))
        .contains("--max-steps", "--max-cost");
  }

  @Test
  void neitherAMisplacedCommandNorAFailedOneLooksLikeSuccess() throws Exception {
    assertThat(Lungo.run(Lungo.command(project, "--workspace", ".", "undo")).err())
        .contains("Put the command first");
    assertThat(run(new ScriptedServer(), "--task", "/resume nosuch").status()).isEqualTo(1);
  }
}
