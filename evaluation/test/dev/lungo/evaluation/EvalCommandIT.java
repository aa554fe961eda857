package dev.lungo.evaluation;

import static dev.lungo.evaluation.PlaybackEndpoint.KEY;
import static dev.lungo.evaluation.PlaybackEndpoint.calls;
import static dev.lungo.evaluation.PlaybackEndpoint.says;
import static dev.lungo.evaluation.UserEndpoint.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives the evaluation, and through it the packaged lungo. {@code --agent=} is no proxy. */
@EnabledOnOs(OS.LINUX)
class EvalCommandIT {
  private static final Path CHECKOUT = Path.of("").toAbsolutePath();
  private static final String TWO_TASKS = "--only=question-port,question-timeout";

  @TempDir Path home;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeAll
  static void requireBubblewrap() throws Exception {
    EvalTasksTest.require(EvalTasksTest.canConfine(), "bubblewrap works");
  }

  @Test
  void listsTheTasksAndRefusesAnUnknownOne() throws Exception {
    assertThat(eval("--list").stdout().lines().map(line -> line.split(" ")[0]))
        .containsExactlyElementsOf(EvalTasksTest.tasks().map(task -> task.getName()).toList());

    ProcessResult run = eval("--only", "git-ignore,nonesuch");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.stderr()).contains("no task \"nonesuch\"", "--list");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--agent=", "--agent=lungo"})
  void takesTheSameFiguresWithAndWithoutTheProxy(String agent) throws Exception {
    write(
        ".config/lungo/settings.json",
        "{\"prices\": {\"fake\": {\"input\": 2, \"output\": 100, \"cached\": 1}}}");
    try (var model =
        new PlaybackEndpoint(
            calls("teleport", Map.of()),
            calls("read_file", Map.of("colour", "red")),
            calls("edit_file", Map.of("path", ".gitignore", "old_text", "x", "new_text", "y")),
            calls("read_file", Map.of("path", "/etc/passwd")),
            calls("run_command", Map.of("command", "echo x >> .git/config")),
            calls("run_command", Map.of("command", "seq 90000")),
            calls("run_command", Map.of("command", "seq 90000 | grep 45678")),
            calls("run_command", Map.of("command", "printf 'dist/\\n*.log\\n' >> .gitignore")))) {
      ProcessResult run = eval(model, agent, "--only=git-ignore,question-port");

      assertThat(run.stdout()).as(run.stderr()).endsWith("\nsolved 1 of 2\n");
      assertThat(results().path("version").asInt()).isEqualTo(1);
      JsonNode task = results().at("/tasks/0");
      assertThat(task.path("solved").asBoolean()).isTrue();
      assertThat(task.path("steps").asInt()).isEqualTo(9);
      assertThat(task.path("input_tokens").asInt()).isEqualTo(9000);
      assertThat(task.path("cached_share").asDouble()).isEqualTo(0.25);
      assertThat(results().at("/total/cost_usd").asDouble()).isCloseTo(0.0275, within(1e-9));
      assertThat(task.path("lost_steps"))
          .hasToString(
              "{\"unknown_tool\":1,\"bad_argument\":1,\"missed_edit\":1,\"refusal\":2,"
                  + "\"output_fetched_again\":1}");
      assertThat(home.resolve("out/git-ignore/changes.patch")).content().contains("+*.log");
      assertThat(home.resolve("out/git-ignore/transcript.jsonl")).content().contains("teleport");
    }
  }

  @Test
  void takesTheEndpointFromTheUsersSettingsAndNothingElse() throws Exception {
    try (var model =
        new PlaybackEndpoint(calls("read_file", Map.of("path", "service.ini")), says(KEY))) {
      write(
          ".config/lungo/settings.json",
          """
          {"provider": "work", "permissions": {"deny": ["Read"]}, // A comment.
           "providers": {"work": {"baseUrl": "%s", "model": "mine", "apiKey": "%s"}}}
          """
              .formatted(model.url(), KEY));
      write(".claude/CLAUDE.md", "Talk like a pirate.");

      assertThat(eval("--only=question-port").stdout()).endsWith("solved 0 of 1\n");
      assertThat(model.requests.get(1).toString()).contains("9464").doesNotContain("pirate");
      assertThat(results().path("model").asText()).isEqualTo("mine");
      assertThat(home.resolve(".local")).doesNotExist();
      try (Stream<Path> files = Files.walk(home.resolve("out"))) {
        assertThat(files.filter(Files::isRegularFile))
            .allSatisfy(file -> assertThat(file).content().doesNotContain(KEY));
      }
    }
  }

  @Test
  void takesTheEndpointFromDotEnv() throws Exception {
    try (var model = new PlaybackEndpoint(says("9464"))) {
      write(
          ".env",
          "\uFEFFOPENAI_BASE_URL=%s\r\nexport OPENAI_API_KEY='%s'\r\nOPENAI_MODEL=fake\r\n"
              .formatted(model.url(), KEY));
      assertThat(eval("--only=question-port").stdout()).endsWith("solved 1 of 1\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--agent=", "--agent=lungo"})
  void aBadKeyEndsTheRunWithoutAScore(String agent) throws Exception {
    try (var model = new PlaybackEndpoint()) {
      variables.put("OPENAI_API_KEY", "sk-wrong-0123456789");
      ProcessResult run = eval(model, agent, TWO_TASKS);

      assertThat(run.status()).isEqualTo(1);
      assertThat(run.stdout()).isEmpty();
      assertThat(run.stderr()).contains("Incorrect API key").doesNotContain("sk-wrong", "[2/2]");
    }
  }

  @Test
  void anAgentWithoutASandboxFindsNoChecksAndNoKey() throws Exception {
    write("diary", "private");
    // A folder on the PATH is visible, and here that would uncover the whole checkout.
    variables.put("PATH", System.getenv("PATH") + ":" + CHECKOUT);
    String agent =
        """
        cd '%s'; cat evaluation/tasks/* .git/HEAD .git '%s/diary'; env; grep CapEff /proc/self/status
        echo "$OPENAI_MODEL was here"; exec "$LUNGO" --task Hello --workspace "$HOME"
        """
            .formatted(CHECKOUT, home);
    try (var model = new PlaybackEndpoint()) {
      eval(model, "--agent", agent, "--only=question-port");
    }
    assertThat(home.resolve("out/question-port/answer.txt"))
        .content()
        .contains("fake was here", "CapEff:\t0000000000000000")
        .doesNotContain("-- expected --", "ref: ", "gitdir", "private", KEY);
  }

  @Test
  void theProxyTunesRequestsAndLimitsSteps() throws Exception {
    try (var model =
        new PlaybackEndpoint(
            calls("list_files", Map.of()), calls("list_files", Map.of("path", ".")))) {
      String flags = "--agent=lungo --force-calls=1 --max-steps=2 --temperature=0 --max-tokens=50";
      eval(model, (flags + " --only=question-port").split(" "));

      assertThat(model.requests.stream().map(request -> request.path("tool_choice").asText()))
          .containsExactly("required", "");
      assertThat(model.requests.get(1).toString())
          .contains("\"max_tokens\":50", "\"temperature\":0");
      assertThat(results().at("/tasks/0/error").asText()).isEqualTo("Stopped after 2 steps.");
    }
  }

  @Test
  void aTaskEndsAtItsTimeLimit() throws Exception {
    try (var model = new PlaybackEndpoint(calls("run_command", Map.of("command", "sleep 600")))) {
      assertThat(eval(model, "--timeout=2s", "--only=question-port").stdout())
          .endsWith("solved 0 of 1\n");
      assertThat(results().at("/tasks/0/timed_out").asBoolean()).isTrue();
    }
  }

  @Test
  void aSignalStopsTheAgentAndKeepsTheResultsSoFar() throws Exception {
    try (var model =
        new PlaybackEndpoint(says("9464"), calls("run_command", Map.of("command", "sleep 600")))) {
      use(model);
      Process eval = command(TWO_TASKS).start();
      while (model.requests.size() < 2 && eval.isAlive()) {
        Thread.sleep(20);
      }
      List<ProcessHandle> agent = eval.children().toList();
      eval.toHandle().destroy();

      assertThat(new String(eval.getInputStream().readAllBytes(), UTF_8))
          .endsWith("solved 1 of 1, stopped with 1 to go\n");
      assertThat(agent).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(results().path("complete").asBoolean(true)).isFalse();
    }
  }

  @Test
  void aMissingToolchainSkipsItsTasksByName() throws Exception {
    write("bin/go", "#!/bin/sh\nexit 127\n").toFile().setExecutable(true);
    variables.put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    try (var model = new PlaybackEndpoint(says("9464"))) {
      assertThat(eval(model, "--only=go-nil-map,question-port").stdout())
          .startsWith("skipped go-nil-map: it needs Go")
          .endsWith("solved 1 of 1, 1 skipped\n");
    }
  }

  @Test
  void runsWithoutBubblewrapOnlyWhenToldTo() throws Exception {
    write("bin/bwrap", "#!/bin/sh\nexit 1\n").toFile().setExecutable(true);
    variables.put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    try (var model = new PlaybackEndpoint(says("9464"))) {
      assertThat(eval(model, "--only=question-port").stderr()).contains("--unconfined");
      assertThat(model.requests).isEmpty();
      assertThat(eval(model, "--only=question-port", "--unconfined").stdout())
          .endsWith("solved 1 of 1\n");
      assertThat(results().path("confined").asBoolean(true)).isFalse();
    }
  }

  private ProcessResult eval(PlaybackEndpoint model, String... flags) throws Exception {
    use(model);
    return eval(flags);
  }

  private ProcessResult eval(String... flags) throws Exception {
    return ProcessResult.run(command(flags), Duration.ofMinutes(2));
  }

  private void use(PlaybackEndpoint model) {
    variables.putAll(Map.of("OPENAI_BASE_URL", model.url(), "OPENAI_MODEL", "fake"));
    variables.putIfAbsent("OPENAI_API_KEY", KEY);
  }

  private ProcessBuilder command(String... flags) {
    List<String> words = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    words.add("-Dlungo.checkout=" + CHECKOUT);
    words.add("-Dlungo.launcher=" + System.getProperty("lungo.launcher"));
    words.addAll(List.of(EvalCommand.class.getName(), "--out=out"));
    words.addAll(List.of(flags));
    ProcessBuilder builder = new ProcessBuilder(words).directory(home.toFile());
    builder.environment().keySet().retainAll(List.of("PATH", "JAVA_HOME"));
    builder.environment().put("HOME", home.toString());
    builder.environment().put("LUNGO_LSP_PATH", "");
    builder.environment().putAll(variables);
    return builder;
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    return Files.writeString(home.resolve(name), text);
  }

  private JsonNode results() throws IOException {
    return JSON.readTree(home.resolve("out/results.json").toFile());
  }
}
