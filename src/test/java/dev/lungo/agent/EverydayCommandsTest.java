package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.model.Request;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EverydayCommandsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
  }

  private static String say(Agent agent, String line) {
    return ((SlashCommand.Text) agent.controls().interpret(line, true)).text();
  }

  private static Set<ProcessHandle> descendants() {
    return ProcessHandle.current().descendants().collect(Collectors.toCollection(HashSet::new));
  }

  private static ScriptedModel.Step background(String command) {
    return call("run_command", "command", command, "background", true);
  }

  private static SlashCommand.Reply pick(Agent agent, SlashCommand.Reply choice, String label) {
    return agent
        .controls()
        .run(
            ((SlashCommand.Choice) choice)
                .options().stream()
                    .filter(option -> option.label().startsWith(label))
                    .findFirst()
                    .orElseThrow()
                    .handler(),
            "");
  }

  @Test
  void aReloadKeepsTheConversationTheModeAndUndoAndReadsTheFilesAgain() throws IOException {
    ScriptedModel model = new ScriptedModel(call("write_file", "path", "a.txt", "content", "one"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("First.");
      String session = agent.controls().sessionId();
      agent.controls().setMode(Mode.ACCEPT_EDITS);
      project.write("AGENTS.md", "Prices are in cents.");
      project.settings("{\"permissions\": {\"deny\": [\"Edit(b.txt)\"]}}");

      assertThat(say(agent, "/reload")).startsWith("Reloaded");
      model.then(call("write_file", "path", "b.txt", "content", "two"));
      agent.run("Second.");

      assertThat(agent.controls().sessionId()).isEqualTo(session);
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.ACCEPT_EDITS);
      assertThat(String.join("\n", model.userTexts())).contains("First.", "Prices are in cents.");
      assertThat(project.root.resolve("b.txt")).doesNotExist();
      Project.slash(agent, "undo", "");
      assertThat(project.root.resolve("a.txt")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ broken",
        "{\"maxSteps\": \"many\"}",
        "{\"mode\": \"sideways\"}",
        "{\"terminal\": {\"bell\": \"loud\"}}"
      })
  void wrongSettingsLeaveTheAgentWorking(String settings) throws IOException {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("First.");
      project.settings(settings);
      assertThat(((SlashCommand.Text) agent.controls().interpret("/reload", true)).failed())
          .isTrue();
      assertThat(agent.run("Second.")).isInstanceOf(Outcome.Answered.class);
      assertThat(model.userTexts()).contains("First.", "Second.");
    }
  }

  @Test
  void aReloadAsksBeforeItTrustsWhatTheProjectHasAdded() throws IOException {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      project.write(".lungo/settings.json", "{\"permissions\": {\"allow\": [\"Bash(make *)\"]}}");
      assertThat(pick(agent, agent.controls().interpret("/reload", true), "Go on").toString())
          .contains("not trusted");
      assertThat(say(agent, "/permissions")).doesNotContain("make");
      pick(agent, agent.controls().interpret("/reload", true), "Trust");
      assertThat(say(agent, "/permissions")).contains("Bash(make *)");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/reload", "/add-dir ~/lib", "/new", "/reload with wrong settings"})
  void aJobGoesOnAndEndsWithTheAgent(String command) throws Exception {
    Files.createDirectories(project.home.resolve("lib"));
    Set<ProcessHandle> before = descendants();
    ScriptedModel model =
        new ScriptedModel(
            background("echo ready; until [ -e go ]; do sleep 0.1; done; seq 100000"),
            background("echo ready; sleep 300"));
    Set<ProcessHandle> started;
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Serve.");
      project.settings(command.contains("wrong") ? "{\"maxSteps\": \"many\"}" : "{}");
      agent.controls().interpret(command, true);
      project.settings("{}");
      assertThat(say(agent, "/reload")).contains("Still running", "job 1", "job 2");

      model.then(background("echo ready; sleep 301"));
      agent.run("One more.");
      assertThat(say(agent, "/jobs")).contains("job 3 echo ready; sleep 301");
      project.write("go", "");
      Project.await("the first job's end", () -> agent.controls().status().jobs() == 2);
      model.then(
          request -> {
            String all =
                request.messages().stream().map(Message::text).collect(Collectors.joining());
            return call("read_file", "path", all.replaceFirst("(?s).*(saved:\\d+).*", "$1"))
                .reply(request);
          });
      agent.run("What did it print?");
      assertThat(model.lastToolResult()).contains("123");
      started = descendants();
      started.removeAll(before);
    }
    assertThat(started).isNotEmpty();
    // A zombie is alive, but has no command.
    Project.await(
        "the end of " + started,
        () -> started.stream().noneMatch(one -> one.isAlive() && one.info().command().isPresent()));
  }

  record Selection(String tests) {}

  @ParameterizedTest
  @CsvSource({"run_tests, true", "look_up, false"})
  void afterAReloadOnlyAModelThatRanSomethingHearsOfTheNewSandbox(String tool, boolean told) {
    ScriptedModel model = new ScriptedModel(call(tool, "tests", "CartTest"));
    Tool own = Tool.answering(tool, "A stand-in.", Selection.class, selection -> "passed");
    try (Agent agent = project.agent(model).tool(own).build()) {
      agent.run("First.");
      say(agent, "/reload");
      agent.run("Second.");
    }
    assertThat(String.join("\n", model.userTexts()).contains("/tmp are gone")).isEqualTo(told);
  }

  @Test
  void statusNamesEachKindOfThingInForceWithItsFile() throws IOException {
    project.write("AGENTS.md", "Be brief.");
    project.write(".claude/rules/style.md", "Use tabs.");
    project.write(".claude/agents/sql.md", "---\ndescription: Checks queries\n---\nCheck.");
    project.write(".claude/settings.json", "{\"permissions\": {\"deny\": [\"Bash(rm *)\"]}}");
    project.settings("{\"mcpServers\": {\"tickets\": {\"command\": \"no-such-server\"}}}");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      agent.run("First.");
      assertThat(say(agent, "/status"))
          .contains(
              "AGENTS.md", "style.md", "sql.md", "1 deny", ".claude/settings.json", "tickets");
    }
  }

  @Test
  void aReloadKeepsThePromptCachesPrefix() throws IOException {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("First.");
      Request first = model.lastRequest();
      project.write("AGENTS.md", "Prices are in cents.");
      project.write(".lungo/agents/sql.md", "---\ndescription: Checks queries\n---\nCheck.");
      say(agent, "/reload");
      say(agent, "/add-dir " + Files.createDirectories(project.home.resolve("lib")));
      agent.run("Second.");

      assertThat(model.lastRequest().system()).isEqualTo(first.system());
      assertThat(model.lastRequest().tools()).isEqualTo(first.tools());
      assertThat(model.lastRequest().messages().stream().map(Message::text))
          .startsWith(first.messages().stream().map(Message::text).toArray(String[]::new));
      assertThat(String.join("\n", model.userTexts())).contains("cents", "Checks queries");
    }
  }

  @Test
  void aReloadKeepsTheAnswersAndTheUndoHistoryOfTheWholeRun() throws IOException {
    List<Approver.Request> asked = new ArrayList<>();
    ScriptedModel model = new ScriptedModel(call("write_file", "path", "a.txt", "content", "one"));
    Approver always =
        request -> {
          asked.add(request);
          return Approval.ALWAYS;
        };
    try (Agent agent = project.agent(model).mode(Mode.ASK).approver(always).build()) {
      agent.run("First.");
      agent.controls().interpret("/new", true);
      say(agent, "/reload");
      assertThat(new String(agent.controls().patch(), UTF_8)).contains("+one");
      Project.slash(agent, "undo", "");
      assertThat(project.root.resolve("a.txt")).doesNotExist();

      model.then(call("write_file", "path", "a.txt", "content", "two"));
      agent.run("Second.");
      assertThat(project.root.resolve("a.txt")).hasContent("two");
      assertThat(asked).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"auto, ask, ask", "ask, auto, ask", "auto, bypass, auto"})
  void aReloadTakesAStricterModeButNeverAWiderOne(String first, String later, String expected)
      throws IOException {
    project.settings("{\"mode\": \"" + first + "\"}");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      project.settings("{\"mode\": \"" + later + "\"}");
      say(agent, "/reload");
      assertThat(agent.controls().status().mode().label()).isEqualTo(expected);
    }
  }

  @Test
  void theSecretsOfAnAddedFolderAreHiddenAlsoOnceTheirFileIsGone() throws IOException {
    Path other = Files.createDirectories(project.home.resolve("lib"));
    Path secrets = Files.writeString(other.resolve(".env"), "DB_PASSWORD=zq8Xk2mVb71p\n");
    project.write("log.txt", "connected with zq8Xk2mVb71p\n");
    ScriptedModel.Step read = call("read_file", "path", "log.txt");
    ScriptedModel model = new ScriptedModel(read);
    try (Agent agent = project.agent(model).build()) {
      say(agent, "/add-dir ~/lib");
      agent.run("Read it.");
      assertThat(model.lastToolResult()).contains("connected with [secret:DB_PASSWORD]");

      Files.delete(secrets);
      assertThat(say(agent, "/add-dir --remove ~/lib")).startsWith("Removed");
      assertThat(say(agent, "/add-dir --remove ~/lib")).contains("did not add");
      model.then(call("write_file", "path", other + "/a.txt", "content", "one"), read);
      agent.run("Again.");
      assertThat(model.lastToolResult()).contains("connected with [secret:DB_PASSWORD]");
      assertThat(other).isEmptyDirectory();
    }
  }

  @Test
  void anAddedFolderIsOpenToToolsAndCoveredByUndoAlsoAfterAReload() throws IOException {
    Path other = Files.createDirectories(project.home.resolve("my lib"));
    Path file = other.resolve("a.txt");
    ScriptedModel.Step write = call("write_file", "path", file.toString(), "content", "one");
    ScriptedModel model = new ScriptedModel(write);
    try (Agent agent = project.agent(model).build()) {
      agent.run("Before.");
      assertThat(file).doesNotExist();
      assertThat(say(agent, "/add-dir ~/missing")).contains("There is no folder");
      assertThat(say(agent, "/add-dir '~/my lib'")).startsWith("Added " + other);
      assertThat(say(agent, "/add-dir ~/my\\ lib")).contains("already");
      say(agent, "/reload");

      model.then(write);
      agent.run("After.");
      assertThat(file).hasContent("one");
      assertThat(String.join("\n", model.userTexts())).contains(other.toString());
      Project.slash(agent, "undo", "");
      assertThat(file).doesNotExist();
    }
  }

  @Test
  @NeedsSandbox
  void anAddedFolderIsWritableInASandboxThatWasAlreadyRunning() throws IOException {
    Path other = Files.createDirectories(project.home.resolve("lib"));
    Path file = Files.writeString(other.resolve("a.txt"), "old");
    ScriptedModel model = new ScriptedModel(call("run_command", "command", "touch here"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Before.");
      say(agent, "/add-dir " + other);
      model.then(call("run_command", "command", "printf new > " + file));
      agent.run("After.");
      assertThat(file).hasContent("new");
      Project.slash(agent, "undo", "");
      assertThat(file).hasContent("old");
    }
  }

  @Test
  void eachAddedFolderCountsOnceAndOneThatIsGoneIsDropped() throws IOException {
    Path one = Files.createDirectories(project.home.resolve("one"));
    Path two = Files.createDirectories(project.home.resolve("two"));
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      say(agent, "/add-dir " + one);
      say(agent, "/add-dir " + two);
      assertThat(agent.controls().workspace().roots())
          .containsExactlyInAnyOrder(project.root, one, two);
      Files.delete(one);
      assertThat(say(agent, "/reload")).startsWith("Reloaded");
      assertThat(agent.controls().workspace().roots()).containsExactly(project.root, two);
    }
  }

  @Test
  void aMissingFolderInASettingsFileIsNamedAndSkipped() throws IOException {
    project.settings("{\"addDirs\": [\"~/missing\"]}");
    project.play();
    assertThat(project.notices())
        .anyMatch(notice -> notice.contains("missing") && notice.contains("left out"));
  }

  @Test
  void planTakesATaskAndAnApprovedPlanRunsInTheModeChosenBefore() {
    ScriptedModel model = new ScriptedModel(says("The plan."));
    try (Agent agent = project.agent(model).approver(request -> Approval.ONCE).build()) {
      say(agent, "/mode ask");
      assertThat(agent.controls().interpret("/Plan add a cache", true))
          .isEqualTo(new SlashCommand.Prompt("add a cache"));
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.PLAN);
      say(agent, "/reload");
      agent.run("add a cache");
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.ASK);
    }
  }

  @Test
  void aUsersOwnCommandKeepsItsNameButCannotReplaceUndo() throws IOException {
    project.write(".lungo/commands/Review.md", "Review $1 my way.");
    project.write(".lungo/commands/UNDO.md", "Not this.");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(agent.controls().interpret("/review x", false))
          .isEqualTo(new SlashCommand.Prompt("Review x my way."));
      assertThat(say(agent, "/lungo:review")).startsWith("Nothing to review");
      assertThat(agent.controls().interpret("/UNDO", false)).isInstanceOf(SlashCommand.Text.class);
    }
  }

  @Test
  void outsideTheReplHelpListsTheCommandsAndAKeyAfterLoginIsNotSent() {
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(say(agent, "/login sk-123")).contains("only in the REPL").doesNotContain("sk-123");
      assertThat(say(agent, "/exit")).contains("only in the REPL");
      assertThat(say(agent, "/help")).contains("/plan [TASK]", "/review");
    }
  }
}
