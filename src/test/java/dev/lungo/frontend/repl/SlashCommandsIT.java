package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.FakeEndpoint;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Tmux;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class SlashCommandsIT extends AtTheTerminal {
  private static final String QUESTION =
      "{\"questions\":[{\"question\":\"Which store?\",\"options\":[{\"label\":\"Redis\"},{\"label\":\"Disk\"}]}]}";

  private void run(String line, String shown) throws Exception {
    terminal.enter(line);
    terminal.await(shown);
    terminal.await(IDLE);
  }

  @Test
  void loginSwitchesAtOnceAndTheKeyIsInOneFile() throws Exception {
    String key = "key-typed-at-login";
    try (FakeEndpoint other = new FakeEndpoint().page("/v1/models", "{'data':[{'id':'big'}]}")) {
      start("");
      turn("before");
      terminal.enter("/login");
      terminal.await("(in use)");
      terminal.confirm(other.url());
      terminal.await("API key");
      terminal.confirm(key);
      terminal.await("Model:");
      terminal.confirm("big");
      terminal.await("Saved in");
      terminal.await(IDLE);
      turn("after");
      exit();

      assertThat(other.last().headers().getFirst("Authorization")).isEqualTo("Bearer " + key);
      assertThat(other.last().text()).contains("before", "after");
      assertThat(terminal.raw()).doesNotContain(key);
      assertThat(project.sh("cd; grep -rl " + key + " .").lines())
          .containsExactly("./.local/share/lungo/keys.json");

      start("");
      run("/logout " + other.url(), "Deleted the key");
      assertThat(project.sh("cd; grep -rl " + key + " . || true")).isEmpty();
    }
  }

  @Test
  void modelAndReasoningArePickedAndSaved() throws Exception {
    start("");
    run("/effort", "Did you mean /reasoning?");
    run("/Model other", "Now asking other");
    terminal.enter("/reasoning");
    terminal.await("type to search");
    terminal.confirm("high");
    terminal.await("From now on");
    terminal.confirm("save");
    terminal.await("Saved in");
    terminal.enter("/model --save");
    terminal.await("both saves", () -> terminal.text().split("Saved in", -1).length == 3);
    exit();

    assertThat(Lungo.run(Lungo.command(project, "--task", "again")).status()).isZero();
    assertThat(server.requests().get(0).toString())
        .contains("\"model\":\"other\"", "\"reasoning_effort\":\"high\"");
  }

  @Test
  void addDirAndReloadKeepTheConversationAndNewEndsIt() throws Exception {
    Path file = Files.createDirectories(project.home.resolve("lib")).resolve("a.txt");
    project.write("../home/.claude/settings.json", "{\"statusLine\": {}}");
    start("");
    turn("first");
    run("/add-dir ~/lib", "Added");
    assertThat(terminal.count("statusLine")).isOne();
    project.write(".lungo/agents/sql.md", "---\ndescription: Checks queries\n---\nCheck.");
    run("/reload", "Reloaded");
    run("/agents", "Checks queries");
    server.then(call("write_file", "path", file.toString(), "content", "text"));
    turn("second");
    assertThat(file).exists();
    assertThat(server.contents("user")).contains("first", "second");

    run("/new", "New session");
    turn("third");
    assertThat(server.contents("user")).doesNotContain("first");
  }

  @Test
  void statusAndDoctorShowWhatIsInForce() throws Exception {
    project.write("AGENTS.md", "Be brief.");
    project.write(".lungo/skills/deploy/SKILL.md", "---\ndescription: Ships it\n---\nShip.");
    project.settings(
        "{\"permissions\": {\"deny\": [\"Bash(rm *)\"]}, \"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true the-hook\"}]}]}}");
    start("");
    run("/status", "endpoint");
    assertThat(terminal.text())
        .contains(
            "AGENTS.md", "1 deny", "~/.config/lungo/settings.json", "the-hook", "deploy/SKILL.md");
    run("/skills", "Ships it");
    server.then(call("report", "word", "ready"));
    run("/doctor", "tool call");
    assertThat(terminal.text()).contains("streaming", "start-up");
  }

  @Test
  void planTakesATaskAndReviewShowsItsFindings() throws Exception {
    project.commitAll();
    project.write("a.txt", "new\n");
    server.then(
        says("1. **a.txt:1** is wrong."),
        call("write_file", "path", "b.txt", "content", "text"),
        says("The plan."));
    start("");
    turn("/review");
    assertThat(terminal.text()).contains("uncommitted changes", "1. a.txt:1 is wrong.");

    terminal.enter("/plan fix it");
    terminal.await("y yes");
    assertThat(server.contents("user")).contains("fix it");
    assertThat(project.root.resolve("b.txt")).doesNotExist();
  }

  @Test
  void reviewTakesTheTurnTheTreeOrTheBranch() throws Exception {
    project.write("base.txt", "base\n");
    project.commitAll();
    project.sh("git branch -M main; git checkout -qb work; echo in-a-commit > a.txt");
    project.commitAll();
    project.write("b.txt", "in-the-tree\n");
    server.then(call("write_file", "path", "c.txt", "content", "in-the-turn"));
    start("");
    turn("write");
    turn("/review turn");
    assertThat(lastSent()).contains("in-the-turn").doesNotContain("b.txt");
    turn("/review tree");
    assertThat(lastSent()).contains("b.txt").doesNotContain("in-a-commit");
    turn("/review branch");
    assertThat(lastSent()).contains("in-a-commit");
  }

  @Test
  void copyUsesTmuxTheSystemsProgramOrOverSshTheTerminal() throws Exception {
    Path bin = Files.createDirectories(project.home.resolve("bin"));
    Files.writeString(bin.resolve("pbcopy"), "#!/bin/sh\ncat > ~/clipboard\n")
        .toFile()
        .setExecutable(true);
    project.environment.put("PATH", bin + ":" + project.environment.get("PATH"));
    server.then(says("Run:\n\n```sh\necho é\n```"));
    start("");
    run("/copy", "no answer to copy");
    turn("how?");
    turn("thanks");
    run("/copy code", "Copied 1 line");
    assertThat(project.home.resolve("clipboard")).content(UTF_8).isEqualTo("echo é");
    assertThat(terminal.variable("buffer_sample")).startsWith("echo ");
    exit();
    terminal.enter("unset TMUX; SSH_TTY=x " + command("-c"));
    terminal.await(IDLE);
    run("/copy 2", "Sent 5 lines");

    assertThat(project.home.resolve("clipboard")).content(UTF_8).isEqualTo("echo é");
    String code =
        Tmux.ESC
            + "]52;c;"
            + Base64.getEncoder().encodeToString("Run:\n\n```sh\necho é\n```".getBytes(UTF_8));
    terminal.await("the code for the clipboard", () -> terminal.raw().contains(code));
  }

  @Test
  void anMcpServersFormIsFilledInUnderItsName() throws Exception {
    project.settings(
        Json.write(
            Json.object()
                .set(
                    "mcpServers",
                    Json.object().set("trains", FakeServer.entry(FakeServer.offering("ask"))))));
    server.then(
        rawCall(
            "mcp__trains__ask",
            """
        {"message": "Save the ticket?", "requestedSchema":
          {"required": ["folder"], "properties": {"folder": {"type": "string"}}}}
        """));
    start("--allow mcp__trains");
    terminal.enter("/mcp restart trains");
    terminal.await("1 tool");
    terminal.enter("book it");
    terminal.await("2 Decline");
    assertThat(terminal.text()).contains("MCP server trains asks:", "│ Save the ticket?");
    terminal.confirm("1");
    terminal.await("Enter sends your own answer");
    terminal.confirm(" /srv/tickets");
    terminal.await("2 Change");
    terminal.confirm("1");
    awaitTurns(1);

    assertThat(server.contents("tool"))
        .containsExactly("{\"action\":\"accept\",\"content\":{\"folder\":\"/srv/tickets\"}}");
  }

  @Test
  void aQuestionTakesANumberOrWordsAndEscStopsTheTurn() throws Exception {
    server.then(
        rawCall("AskUserQuestion", QUESTION),
        call("ask_user", "question", "What name?"),
        call("ask_user", "question", "Anything else?"));
    start("");
    terminal.enter("add a cache");
    terminal.await("2 Disk");
    terminal.confirm("2");
    terminal.await("Enter sends your own answer");
    terminal.confirm("call it stash");
    terminal.await("Anything else?");
    terminal.press(Tmux.ESC);
    awaitTurns(1);

    assertThat(server.contents("tool"))
        .containsExactly("The user answered: Disk", "The user answered: call it stash");
  }

  @Test
  void whatWasTypedBeforeAQuestionDoesNotAnswerIt() throws Exception {
    CountDownLatch typed = new CountDownLatch(1);
    server.then(
        request -> {
          typed.await();
          return rawCall("ask_user", QUESTION).reply(request);
        });
    start("");
    terminal.enter("add a cache");
    terminal.await("Esc stop");
    terminal.type("1");
    terminal.await("> 1");
    typed.countDown();
    terminal.await("Tab to answer");
    terminal.press(Tmux.ENTER);
    terminal.await("2 Disk");
    terminal.confirm("2");
    awaitTurns(1);

    assertThat(lastResult()).isEqualTo("The user answered: Disk");
  }
}
