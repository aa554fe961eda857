package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsOverAcpIT {
  private static final String QUESTION =
      """
      {"questions":[{"question":"Which store?","multiSelect":%s,
       "options":[{"label":"Redis","description":"fast"},{"label":"Disk"}]}]}\
      """;

  private Project project;
  private ScriptedServer server;
  private PlainEditor editor;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    server = new ScriptedServer();
    editor = new PlainEditor(project, "--base-url", server.url(), "-m", "scripted");
  }

  @AfterEach
  void stop() {
    editor.close();
    server.close();
  }

  private JsonNode awaitForm(int count) throws Exception {
    Project.await("a form", () -> forms().size() == count);
    return forms().get(count - 1);
  }

  private List<JsonNode> forms() {
    return editor.heard.stream()
        .filter(message -> message.path("method").asText().equals("elicitation/create"))
        .toList();
  }

  @Test
  void anEditorWithFormsGetsOneAndCanCancelIt() throws Exception {
    editor.ask(
        "initialize",
        (ObjectNode)
            Json.parse(
                "{\"protocolVersion\":1,\"clientCapabilities\":{\"elicitation\":{\"form\":{}}}}"));
    String session = editor.newSession();
    server.then(
        rawCall("AskUserQuestion", QUESTION.formatted(true)),
        rawCall("ask_user", QUESTION.formatted(false)));
    var turn = editor.start("session/prompt", PlainEditor.words(session, "Add a cache."));

    JsonNode form = awaitForm(1);
    assertThat(form.at("/params/sessionId").asText()).isEqualTo(session);
    assertThat(
            form.at("/params/requestedSchema/properties/choice/items/anyOf")
                .findValuesAsText("const"))
        .containsExactly("Redis", "Disk");
    editor.sendLine(
        "{\"jsonrpc\":\"2.0\",\"id\":"
            + form.get("id")
            + ",\"result\":{\"action\":\"accept\",\"content\":{\"choice\":[\"Disk\"],\"words\":\"and S3\"}}}");

    assertThat(awaitForm(2).at("/params/requestedSchema/properties/choice/oneOf/0/title").asText())
        .isEqualTo("Redis: fast");
    assertThat(server.contents("tool")).containsExactly("The user answered: Disk; and S3");
    editor.cancel(session);
    assertThat(editor.await(turn).at("/result/stopReason").asText()).isEqualTo("cancelled");
  }

  @Test
  void anMcpServersQuestionReachesTheEditorUnderItsName() throws Exception {
    project.settings(
        Json.write(
            Json.object()
                .set(
                    "mcpServers",
                    Json.object().set("trains", FakeServer.entry(FakeServer.offering("ask"))))));
    String session = editor.newSession();
    editor.prompt(session, "/mcp restart trains");
    editor.prompt(session, "/permissions allow mcp__trains");
    server.then(
        rawCall(
            "mcp__trains__ask",
            """
        {"message": "Which class?", "requestedSchema":
          {"properties": {"class": {"type": "string", "enum": ["first", "**second**"]}}}}
        """));
    editor.answers.addAll(List.of("pick-0", "pick-1", "pick-0"));
    assertThat(editor.prompt(session, "Book it.")).isEqualTo("end_turn");
    assertThat(editor.questions())
        .hasSize(3)
        .allMatch(question -> question.findValue("title").asText().contains("MCP server trains"));
    assertThat(editor.questions().get(1).findValue("text").asText())
        .startsWith("```\n- first\n- **second**");
    assertThat(server.contents("tool"))
        .containsExactly("{\"action\":\"accept\",\"content\":{\"class\":\"**second**\"}}");
  }

  @Test
  void anyOtherEditorGetsButtonsOrTheChat() throws Exception {
    server.then(
        rawCall("ask_user", QUESTION.formatted(false)),
        rawCall("ask_user", QUESTION.formatted(false)));
    editor.answers.addAll(List.of("pick-1", "none"));
    assertThat(editor.prompt(editor.newSession(), "Add a cache.")).isEqualTo("end_turn");
    assertThat(editor.questions().get(0).findValuesAsText("name"))
        .containsExactly("Redis", "Disk", "Answer in the chat");
    assertThat(server.contents("tool").get(0)).isEqualTo("The user answered: Disk");
    assertThat(server.contents("tool").get(1)).contains("wait for their message");
  }

  @Test
  void commandsWorkInAnyLetterCaseInAnEditorAndInATask() throws Exception {
    project.commitAll();
    project.write("a.txt", "new\n");
    String session = editor.newSession();
    server.then(says("1. a.txt:1 is wrong."));
    for (String line :
        List.of("/REVIEW", "/Add-Dir ~", "/Reload", "/Reasoning low", "/STATUS", "Fix it.")) {
      assertThat(editor.prompt(session, line)).as(line).isEqualTo("end_turn");
    }
    assertThat(editor.text("agent_message_chunk"))
        .contains("1. a.txt:1 is wrong.", "Added", "Reloaded", "reasoning low");
    assertThat(server.contents("assistant")).containsExactly("1. a.txt:1 is wrong.");

    server.then(says("No findings."));
    Lungo.Run task = task("--output-format", "json", "--task", "/Review tree");
    assertThat(task.status()).as(task.err()).isZero();
    assertThat(Json.parse(task.out()).path("result").asText()).isEqualTo("No findings.");
  }

  @Test
  void aTaskShowsItsStatusAndRefusesWhatAReviewWouldIgnore() throws Exception {
    Files.createDirectories(project.home.resolve("lib"));
    Files.writeString(project.home.resolve("schema.json"), "{}");
    project.write("a.txt", "new\n");
    project.sh("git init -q");

    assertThat(task("--add-dir=~/lib", "--task", "/status").out()).contains("~/lib", "scripted");
    Lungo.Run review = task("--json-schema=~/schema.json", "--task", "/review");
    assertThat(review.status()).isNotZero();
    assertThat(review.err()).contains("--json-schema", "--continue");
    assertThat(server.requests()).isEmpty();
  }

  private Lungo.Run task(String... flags) throws Exception {
    Stream<String> endpoint = Stream.of("--base-url", server.url(), "-m", "scripted");
    return Lungo.run(
        Lungo.command(project, Stream.concat(endpoint, Stream.of(flags)).toArray(String[]::new)));
  }
}
