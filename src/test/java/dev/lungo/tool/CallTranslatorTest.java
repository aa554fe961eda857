package dev.lungo.tool;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CallTranslatorTest {
  private static final String BEFORE = "def f(x):\n    y = x + 1\n    return y\n";
  private static final String PATCH =
      "*** Begin Patch\\n*** Update File: a.py\\n@@ def f(x):\\n-    y = x + 1\\n+    y = x + 2\\n*** End Patch";
  private static final String SCHEMA =
      """
      {"type": "object", "required": ["name"], "$defs": {"Box": {"type": "object", "properties": {"w": {"type": "number"}}}},
       "properties": {"name": {"type": "string"}, "ids": {"type": "array", "items": {"type": "integer"}},
         "tags": {"type": "array", "items": {"type": "string"}}, "dryRun": {"type": "boolean"},
         "page": {"type": "integer", "minimum": 1}, "skip": {"type": "integer"}, "note": {"type": "string"},
         "order": {"enum": ["ASC", "DESC"]}, "box": {"anyOf": [{"$ref": "#/$defs/Box"}, {"type": "null"}]},
         "either": {"type": ["string", "integer"]}, "any": {}}}""";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a.py", BEFORE);
    project.write("README", "A workspace.\n");
    project.write(
        "lines.txt",
        IntStream.range(1, 10).mapToObj(n -> "line " + n + "\n").collect(Collectors.joining()));
    project.write("twice.txt", "old\nold\n");
    project.write("rows.tsv", "1\ttea\n");
    project.write("with space.txt", "spaced\n");
    project.write("sub/b.txt", "inner needle\n");
    project.write("src/app/main.ts", "const needle = \"a\";\n");
  }

  static Stream<String> habits() throws IOException {
    try (InputStream in = CallTranslatorTest.class.getResourceAsStream("/habits/calls.txt")) {
      return new String(in.readAllBytes(), UTF_8).lines().filter(line -> line.matches("[^#].*"));
    }
  }

  @ParameterizedTest
  @MethodSource("habits")
  @NeedsSandbox
  void aCallWithOneMeaningWorksAndAnyOtherNamesTheCause(String row) throws Exception {
    String edited = "a.py=" + BEFORE.replace("+ 1", "+ 2");
    List<String> fields =
        List.of(
            row.replace("$ROOT", project.root.toString())
                .replace("$PATCH", PATCH)
                .replace("$EDITED", edited)
                .split(" :: "));
    String files = project.sh("find . -type f -exec cksum {} +");
    ScriptedModel model = run(rawCall(fields.get(0), fields.get(1)));

    Message.ToolResult result = results(model).get(0);
    String about = row + "\n" + result.text();
    assertThat(result.output().status() == ToolOutput.Status.OK)
        .as(about)
        .isEqualTo(!fields.get(2).startsWith("!"));
    for (String field : fields.subList(2, fields.size())) {
      String check = field.replace("\\n", "\n").replace("\\t", "\t");
      switch (check.charAt(0)) {
        case '+' -> assertThat(result.text()).as(row).contains(check.substring(1));
        case '-' -> assertThat(result.text()).as(row).doesNotContain(check.substring(1));
        case '!' -> {
          assertThat(result.text()).as(row).contains(check.substring(1));
          assertThat(project.sh("find . -type f -exec cksum {} +")).as(about).isEqualTo(files);
        }
        default ->
            assertThat(project.read(check.split("=", 2)[0]))
                .as(about)
                .isEqualTo(check.split("=", 2)[1]);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "timeout":30                | 30
          "timeout":1800              | 1800
          "timeout":2000              | 2
          "timeout":120000            | 120
          "timeout":"45500"           | 46
          "timeout":0.5               | 1
          "timeout":"90s"             | 90
          "timeout":"2 minutes"       | 120
          "timeout":9,"timeout_ms":250 | 1
          "timeout_ms":250            | 1
          "timeout_ms":3000000        | 3000
          "timeout_seconds":2000      | 2000
          "yield_time_ms":300000      | 300
          "yield_time_ms":1000        | ''
          """)
  void aTimeoutBecomesSeconds(String argument, String seconds) throws IOException {
    run(rawCall("Bash", "{\"command\":\"true\"," + argument + "}"));
    assertThat(Json.parse(started().call().arguments()).path("timeout").asText())
        .isEqualTo(seconds);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "ids":"[1, 2]"              | "ids":[1,2]
          "ids":["1",2.0]             | "ids":[1,2]
          "ids":7                     | "ids":[7]
          "tags":"['a', 'b']"         | "tags":["a","b"]
          "tags":"a"                  | "tags":["a"]
          "tags":"a,b"                | "tags":"a,b"
          "tags":"[a"                 | "tags":"[a"
          "dry_run":"false"           | "dryRun":false
          "order":"asc"               | "order":"ASC"
          "box":"{\\"w\\":\\"1.5\\"}" | "box":{"w":1.5}
          "box":"null"                | "box":null
          "note":12                   | "note":"12"
          "note":{"a":1}              | "note":"{\\"a\\":1}"
          "note":"[1]"                | "note":"[1]"
          "note":"none"               | "note":"none"
          "note":""                   | "note":""
          "either":"5"                | "either":"5"
          "any":"[1]"                 | "any":"[1]"
          "skip":0,"page":0           | "skip":0
          "skip":"ten"                | "skip":"ten"
          "other":null,"order":""     | "other":null
          "ids":[],"note":null        | "ids":[]
          """)
  void anyToolsArgumentsAreFittedToItsSchema(String sent, String received) {
    ScriptedModel model = run(rawCall("rows", "{\"name\":\"n\"," + sent + "}"), echo("rows"));
    assertThat(model.lastToolResult()).isEqualTo("{\"name\":\"n\"," + received + "}");
  }

  @Test
  void aTimeoutThatMayHaveBeenSecondsIsToldIfItRunsOut() {
    ScriptedModel model =
        project.play(
            call("run_command", "command", "sleep 30", "timeout", 1000),
            call("run_command", "command", "true", "timeout", 14000));
    assertThat(model.toolResults().get(0)).contains("taken as milliseconds", "1001");
    assertThat(model.toolResults().get(1)).doesNotContain("milliseconds");
  }

  @Test
  void aSearchAcrossLinesCannotProbeASecret() throws IOException {
    project.write("app.properties", "user=ann\ndb.password=Zq8vLm2xRt9wKp4s\n");
    ScriptedModel model =
        project.play(
            call("Grep", "pattern", "ann.*password", "multiline", true),
            call("Grep", "pattern", "ann.*Zq8", "multiline", true));
    assertThat(model.toolResults().get(0)).contains("2:db.password").doesNotContain("Zq8");
    assertThat(model.toolResults().get(1)).startsWith("No matches");
  }

  @Test
  void aToolThatHasTheNameWinsOverAHabit() {
    ScriptedModel model =
        run(
            calls(call("bash", "name", "n"), call("run_command", "name", "n", "timeout", 5000)),
            echo("bash"),
            echo("run_command"));
    assertThat(model.toolResults())
        .containsExactly("{\"name\":\"n\"}", "{\"name\":\"n\",\"timeout\":5000}");
  }

  @Test
  void aServersToolIsFoundWithoutItsPrefixUnlessThatHasTwoMeanings() {
    ScriptedModel model =
        run(
            calls(
                call("rows", "name", "n"),
                call("db.rows", "name", "n"),
                call("search", "name", "n")),
            echo("mcp__db__rows"),
            echo("mcp__db__search"));
    assertThat(model.toolResults())
        .containsExactly(
            "{\"name\":\"n\"}",
            "{\"name\":\"n\"}",
            "Error: There is no tool 'search'. It could mean mcp__db__search or search_code.");
  }

  @Test
  void rulesHoldUnderEveryName() throws IOException {
    project.settings(
        "{\"permissions\":{\"deny\":[\"Read(README)\",\"Edit(a.py)\",\"Bash(touch:*)\",\"WebFetch\"]}}");
    ScriptedModel model =
        new ScriptedModel(
            call("functions.view", "target_file", "README"),
            call("read_many_files", "paths", List.of("README")),
            call("replace", "file_path", "a.py", "old_string", "1", "new_string", "2"),
            call("delete_file", "path", "a.py"),
            call("shell", "command", List.of("touch", "made")),
            call("WebFetch", "url", "https://docs.invalid/", "prompt", "Sum it up."));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task.");
    }
    assertThat(model.toolResults()).hasSize(6).allMatch(result -> result.contains("Not run"));
    assertThat(project.read("a.py")).isEqualTo(BEFORE);
    assertThat(project.root.resolve("made")).doesNotExist();
  }

  @Test
  void theModelKeepsItsOwnWordsAndTheUserSeesOurs() {
    ScriptedModel model = run(call("Read", "file_path", "README"));
    assertThat(started().call().name()).isEqualTo("read_file");
    assertThat(model.lastRequest().messages())
        .filteredOn(Message.Assistant.class::isInstance)
        .map(reply -> ((Message.Assistant) reply).calls().get(0).name())
        .containsExactly("Read");
  }

  @Test
  void aJobAnswersToOtherAgentsNames() {
    ScriptedModel model =
        project.play(
            call("Bash", "command", "echo ready; sleep 60", "run_in_background", true),
            call("BashOutput", "bash_id", "1"),
            call("write_stdin", "session_id", 1, "chars", "", "yield_time_ms", 100),
            call("KillShell", "shell_id", "1"),
            call("job", "action", "list", "id", 0));
    assertThat(model.toolResults().subList(1, 3)).allMatch(result -> result.contains("running"));
    assertThat(model.toolResults().get(3)).contains("stopped");
  }

  @Test
  void toleranceAddsNothingToTheRequest() {
    List<ToolSpec> tools = run(ScriptedModel.says("Done.")).lastRequest().tools();
    assertThat(tools.toString())
        .doesNotContain(
            "apply_patch", "read_many", "workdir", "end_line", "ignore_case", "copy_of");
  }

  private ScriptedModel run(ScriptedModel.Step step, Tool... tools) {
    ScriptedModel model = new ScriptedModel(step);
    var builder = project.agent(model);
    List.of(tools).forEach(builder::tool);
    try (Agent agent = builder.build()) {
      agent.run("Do the task.");
    }
    return model;
  }

  private AgentEvent.ToolStarted started() {
    return project.events(AgentEvent.ToolStarted.class).get(0);
  }

  private static List<Message.ToolResult> results(ScriptedModel model) {
    return model.lastRequest().messages().stream()
        .filter(Message.ToolResult.class::isInstance)
        .map(Message.ToolResult.class::cast)
        .toList();
  }

  /** A tool with a schema of its own, as an MCP server's is, that answers with its arguments. */
  private static Tool echo(String name) {
    return new Tool() {
      @Override
      public ToolSpec spec() {
        return new ToolSpec(name, "Echoes.", SCHEMA);
      }

      @Override
      public Action plan(ObjectNode arguments, Turn turn) {
        return new Action(new Effect.Internal(""), call -> ToolOutput.ok(Json.write(arguments)));
      }
    };
  }
}
