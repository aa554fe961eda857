package dev.lungo.extension.hook;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.FakeEndpoint;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields, handlers and events of Claude Code's hooks, beyond a plain command. */
class HookFormsTest {
  private final ObjectNode settings = Json.object();
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  /** The handler is JSON with backticks for its quotes. */
  private void hook(String event, String matcher, String handler) throws IOException {
    ObjectNode group = settings.withObjectProperty("hooks").withArrayProperty(event).addObject();
    group.put("matcher", matcher).putArray("hooks").add(Json.parse(handler.replace('`', '"')));
    project.settings(Json.write(settings));
  }

  private void listen(String... events) throws IOException {
    for (String event : events) {
      hook(event, "", "{`command`: `cat >> ~/heard`, `timeout`: 60}");
    }
  }

  private void answer(String event, String json, int status) throws IOException {
    Files.writeString(project.home.resolve(event), json.replace('`', '"'));
    hook(event, "", "{`command`: `cat ~/" + event + "; exit " + status + "`}");
  }

  private List<JsonNode> heard() throws IOException {
    List<JsonNode> events = new ArrayList<>();
    for (String line : Files.readAllLines(project.home.resolve("heard"))) {
      events.add(Json.parse(line));
    }
    return events;
  }

  /** Each event that was heard, with the first of these fields that it has. */
  private List<String> heard(String... fields) throws IOException {
    List<String> lines = new ArrayList<>();
    for (JsonNode event : heard()) {
      String field = List.of(fields).stream().filter(event::has).findFirst().orElse("");
      lines.add(
          (event.path("hook_event_name").asText() + " " + event.path(field).asText()).strip());
    }
    return lines;
  }

  private Outcome run(Mode mode, ScriptedModel model) {
    try (Agent agent = project.agent(model).mode(mode).build()) {
      return agent.run("Go.");
    }
  }

  private static ScriptedModel.Step write(String path) {
    return call("write_file", "path", path, "content", "a");
  }

  @Test
  void argumentsReachAProgramWithoutAShell() throws IOException {
    Files.writeString(project.home.resolve("my guard"), "printf '%s|' \"$@\" >&2; exit 2");
    hook(
        "PreToolUse",
        "Edit, Write",
        "{`command`: `sh`, `args`: [`~/my guard`, `${CLAUDE_PROJECT_DIR}/x`, `$(id) *`]}");
    assertThat(project.play(write("a")).lastToolResult()).contains(project.root + "/x|$(id) *|");
    assertThat(project.root).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "echo hi,false",
    "git status,false",
    "git push,true",
    "A=b git push -f,true",
    "true && git push,true",
    "echo $(git push),true",
    "git $X,true"
  })
  void aConditionSelectsCommands(String command, boolean refused) throws IOException {
    hook("PreToolUse", "Bash", "{`if`: `Bash(git push *)`, `command`: `exit 2`}");
    String result = project.play(call("run_command", "command", command)).lastToolResult();
    assertThat(result.contains("a hook refused")).isEqualTo(refused);
  }

  @Test
  void oneCommandMayHaveSeveralConditionsOnPaths() throws IOException {
    hook("PreToolUse", "", "{`if`: `Edit(*.ts)`, `command`: `exit 2`}");
    hook("PreToolUse", "", "{`if`: `Write(gen/**)`, `command`: `exit 2`}");
    project.play(write("src/a.ts"), write("gen/b"), write("c"));
    assertThat(project.root.toFile().list()).containsExactly("c");
  }

  @Test
  void anAnswerCountsWhateverTheExitStatus() throws IOException {
    answer(
        "PreToolUse",
        "{`hookSpecificOutput`: {`permissionDecision`: `deny`, `permissionDecisionReason`: `No.`}}",
        1);
    assertThat(project.play(write("a")).lastToolResult()).endsWith("a hook refused it. No.");
    assertThat(project.notices()).noneMatch(notice -> notice.contains("exited with"));
  }

  @Test
  void aResultCanBeReplaced() throws IOException {
    project.write("a", "private words");
    answer(
        "PostToolUse",
        "{`hookSpecificOutput`: {`updatedToolOutput`: {`content`: `[redacted]`}}}",
        0);
    assertThat(project.play(call("read_file", "path", "a")).lastToolResult())
        .isEqualTo("[redacted]");
  }

  @Test
  void permissionForAnotherInputIsNoPermissionForThisOne() throws IOException {
    answer(
        "PermissionRequest",
        "{`hookSpecificOutput`: {`decision`: {`behavior`: `allow`, `updatedInput`: {`file_path`: `"
            + project.root.resolve("b")
            + "`, `content`: `a`}}}}",
        0);
    run(Mode.ASK, new ScriptedModel(write("a"), write("b")));
    assertThat(project.root.toFile().list()).containsExactly("b");
  }

  @Test
  void exportedVariablesReachCommandsButCredentialsDoNot() throws IOException {
    Files.writeString(
        project.home.resolve("vars"),
        "export STAGE=\"a b-$((6*7))\"\nexport MY_TOKEN=made-up-7f3a9c\n");
    hook("SessionStart", "", "{`command`: `cat ~/vars >> $CLAUDE_ENV_FILE`}");
    var model = new ScriptedModel(call("run_command", "command", "echo \"[$STAGE][$MY_TOKEN]\""));
    run(Mode.BYPASS, model);
    assertThat(model.lastToolResult()).contains("[a b-42][]");
  }

  @Test
  void aUrlCanRefuseACallAndGetsOnlyTheListedVariables() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestHeaders().getFirst("X-Who"));
          seen.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write("{\"decision\": \"block\", \"reason\": \"Closed.\"}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      project.environment.put("WHO", "ann");
      hook(
          "PreToolUse",
          "",
          "{`type`: `http`, `url`: `http://127.0.0.1:"
              + server.getAddress().getPort()
              + "/`, `headers`: {`X-Who`: `$WHO[${HOME}]`}, `allowedEnvVars`: [`WHO`]}");
      assertThat(project.play(write("a")).lastToolResult()).contains("Closed.");
    } finally {
      server.stop(0);
    }
    assertThat(seen.get(0)).isEqualTo("ann[]");
    assertThat(seen.get(1)).contains("\"tool_name\":\"Write\"");
  }

  @Test
  void anMcpToolGetsFieldsOfTheEvent() throws IOException {
    settings.putObject("mcpServers").set("s", FakeServer.entry(FakeServer.offering("scan")));
    hook(
        "UserPromptSubmit",
        "",
        "{`type`: `mcp_tool`, `server`: `s`, `tool`: `scan`, `timeout`: 600, `input`: {`text`: `<${prompt}>`}}");
    assertThat(project.play().userTexts()).contains("scan got {\"text\":\"<Do the task.>\"}");
  }

  @Test
  void aModelCanSendTheAgentBack() throws IOException {
    hook(
        "Stop",
        "",
        "{`type`: `prompt`, `prompt`: `Were the tests run? $ARGUMENTS`, `timeout`: 600}");
    var model =
        project.play(
            says("Finished."),
            says("```json\n{\"ok\": false, \"reason\": \"Run them.\"}\n```"),
            says("Ran."),
            says("{\"ok\": true}"));
    assertThat(model.requests()).hasSize(4);
    assertThat(model.requests().get(1).messages().toString())
        .contains("Do the task.", "Were the tests run?", "Finished.");
    assertThat(model.requests().get(2).messages().toString()).contains("not done: Run them.");
  }

  @Test
  void anAgentReadsBeforeItJudgesAndDoesNotJudgeItself() throws IOException {
    project.write("policy", "no new files");
    hook(
        "PreToolUse",
        "",
        "{`type`: `agent`, `prompt`: `Check.`, `continueOnBlock`: true, `timeout`: 600}");
    var model =
        project.play(
            write("a"),
            call("read_file", "path", "policy"),
            says("{\"ok\": false, \"reason\": \"Policy.\"}"));
    assertThat(model.requests().get(2).messages().toString()).contains("no new files");
    assertThat(model.requests().get(2).tools()).noneMatch(tool -> tool.name().equals("write_file"));
    assertThat(model.lastToolResult()).contains("Policy.");
  }

  @Test
  void aHookInTheBackgroundCanWakeTheModel() throws IOException {
    hook("PostToolUse", "", "{`command`: `echo Tests fail. >&2; exit 2`, `asyncRewake`: true}");
    var model =
        project.play(
            write("a"),
            request -> {
              Project.await("the hook", () -> project.notices().toString().contains("reports"));
              return says("Finished.").reply(request);
            });
    assertThat(model.userTexts()).contains("Hook: Tests fail.");
  }

  @Test
  void aSubagentIsKnownByItsRole() throws IOException {
    listen("SubagentStart", "PreToolUse", "PostToolBatch");
    hook("SubagentStop", "tester", "{`command`: `exit 2`}");
    hook("SubagentStop", "Explore", "{`command`: `cat >> ~/heard`}");
    project.play(
        call("subagent", "agent", "explorer", "prompt", "Look."),
        calls(call("list_files"), call("list_files", "glob", "*")),
        says("Nothing."));
    assertThat(heard("agent_type"))
        .containsExactly(
            "PreToolUse",
            "SubagentStart Explore",
            "PreToolUse Explore",
            "PreToolUse Explore",
            "PostToolBatch Explore",
            "SubagentStop Explore",
            "PostToolBatch");
    assertThat(heard().get(4).path("tool_calls")).hasSize(2);
  }

  @Test
  void aSubagentsOwnHooksGuardOnlyIt() throws IOException {
    Files.writeString(
        Files.createDirectories(project.home.resolve(".claude/agents")).resolve("a.md"),
        "---\nname: careful\nhooks:\n  PreToolUse:\n    - matcher: Write\n      hooks:\n        - command: exit 2\n---\nWork.");
    project.play(
        call("subagent", "agent", "careful", "prompt", "Go."), write("a"), says("No."), write("b"));
    assertThat(project.root.toFile().list()).containsExactly("b");
  }

  @Test
  void aCompactionIsAnnouncedAndCanBeRefused() throws IOException {
    listen("PostCompact");
    hook("PreCompact", "manual", "{`command`: `! grep -q never || exit 2`}");
    hook("SessionStart", "compact", "{`command`: `echo Use tabs.`}");
    var model =
        new ScriptedModel(
            says("words ".repeat(9000)),
            says("more ".repeat(9000)),
            says("Last."),
            says("The gist."));
    try (Agent agent = project.agent(model).build()) {
      List.of("One.", "Two.", "Three.").forEach(agent::run);
      assertThat(((SlashCommand.Text) Project.slash(agent, "compact", "never")).text())
          .contains("refused");
      Project.slash(agent, "compact", "");
      agent.run("Four.");
    }
    assertThat(heard("compact_summary")).singleElement().asString().contains("The gist.");
    assertThat(model.userTexts()).endsWith("Use tabs.", "Four.");
  }

  @Test
  void theRestOfASessionIsAnnounced() throws IOException {
    project.write("CLAUDE.md", "Be brief.");
    project.write("sub/a", "a");
    listen(
        "InstructionsLoaded",
        "CwdChanged",
        "PermissionDenied",
        "TaskCreated",
        "TaskCompleted",
        "ConfigChange",
        "StopFailure",
        "SessionEnd");
    hook("FileChanged", ".envrc|other", "{`command`: `cat >> ~/heard`}");
    var model =
        new ScriptedModel(
            call("run_command", "command", "pwd", "workdir", "sub"),
            write("no"),
            rawCall("update_plan", "{\"steps\": [{\"text\": \"Fix\", \"state\": \"done\"}]}"),
            request -> {
              project.write(".envrc", "a");
              project.write(".claude/settings.json", "{}");
              return call("list_files").reply(request);
            },
            request -> {
              throw new ModelException("The server answered 429.");
            });
    try (Agent agent = project.agent(model).set("permissions.deny", "Edit(no)").build()) {
      agent.run("Go.");
    }
    assertThat(
            heard(
                "load_reason",
                "new_cwd",
                "tool_name",
                "task_subject",
                "event",
                "source",
                "error",
                "reason"))
        .containsExactly(
            "InstructionsLoaded session_start",
            "CwdChanged " + project.root.resolve("sub"),
            "PermissionDenied Write",
            "TaskCreated Fix",
            "TaskCompleted Fix",
            "FileChanged add",
            "ConfigChange project_settings",
            "StopFailure rate_limit",
            "SessionEnd prompt_input_exit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`command`: `exit 1`",
        "`command`: `echo {}; exit 1`",
        "`command`: `/no/such/guard`, `args`: []",
        "`command`: `sleep 600`, `timeout`: 0.1"
      })
  void aGuardThatFailsCanRefuse(String handler) throws IOException {
    hook("PreToolUse", "", "{`onFailure`: `block`, " + handler + "}");
    assertThat(project.play(write("a")).lastToolResult()).contains("a hook refused");
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void aRefusalInTheWrongPlaceIsNamed() throws IOException {
    answer("PreToolUse", "{`permissionDecision`: `deny`}", 0);
    project.play(write("a"));
    assertThat(project.notices()).anyMatch(notice -> notice.contains("has no effect"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "*;true;false",
        "Edit | Write;true;false",
        "^(Edit|Write)$;true;false",
        "Wri.*;true;false",
        "write_file;true;false",
        "Edit;false;false",
        "mcp__db__.*;false;false",
        ".*delete.*;false;false",
        "Writ;false;true",
        "write;false;true",
        "mcp__db;false;true",
        "^WebSearch$;false;true",
        "Write(*.ts)|Edit(*.ts);false;true",
        "Write(.ts)|Edit(.ts);false;true",
        "tool == \\\"Write\\\" && tool_input.file_path;false;true"
      })
  void aMatcherFitsOrCouldFitOrIsNamed(String matcher, boolean runs, boolean named)
      throws IOException {
    hook("PreToolUse", matcher, "{`command`: `exit 2`}");
    assertThat(project.play(write("a")).lastToolResult().contains("refused")).isEqualTo(runs);
    assertThat(project.notices().toString().contains("its matcher")).isEqualTo(named);
  }

  @Test
  void aHookInClaudeCodesFileReadsTheConversationInItsShape() throws IOException {
    project.write(
        "../home/.claude/settings.json",
        "{\"hooks\": {\"Stop\": [{\"command\": \"cat >> ~/heard\"}]}}");
    project.play(write("a"), says("Wrote it."));
    List<String> lines =
        Files.readAllLines(Path.of(heard().get(0).path("transcript_path").asText()));
    assertThat(lines).hasSize(4);
    assertThat(Json.parse(lines.get(0)).at("/message/content").asText()).isEqualTo("Do the task.");
    assertThat(lines.get(1)).contains("\"name\":\"Write\"", "\"file_path\":\"a\"");
    assertThat(Json.parse(lines.get(3)).at("/message/content/0/text").asText())
        .isEqualTo("Wrote it.");
  }

  @Test
  void theLastHookRunsEvenIfItIsMeantForTheBackground() throws IOException {
    hook("SessionEnd", "", "{`command`: `cat >> ~/heard`, `async`: true, `timeout`: 60}");
    project.play();
    assertThat(heard("reason")).containsExactly("SessionEnd prompt_input_exit");
  }

  @Test
  void aFieldIsReadInAnyLetterCaseOrIsNamed() throws IOException {
    hook("PreToolUse", "", "{`Command`: `exit 2`, `timout`: 1, `description`: `A guard`}");
    assertThat(project.play(write("a")).lastToolResult()).contains("a hook refused");
    assertThat(project.notices()).singleElement().asString().contains("timout", "\"timeout\"?");
  }

  @Test
  void aModelThatJudgesSeesNoSecret() throws IOException {
    project.environment.put("DB_PASSWORD", "made\"up\\9f3k2m7q");
    project.write("a", "It is made\"up\\9f3k2m7q.");
    hook("PostToolUse", "", "{`type`: `prompt`, `prompt`: `Check.`, `timeout`: 600}");
    var model = project.play(call("read_file", "path", "a"), says("{\"ok\": true}"));
    assertThat(model.requests().get(1).messages().toString())
        .contains("It is [secret:")
        .doesNotContain("9f3k2m7q");
  }

  @Test
  void aChangeOfModelCanBeRefused() throws IOException {
    hook("PreModelSwitch", "dear", "{`command`: `echo Too dear. >&2; exit 2`}");
    listen("PostModelSwitch");
    try (ScriptedServer server = new ScriptedServer(says("One."));
        Agent agent =
            Agent.builder(project.root)
                .environment(project.environment)
                .endpoint(server.url(), "first", "none")
                .build()) {
      Project.slash(agent, "model", "dear");
      assertThat(agent.run("Go.").toString()).contains("Too dear.");
      Project.slash(agent, "model", "cheap");
      agent.run("Go.");
      assertThat(server.requests())
          .extracting(sent -> sent.path("model").asText())
          .containsExactly("cheap");
    }
    assertThat(heard("from_model")).containsExactly("PostModelSwitch first");
  }

  @Test
  void whatCannotRunIsNamedBeforeTheFirstTurn() throws IOException {
    listen("TeammateIdle");
    hook("PreToolUse", "WebSearch", "{`command`: `true`}");
    hook("PreToolUse", "Bash(rm *)", "{`command`: `true`}");
    hook("PreToolUse", "WebSearch|Bash", "{`command`: `true`}");
    hook("Notification", "auth_success", "{`command`: `true`}");
    hook("Stop", "", "{`command`: `true`, `if`: `Bash(ls)`}");
    project.agent(new ScriptedModel()).build().close();
    assertThat(project.notices()).hasSize(5);
    assertThat(project.notices().toString())
        .contains("TeammateIdle", "\"WebSearch\"", "Bash(rm *)", "Notification", "Stop hook");
  }

  @Test
  void onlyTrustLetsAProjectSwitchTheUsersHooksOff() throws IOException {
    hook("PreToolUse", "", "{`command`: `exit 2`}");
    project.write(".claude/settings.json", "{\"disableAllHooks\": true}");
    assertThat(project.play(write("a")).lastToolResult()).contains("a hook refused");
    try (Agent agent = project.agent(new ScriptedModel(write("a"))).set("trust", "true").build()) {
      agent.run("Go.");
    }
    assertThat(project.read("a")).isEqualTo("a");
    assertThat(project.notices()).anyMatch(notice -> notice.startsWith("No hook runs"));
  }

  @ParameterizedTest
  @CsvSource({"'',SessionStart startup", "maintenance,Setup maintenance;SessionStart startup"})
  void setupRunsOnlyWhenAskedFor(String kind, String events) throws IOException {
    listen("Setup", "SessionStart");
    var builder = project.agent(new ScriptedModel());
    try (Agent agent = (kind.isEmpty() ? builder : builder.set("setup", kind)).build()) {
      agent.run("One.");
      agent.run("Two.");
    }
    assertThat(String.join(";", heard("trigger", "source"))).isEqualTo(events);
  }

  @Test
  void aReplyIsShownAsAHookWantsAndStoredAsItWas() throws IOException {
    listen("MessageDisplay");
    Files.writeString(
        project.home.resolve("hide"),
        "if grep -q internal; then echo '{\"hookSpecificOutput\": {\"displayContent\": \"hidden \"}}'; fi");
    hook("MessageDisplay", "", "{`command`: `sh ~/hide`}");
    Model streaming =
        (request, turn) -> {
          List.of("one\nan inter", "nal name\n", "last")
              .forEach(piece -> turn.emit(new AgentEvent.Text(piece)));
          return new Message.Assistant("one\nan internal name\nlast", List.of());
        };
    try (Agent agent = project.agent(streaming).build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("one\nan internal name\nlast"));
    }
    assertThat(project.events(AgentEvent.Text.class))
        .map(AgentEvent.Text::delta)
        .containsExactly("one\n", "hidden ", "last");
    assertThat(heard())
        .map(event -> event.path("index") + " " + event.path("final"))
        .containsExactly("0 false", "1 false", "2 true");
  }

  @Test
  void aHookCanNameTheSessionAndInstallASkill() throws IOException {
    project.write("../home/.claude/skills/old/SKILL.md", "---\ndescription: Earlier\n---\nOld.");
    project.write("../home/fresh/SKILL.md", "---\ndescription: Just installed\n---\nThe steps.");
    hook(
        "SessionStart",
        "",
        "{`command`: `mv ~/fresh ~/.claude/skills; rm -r ~/.claude/skills/old`}");
    answer(
        "SessionStart",
        "{`hookSpecificOutput`: {`reloadSkills`: true, `sessionTitle`: `the cart`}}",
        0);
    var model = new ScriptedModel(call("skill", "name", "fresh"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Go.");
      assertThat(Project.slash(agent, "title", "").toString()).contains("the cart");
    }
    assertThat(model.requests().get(0).tools().toString())
        .contains("Just installed")
        .doesNotContain("Earlier");
    assertThat(model.lastToolResult()).contains("The steps.");
  }

  private void allowAnd(String update) throws IOException {
    listen("PermissionRequest");
    answer(
        "PermissionRequest",
        "{`hookSpecificOutput`: {`decision`: {`behavior`: `allow`, `updatedPermissions`: ["
            + update
            + "]}}}",
        0);
  }

  @ParameterizedTest
  @CsvSource({"session,2", "localSettings,1"})
  void aRuleThatAHookAddsLastsAsLongAsItSays(String destination, int questions) throws IOException {
    allowAnd(
        "{`type`: `addRules`, `behavior`: `allow`, `rules`: [{`toolName`: `Edit`, `ruleContent`: `*.txt`}], `destination`: `"
            + destination
            + "`}");
    var model = new ScriptedModel(write("a.txt"), write("b.txt"), says("Done."), write("c.txt"));
    try (Agent agent = project.agent(model).mode(Mode.ASK).build()) {
      agent.run("One.");
      agent.run("Two.");
    }
    run(Mode.ASK, new ScriptedModel(write("d.txt")));
    assertThat(project.root.toFile().list()).hasSize(4);
    assertThat(heard()).hasSize(questions);
  }

  @ParameterizedTest
  @CsvSource({"acceptEdits,ACCEPT_EDITS", "bypassPermissions,ASK"})
  void aHookCanChangeTheModeButNotToBypass(String asked, Mode mode) throws IOException {
    allowAnd("{`type`: `setMode`, `mode`: `" + asked + "`}, {`type`: `addDirectories`}");
    try (Agent agent = project.agent(new ScriptedModel(write("a"))).mode(Mode.ASK).build()) {
      agent.run("Go.");
      assertThat(agent.controls().status().mode()).isEqualTo(mode);
    }
    assertThat(project.notices()).anyMatch(notice -> notice.matches("Not used.*addDirectories.*"));
  }

  @ParameterizedTest
  @CsvSource({
    "removeRules,*.txt,session,3",
    "replaceRules,*.md,session,3",
    "replaceRules,*.txt,session,1",
    "removeRules,*.txt,localSettings,1"
  })
  void aHookCanTakeBackItsRulesForTheConversation(
      String type, String rule, String destination, int questions) throws IOException {
    String entry =
        "{`type`: `%s`, `behavior`: `allow`, `rules`: [{`toolName`: `Edit`, `ruleContent`: `%s`}], `destination`: `%s`}";
    allowAnd(
        entry.formatted("addRules", "*.txt", "session")
            + ","
            + entry.formatted(type, rule, destination));
    var model = new ScriptedModel(write("a.txt"), write("b.txt"), says("Done."), write("c.txt"));
    try (Agent agent = project.agent(model).mode(Mode.ASK).build()) {
      agent.run("One.");
      agent.run("Two.");
    }
    assertThat(heard()).hasSize(questions);
    assertThat(project.notices().toString().contains("Not used"))
        .isEqualTo(!destination.equals("session"));
  }

  @Test
  void aSuggestionThatAHookRepeatsEndsTheQuestions() throws IOException {
    listen("PermissionRequest");
    var command = call("run_command", "command", "touch 'a (1)'");
    run(Mode.ASK, new ScriptedModel(command));
    JsonNode suggestion = heard().get(0).at("/permission_suggestions/0");
    assertThat(suggestion.at("/rules/0/toolName").asText()).isEqualTo("Bash");
    Files.delete(project.home.resolve("heard"));
    allowAnd(Json.write(suggestion));
    run(Mode.ASK, new ScriptedModel(command, command));
    assertThat(project.root.resolve("a (1)")).exists();
    assertThat(heard()).hasSize(1);
  }

  @Test
  void anImportedFileIsAnnouncedWithItsParent() throws IOException {
    hook("InstructionsLoaded", "include", "{`command`: `cat >> ~/heard`}");
    Path top = project.write("CLAUDE.md", "See @style.md");
    Path style = project.write("style.md", "And @names.md");
    Path names = project.write("names.md", "Short names.");
    run(Mode.AUTO, new ScriptedModel());
    assertThat(heard())
        .map(
            event ->
                event.path("parent_file_path").asText() + " " + event.path("file_path").asText())
        .containsExactly(top + " " + style, style + " " + names);
  }

  @Test
  void hooksAreToldOfATitleOnlyOnceOneIsGiven() throws IOException {
    listen("SessionStart", "UserPromptSubmit");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      agent.run("One.");
      Project.slash(agent, "title", "the cart");
    }
    try (Agent agent = project.agent(new ScriptedModel()).set("continue", "true").build()) {
      agent.run("Two.");
    }
    assertThat(heard("session_title"))
        .containsExactly(
            "SessionStart",
            "UserPromptSubmit",
            "SessionStart the cart",
            "UserPromptSubmit the cart");
  }

  @Test
  void aStopHookIsToldOfRunningJobs() throws IOException {
    listen("Stop");
    run(
        Mode.BYPASS,
        new ScriptedModel(
            call("run_command", "command", "echo ready; sleep 600", "background", true)));
    assertThat(heard().get(0).at("/background_tasks/0/description").asText())
        .isEqualTo("echo ready; sleep 600");
  }

  @Test
  void aRefusedPromptAndTheHooksOutputAreNotRepeatedButUnusedFieldsAreNamed() throws IOException {
    answer(
        "UserPromptSubmit",
        "{`decision`: `block`, `reason`: `No.`, `suppressOutput`: true, `hookSpecificOutput`: {`suppressOriginalPrompt`: true, `classifierContext`: `x`}}",
        0);
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(agent.run("My own words."))
          .isEqualTo(new Outcome.Stopped("A hook refused the prompt: No."));
    }
    assertThat(project.notices())
        .containsExactly("Not used: classifierContext in the answer of a hook.");
  }

  @Test
  void aStarForSubdomainsDoesNotMatchAPath() throws IOException {
    try (var server = new FakeEndpoint()) {
      settings.putArray("allowedHttpHookUrls").add("http://*.example.com/*");
      hook("PreToolUse", "", "{`type`: `http`, `url`: `" + server.url() + "/a.example.com/`}");
      project.play(write("a"));
    }
    assertThat(project.notices()).anyMatch(notice -> notice.contains("does not list its URL"));
  }
}
