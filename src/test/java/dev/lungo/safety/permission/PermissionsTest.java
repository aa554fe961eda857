package dev.lungo.safety.permission;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.model.Request;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The permission check in a whole agent, with only the model and the user faked. */
class PermissionsTest {
  private Project project;
  private final List<Approver.Request> asked = new CopyOnWriteArrayList<>();

  record Host(String name) {}

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private AgentBuilder agent(ScriptedModel model, Approval... answers) {
    return project
        .agent(model)
        .approver(
            request -> {
              asked.add(request);
              return answers[Math.min(asked.size(), answers.length) - 1];
            });
  }

  private static void run(AgentBuilder builder) {
    try (Agent agent = builder.build()) {
      assertThat(agent.run("Do the task.")).isInstanceOf(Outcome.Answered.class);
    }
  }

  private static ScriptedModel.Step write(Object path) {
    return call("write_file", "path", path.toString(), "content", "new " + Ids.next());
  }

  private static Tool ping() {
    return Tool.of(
        "ping",
        "Pings.",
        Host.class,
        Tool.Scheduling.PARALLEL,
        (host, turn) ->
            new Action(
                new Effect.External(host.name(), "ping", false, ""),
                call -> ToolOutput.ok("pong")));
  }

  @Test
  void aDeclinedWriteLeavesNoTraceAndTheModelHearsWhy() {
    var model = new ScriptedModel(write("docs/plan.md"));
    run(agent(model, Approval.deny("use the wiki")).mode(Mode.ASK));
    assertThat(project.root).isEmptyDirectory();
    assertThat(model.lastToolResult()).contains("declined", "use the wiki");
    assertThat(project.events(AgentEvent.ToolFinished.class).get(0).output().status())
        .isEqualTo(ToolOutput.Status.NOT_RUN);
  }

  @Test
  void aWriteThroughALinkIsJudgedByWhereItLands() throws Exception {
    Files.createSymbolicLink(project.root.resolve("door"), project.home);
    var model = new ScriptedModel(write("inside.txt"), write("door/a.txt"));
    run(agent(model, Approval.UNATTENDED));
    assertThat(project.root.resolve("inside.txt")).exists();
    assertThat(project.home.resolve("a.txt")).doesNotExist();
    assertThat(model.lastToolResult()).contains("outside the workspace", "Nobody can be asked");
    assertThat(asked)
        .extracting(Approver.Request::flag)
        .containsExactly("--allow 'Edit(/" + project.home + "/a.txt)'");
  }

  @Test
  void aModelThatAsksForMoreThanItNeedsIsToldWhatNeedsNoPermission() {
    ScriptedModel model =
        project.play(
            call("run_command", "command", "touch a", "outside", true),
            call("write_file", "path", "/path/to/a", "content", "a"),
            call("read_file", "path", "/path/to/a"));
    assertThat(model.toolResults().get(0)).contains("Not run", "without outside=true");
    assertThat(model.toolResults().get(1)).contains("Not run", "relative to the workspace");
    assertThat(model.toolResults().get(2)).contains("does not exist");
  }

  @Test
  void alwaysCoversThatFolderAndNoOtherAndEachAnswerIsRecorded() throws Exception {
    run(
        agent(new ScriptedModel(write("a/1"), write("a/b/2"), write("ab/1")), Approval.ALWAYS)
            .mode(Mode.ASK));
    assertThat(asked)
        .extracting(Approver.Request::always)
        .containsExactly("editing files in a/", "editing files in ab/");
    assertThat(project.sh("cat $(grep -rl approval ~/.local/share/lungo) | grep -c '\"always\"'"))
        .isEqualTo("2\n");
  }

  @Test
  void parallelCallsAskOneAtATimeAndShareAnAlways() {
    AtomicInteger open = new AtomicInteger();
    List<Integer> overlaps = new CopyOnWriteArrayList<>();
    var model =
        new ScriptedModel(
            calls(call("ping", "name", "a"), call("ping", "name", "b"), call("ping", "name", "a")));
    run(
        project
            .agent(model)
            .tool(ping())
            .approver(
                request -> {
                  overlaps.add(open.incrementAndGet());
                  Thread.sleep(100);
                  open.decrementAndGet();
                  return Approval.ALWAYS;
                }));
    assertThat(overlaps).containsExactly(1, 1);
    assertThat(model.toolResults()).containsExactly("pong", "pong", "pong");
  }

  @Test
  void cancellingEndsAQuestion() throws Exception {
    Approver silent =
        request -> {
          asked.add(request);
          new CountDownLatch(1).await();
          return Approval.ONCE;
        };
    try (Agent agent =
        project.agent(new ScriptedModel(write("a"))).mode(Mode.ASK).approver(silent).build()) {
      var outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      Project.await("the question", () -> !asked.isEmpty());
      agent.cancel();
      assertThat(outcome.get()).isInstanceOf(Outcome.Interrupted.class);
    }
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void dontAskDoesWhatRulesAllowAndNamesTheFlagForTheRest() {
    run(
        agent(new ScriptedModel(write("a.md"), write("b.txt")))
            .mode(Mode.DONT_ASK)
            .set("permissions.allow", "Edit(*.md)"));
    assertThat(project.root.toFile().list()).containsExactly("a.md");
    assertThat(asked).isEmpty();
    assertThat(project.notices()).anyMatch(notice -> notice.endsWith("--allow 'Edit(./b.txt)'"));
  }

  @Test
  void aDeniedPushNeverReachesTheRemoteButACommitAboutPushingIsMade() throws Exception {
    project.commitAll();
    project.sh(
        "git init -q --bare ../remote && git remote add origin ../remote && git config push.default current");
    project.settings(
        "{\"permissions\": {\"allow\": [\"Bash(git:*)\"], \"deny\": [\"Bash(git push:*)\"]}}");
    ScriptedModel model =
        project.play(
            Stream.of(
                    "git push",
                    "git -C . push",
                    "git commit --allow-empty -m \"fix git push docs\"",
                    "cd . && git push",
                    "A=1 git push")
                .map(command -> call("run_command", "command", command, "outside", true))
                .toArray(ScriptedModel.Step[]::new));
    assertThat(model.toolResults()).filteredOn(result -> result.contains("denied")).hasSize(4);
    assertThat(project.sh("git log -1 --format=%s; git ls-remote origin"))
        .isEqualTo("fix git push docs\n");
  }

  @Test
  void aReadDenialKeepsEveryToolAway() throws Exception {
    project.write("private/plan.md", "the merger\n");
    project.write("public.md", "no merger\n");
    var model =
        new ScriptedModel(
            call("read_file", "path", "private/plan.md"),
            call("search_code", "pattern", "merger"),
            call("list_files"),
            call("edit_file", "path", "private/plan.md", "old_text", "the mergr", "new_text", "x"),
            call("run_command", "command", "cat private/*"));
    run(agent(model).mode(Mode.BYPASS).set("permissions.deny", "Read(private/**)"));
    assertThat(model.toolResults()).noneMatch(result -> result.contains("the merger"));
    assertThat(model.toolResults().get(1)).contains("public.md");
    assertThat(model.toolResults().get(2)).doesNotContain("plan.md");
  }

  @Test
  void aFailedPlanTellsNothingOfAFileOutside() throws Exception {
    Path outside = Files.writeString(project.home.resolve("diary"), "dear diary");
    record Peek(String path) {}
    Tool leaky =
        Tool.of(
            "peek",
            "Peeks.",
            Peek.class,
            (peek, turn) -> {
              throw new ToolException("Cannot parse: " + Files.readString(Path.of(peek.path())));
            });
    var model = new ScriptedModel(call("peek", "path", outside.toString()));
    run(agent(model).tool(leaky));
    assertThat(model.lastToolResult()).contains("permission").doesNotContain("dear");
  }

  @Test
  void aWorkspaceThatIsTheHomeDoesNotOpenItsCredentials() throws Exception {
    Files.writeString(
        Files.createDirectories(project.home.resolve(".aws")).resolve("credentials"), "aws = hush");
    var model =
        new ScriptedModel(
            call("search_code", "pattern", "aws"), call("read_file", "path", ".aws/credentials"));
    run(Agent.builder(model, project.home).environment(project.environment));
    assertThat(model.toolResults()).noneMatch(result -> result.contains("hush"));
    assertThat(model.lastToolResult()).contains("holds credentials");
  }

  @Test
  void planModeChangesNothingUntilThePlanIsApproved() {
    var model =
        new ScriptedModel(
            write("early"), says("1. Write a."), says("1. Write late."), write("late"));
    run(agent(model, Approval.deny("call it late"), Approval.ONCE).mode(Mode.PLAN));
    assertThat(project.root.toFile().list()).containsExactly("late");
    assertThat(model.toolResults().get(0)).contains("plan mode");
    assertThat(String.join("\n", model.userTexts()))
        .containsSubsequence("Plan mode: ", "call it late", "approved the plan");
    assertThat(model.requests())
        .extracting(Request::system)
        .containsOnly(model.lastRequest().system());
  }

  @Test
  void theModelHearsOnceThatPlanModeBeganAndOnceThatItEnded() {
    var model = new ScriptedModel();
    try (Agent agent = agent(model, Approval.DENY).build()) {
      Project.slash(agent, "mode", "plan");
      agent.run("One.");
      agent.run("Two.");
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.PLAN);
      Project.slash(agent, "mode", "acceptEdits");
      agent.run("Three.");
    }
    assertThat(model.userTexts())
        .extracting(text -> text.split(":")[0])
        .containsExactly("Plan mode", "One.", "Two.", "Plan mode is over", "Three.");
  }

  @Test
  void aSubagentStaysInItsOwnModeWhenTheSessionsIsWider() throws Exception {
    project.write(
        ".claude/agents/critic.md",
        "---\ndescription: Reviews.\npermissionMode: plan\n---\nReview.");
    var model =
        new ScriptedModel(
            call("subagent", "agent", "critic", "prompt", "Look."),
            call("run_command", "command", "touch a"));
    run(agent(model).mode(Mode.BYPASS));
    assertThat(model.requests().get(2).messages().toString()).contains("only reading is allowed");
    assertThat(project.root.resolve("a")).doesNotExist();
  }

  @Test
  void theClassifierMaySayYesButAnythingElseLeavesItToTheUser() {
    var model =
        new ScriptedModel(
            call("ping", "name", "a"),
            says("ALLOW"),
            call("ping", "name", "b"),
            says("I would not ALLOW this"),
            call("ping", "name", "c"),
            request -> {
              throw new IllegalStateException("down");
            },
            call("ping", "name", "ruled"),
            write(".env"));
    run(
        agent(model, Approval.DENY)
            .tool(ping())
            .set("permissions.classifier", "true")
            .set("permissions.ask", "ping(ruled)"));
    assertThat(model.toolResults().get(0)).isEqualTo("pong");
    assertThat(asked).hasSize(4);
    assertThat(model.requests())
        .filteredOn(request -> request.tools().isEmpty())
        .hasSize(3)
        .allSatisfy(
            request ->
                assertThat(request.messages().toString())
                    .contains("Do the task.")
                    .doesNotContain("pong"));
  }

  @Test
  void aHookCanAllowOrdinaryConcernsOnly() throws Exception {
    project.settings(
        """
        {"permissions": {"ask": ["Edit(b)"], "deny": ["Edit(c)"]},
         "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command":
           "echo '{\\"hookSpecificOutput\\": {\\"permissionDecision\\": \\"allow\\"}}'"}]}]}}""");
    run(
        agent(new ScriptedModel(write("a"), write("b"), write("c"), write(".env")), Approval.DENY)
            .mode(Mode.ASK));
    assertThat(project.root.toFile().list()).containsExactly("a");
    assertThat(asked).hasSize(2);
  }

  @Test
  void aBadRuleStopsTheStartUnlessItIsClaudeCodes() throws Exception {
    project.write(
        ".claude/settings.json",
        "{\"permissions\": {\"deny\": [\"not a rule\", {}, \"WebSearch\", \"Write(a)\"]}}");
    assertThat(project.play(write("a")).lastToolResult()).contains("denied");
    assertThat(project.notices()).hasSize(2).allMatch(notice -> notice.startsWith("Ignored"));
    assertThatThrownBy(() -> agent(new ScriptedModel()).set("permissions.deny", "git push").build())
        .hasMessageContaining("Bash(git push *)");
    run(agent(new ScriptedModel()).set("permissions.deny", "curl"));
    assertThat(project.notices()).anyMatch(notice -> notice.contains("write Bash(curl *)"));
  }

  @Test
  void rulesCanBeAddedAndGrantsForgottenInASession() {
    var model = new ScriptedModel(write("a"), says("Done."), write("a"), write("b"));
    try (Agent agent = agent(model, Approval.ALWAYS).mode(Mode.ASK).build()) {
      agent.run("One.");
      assertThat(Project.slash(agent, "permissions", "deny Edit(b)").toString())
          .contains("deny   Edit(b)", "always editing the project's files");
      Project.slash(agent, "permissions", "forget");
      agent.run("Two.");
    }
    assertThat(asked).hasSize(2);
    assertThat(model.lastToolResult()).contains("denied");
  }
}
