package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcpIT {
  private static final String SAID = "agent_message_chunk";

  private Project project;
  private ScriptedServer server;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    server = new ScriptedServer();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void turnStreamsThoughtsCallsDiffsAPlanAndTheReceipt() throws Exception {
    Path file = project.write("a.txt", "one\ntwo\n");
    server
        .then(
            call("update_plan", "steps", List.of(Map.of("text", "Edit", "state", "active"))),
            call("read_file", "path", "a.txt"),
            call("edit_file", "path", "a.txt", "old_text", "two", "new_text", "zwö"),
            call("run_command", "command", "echo '```'; exit 3"))
        .thenAnswer(
            (exchange, request) -> {
              ScriptedServer.delta(exchange, Json.object().put("reasoning_content", "Hmm."), null);
              ScriptedServer.stream(exchange, new Message.Assistant("All done.", List.of()), 2);
            });
    try (PlainEditor editor = editor("--mode", "bypass")) {
      assertThat(
              editor
                  .ask("initialize", Json.object().put("protocolVersion", 9))
                  .at("/result/protocolVersion")
                  .asInt())
          .isOne();
      assertThat(editor.prompt(editor.newSession(), "Edit it.")).isEqualTo("end_turn");

      assertThat(editor.updates("tool_call"))
          .extracting(update -> update.path("kind").asText())
          .containsExactly("think", "read", "edit", "execute");
      List<JsonNode> ends =
          editor.updates("tool_call_update").stream()
              .filter(update -> !update.path("status").asText().equals("in_progress"))
              .toList();
      assertThat(ends)
          .extracting(update -> update.path("status").asText())
          .containsExactly("completed", "completed", "completed", "failed");
      assertThat(editor.updates("tool_call").get(2).at("/locations/0"))
          .isEqualTo(Json.object().put("path", file.toString()).put("line", 2));
      assertThat(ends.get(2).at("/content/0"))
          .isEqualTo(
              Json.object()
                  .put("type", "diff")
                  .put("path", file.toString())
                  .put("oldText", "one\ntwo\n")
                  .put("newText", "one\nzwö\n"));
      assertThat(ends.get(3).at("/content/0/content/text").asText())
          .startsWith("````\n")
          .endsWith("\n````");
      assertThat(editor.updates("plan").get(0).at("/entries/0/status").asText())
          .isEqualTo("in_progress");
      assertThat(editor.text("agent_thought_chunk")).isEqualTo("Hmm.");
      assertThat(editor.text(SAID)).contains("All done.\n\n", "changed  a.txt", "exit 3");
    }
  }

  @Test
  void modeDecidesWhatIsAskedAndOnlyAYesWrites() throws Exception {
    server.then(write("denied"), write("odd"), write("allowed"), says("Ok."), write("unasked"));
    try (PlainEditor editor = editor()) {
      String session = editor.newSession();
      var mode = Json.object().put("sessionId", session).put("modeId", "nonsense");
      assertThat(editor.ask("session/set_mode", mode).at("/error/code").asInt()).isEqualTo(-32602);
      editor.ask("session/set_mode", mode.put("modeId", "ask"));
      editor.answers.addAll(List.of("deny", "no-such-option", "once"));
      editor.prompt(session, "Write.");
      assertThat(editor.questions())
          .hasSize(3)
          .allMatch(question -> question.at("/toolCall/content/0/type").asText().equals("diff"));

      editor.prompt(session, "/mode accept-edits");
      assertThat(editor.updates("current_mode_update"))
          .last()
          .extracting(update -> update.path("currentModeId").asText())
          .isEqualTo("accept-edits");
      editor.prompt(session, "Again.");
    }
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("allowed", "unasked");
  }

  @Test
  void alwaysLastsIntoTheNextEditorAndALinkedFileNeedsNoQuestion() throws Exception {
    Path notes = Files.writeString(project.home.resolve("notes.txt"), "the plan");
    server.then(write("one"), says("Ok."), write("two"), call("read_file", "path", "~/notes.txt"));
    try (PlainEditor editor = editor("--mode", "ask")) {
      editor.answers.add("always");
      editor.prompt(editor.newSession(), "Write.");
      assertThat(editor.questions().get(0).path("options").findValuesAsText("name"))
          .containsExactly(
              "Allow",
              "Always allow editing the project's files (this project)",
              "Always allow editing the project's files (all projects)",
              "Deny");
    }
    try (PlainEditor editor = editor("--mode", "ask")) {
      editor.prompt(editor.newSession(), "Again, as @" + notes + " says.");
      assertThat(editor.questions()).isEmpty();
    }
    assertThat(project.root.resolve("two")).exists();
    assertThat(server.contents("tool")).last().asString().contains("the plan");
  }

  @Test
  void connectionIsAQuestionOfItsOwnThatNamesTheHost() throws Exception {
    Shells.requireSandbox();
    Machine.require("curl");
    server.then(call("run_command", "command", "h=shop; curl -s $h.invalid"));
    try (PlainEditor editor = editor()) {
      editor.answers.add("deny");
      editor.prompt(editor.newSession(), "Fetch.");
      JsonNode question = editor.questions().get(0).path("toolCall");

      assertThat(question.path("title").asText()).startsWith("connect to shop.invalid");
      assertThat(editor.updates("tool_call_update"))
          .filteredOn(update -> update.path("toolCallId").equals(question.path("toolCallId")))
          .extracting(update -> update.path("status").asText())
          .containsExactly("failed");
    }
  }

  @Test
  void approvedPlanChangesTheModeAndClosesItsQuestion() throws Exception {
    server.then(says("1. Write a file."), write("planned"));
    try (PlainEditor editor = editor("--mode", "plan")) {
      editor.answers.add("once");
      editor.prompt(editor.newSession(), "Plan it.");
      JsonNode question = editor.questions().get(0).path("toolCall");
      assertThat(question.path("kind").asText()).isEqualTo("switch_mode");
      assertThat(editor.updates("tool_call_update").get(0).path("toolCallId"))
          .isEqualTo(question.path("toolCallId"));
      assertThat(editor.updates("tool_call_update").get(0).path("status").asText())
          .isEqualTo("completed");
      assertThat(editor.updates("current_mode_update")).hasSize(1);
    }
    assertThat(project.root.resolve("planned")).exists();
  }

  @Test
  void cancelStopsOneSessionWhileAnotherWorks() throws Exception {
    server.then(write("never"), says("Second."));
    try (PlainEditor editor = editor("--mode", "ask")) {
      String first = editor.newSession();
      var waiting = editor.start("session/prompt", PlainEditor.words(first, "One."));
      Project.await("the question", () -> !editor.questions().isEmpty());
      assertThat(editor.prompt(first, "More.")).contains("still at work");
      assertThat(editor.prompt(editor.newSession(), "Two.")).isEqualTo("end_turn");
      assertThat(server.contents("user")).noneMatch(text -> text.contains("One."));

      editor.cancel(first);
      assertThat(editor.await(waiting).at("/result/stopReason").asText()).isEqualTo("cancelled");
      assertThat(editor.prompt(first, "Go on.")).isEqualTo("end_turn");

      server.thenAnswer((exchange, request) -> new CountDownLatch(1).await());
      var hasty = editor.start("session/prompt", PlainEditor.words(first, "Never mind."));
      editor.cancel(first);
      assertThat(editor.await(hasty).at("/result/stopReason").asText()).isEqualTo("cancelled");
    }
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void loadReplaysTheConversationThatTheThreadLastHeld() throws Exception {
    project.write("a.txt", "text");
    server.then(says("Old."), call("read_file", "path", "a.txt"), says("Read it."));
    String session;
    try (PlainEditor editor = editor()) {
      session = editor.newSession();
      editor.prompt(session, "Before.");
      editor.prompt(session, "/clear");
      editor.prompt(session, "After.");
    }
    try (PlainEditor editor = editor()) {
      JsonNode response = editor.ask("session/load", editor.place().put("sessionId", session));
      assertThat(editor.heard.subList(0, editor.heard.indexOf(response)))
          .extracting(message -> message.at("/params/update/sessionUpdate").asText())
          .containsExactly("user_message_chunk", "tool_call", SAID);
      assertThat(editor.text("user_message_chunk")).isEqualTo("After.");
      editor.prompt(session, "Next.");
      assertThat(server.contents("assistant")).contains("Read it.").doesNotContain("Old.");
    }
  }

  @Test
  void promptCarriesPicturesLinksAndEmbeddedFiles() throws Exception {
    Path linked = project.write("with space.txt", "Linked text.");
    try (PlainEditor editor = editor()) {
      ObjectNode params = PlainEditor.words(editor.newSession(), "Look at");
      ArrayNode blocks = params.withArray("prompt");
      blocks
          .addObject()
          .put("type", "resource_link")
          .put("name", "x")
          .put("uri", linked.toUri().toString());
      blocks
          .addObject()
          .put("type", "resource")
          .putObject("resource")
          .put("uri", project.root.toUri() + "b.txt#L1:2")
          .put("text", "Unsaved text.");
      blocks
          .addObject()
          .put("type", "image")
          .put("mimeType", "image/png")
          .put("data", FakeServer.PIXEL);
      assertThat(editor.ask("session/prompt", params).has("result")).isTrue();
    }
    assertThat(String.join("\n", server.contents("user")))
        .contains(
            "Look at @" + linked,
            "Linked text.",
            "b.txt#L1:2",
            "Unsaved text.",
            "data:image/png;base64," + FakeServer.PIXEL);
  }

  @Test
  void commandsGiveTextPatchesPromptsAndChoices() throws Exception {
    project.write(".lungo/commands/greet.md", "Say hello to $ARGUMENTS.");
    server.then(write("new.txt"));
    try (PlainEditor editor = editor()) {
      String earlier = editor.newSession();
      editor.prompt(earlier, "/greet Ada");
      assertThat(editor.updates("available_commands_update").get(0).findValuesAsText("name"))
          .contains("greet", "mcp", "undo");
      assertThat(server.contents("user")).anyMatch(text -> text.contains("Say hello to Ada."));
      editor.prompt(earlier, "/diff");
      editor.prompt(earlier, "/mcp");
      assertThat(editor.text(SAID)).contains("```diff", "+++ b/new.txt", "No MCP server");
      editor.ask("session/close", Json.object().put("sessionId", earlier));

      String later = editor.newSession();
      editor.answers.add("pick-0");
      editor.prompt(later, "/resume");
      assertThat(editor.text("user_message_chunk")).isEqualTo("Say hello to Ada.");
      editor.prompt(later, "/etc/hosts is no command");
      assertThat(server.contents("user")).last().asString().contains("/etc/hosts is no command");
    }
  }

  @Test
  void projectIsTrustedOnlyOnAYesAndTheEditorsServersAlways() throws Exception {
    project.write(
        ".mcp.json",
        "{\"mcpServers\": {\"s\": {\"command\": \"touch\", \"args\": [\"started\"]}}}");
    try (PlainEditor editor = editor()) {
      ObjectNode place = editor.place();
      ObjectNode own =
          place.withArray("mcpServers").addObject().put("name", "own").put("command", "sh");
      own.putArray("args").add("-c").add("touch ${NAME}");
      own.putArray("env").addObject().put("name", "NAME").put("value", "editors");
      editor.answers.addAll(List.of("none", "pick-0"));
      editor.prompt(editor.ask("session/new", place).at("/result/sessionId").asText(), "hi");
      Project.await("the editor's server", () -> Files.exists(project.root.resolve("editors")));
      assertThat(editor.questions().get(0).toString()).contains("touch");
      assertThat(project.root.resolve("started")).doesNotExist();

      String trusting = editor.newSession();
      assertThat(editor.prompt(trusting, "Trusting.")).isEqualTo("end_turn");
      Project.await("the project's server", () -> Files.exists(project.root.resolve("started")));
      editor.ask("session/load", editor.place().put("sessionId", trusting));
      assertThat(editor.text("user_message_chunk")).isEqualTo("Trusting.");
      editor.prompt(trusting, "hi");
      assertThat(editor.questions()).hasSize(2);
    }
  }

  @Test
  void wrongSettingsOfATrustedProjectLeaveTheSessionUsable() throws Exception {
    project.write(".mcp.json", "{\"mcpServers\": [\"a list\"]}");
    server.then(call("run_command", "command", "touch ran"));
    try (PlainEditor editor = editor("--mode", "bypass")) {
      String session = editor.newSession();
      editor.answers.add("pick-0");
      assertThat(editor.prompt(session, "hi")).contains(".mcp.json must be an object");
      assertThat(editor.prompt(session, "hi")).isEqualTo("end_turn");
    }
    assertThat(project.root.resolve("ran")).exists();
  }

  @Test
  void aPipelineThatHidesAFailureIsShownAsFailed() throws Exception {
    server.then(call("run_command", "command", "false | tail"));
    try (PlainEditor editor = editor("--mode", "bypass")) {
      editor.prompt(editor.newSession(), "hi");
      List<JsonNode> updates = editor.updates("tool_call_update");
      JsonNode end = updates.get(updates.size() - 1);
      assertThat(end.path("status").asText()).isEqualTo("failed");
      assertThat(end.path("content").toString()).contains("exit 1 in a pipeline");
    }
  }

  @Test
  void mistakesGetErrorsAndTheConnectionLives() throws Exception {
    try (PlainEditor editor = new PlainEditor(project)) {
      editor.sendLine("{not json");
      assertThat(editor.ask("teleport", Json.object()).at("/error/code").asInt()).isEqualTo(-32601);
      assertThat(editor.heard.get(0).at("/error/code").asInt()).isEqualTo(-32700);
      assertThat(editor.prompt("nobody", "hi")).contains("not open");
      assertThat(editor.ask("session/new", Json.object()).at("/error/code").asInt())
          .isEqualTo(-32602);
      assertThat(
              editor
                  .ask("session/load", editor.place().put("sessionId", "../x"))
                  .at("/error/code")
                  .asInt())
          .isEqualTo(-32602);
      assertThat(editor.ask("session/new", editor.place()).at("/error/message").asText())
          .contains("OPENAI_API_KEY");

      project.settings("{\"baseUrl\": \"" + server.url() + "\", \"model\": \"scripted\"}");
      server.thenAnswer(
          (exchange, request) ->
              ScriptedServer.json(exchange, 401, "{\"error\":{\"message\":\"Bad key\"}}"));
      String session = editor.newSession();
      assertThat(editor.prompt(session, "hi")).contains("Bad key");
      assertThat(editor.prompt(session, "hi")).isEqualTo("end_turn");
    }
  }

  @Test
  void runningCommandShowsItsOutputAndEndsWithTheEditor() throws Exception {
    server.then(call("run_command", "command", "echo $((6 * 7))th; sleep 600"));
    List<ProcessHandle> children;
    try (PlainEditor editor = editor("--mode", "bypass")) {
      editor.start("session/prompt", PlainEditor.words(editor.newSession(), "Run."));
      Project.await(
          "its output", () -> editor.updates("tool_call_update").toString().contains("42th"));
      children = editor.process.descendants().toList();
    }
    assertThat(children).isNotEmpty();
    Project.await(
        "their end", () -> children.stream().allMatch(child -> child.info().command().isEmpty()));
  }

  private static ScriptedModel.Step write(String name) {
    return call("write_file", "path", name, "content", "text\n");
  }

  private PlainEditor editor(String... flags) throws IOException {
    return new PlainEditor(
        project,
        Stream.concat(Stream.of("--base-url", server.url(), "-m", "scripted"), Stream.of(flags))
            .toArray(String[]::new));
  }
}
