package dev.lungo.history.receipt;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.frontend.Summaries;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptTest {
  private Project project;
  private ScriptedModel model;
  private Outcome outcome;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("test.sh", "echo checking; test -f fixed\n");
  }

  @Test
  void statesTheFactsWhateverTheModelSays() throws Exception {
    project.write("notes.txt", "1\n2\n");
    Receipt receipt =
        play(
            "",
            write("new.txt"),
            run("rm notes.txt"),
            run("sh test.sh"),
            run("ls"),
            says("All tests pass."));
    assertThat(receipt.changes())
        .containsExactly(
            new Receipt.Change("new.txt", Receipt.Kind.ADDED, 1, 0, false),
            new Receipt.Change("notes.txt", Receipt.Kind.DELETED, 0, 2, true));
    assertThat(receipt.lastCheck())
        .extracting(Receipt.Check::command, Receipt.Check::exitCode, Receipt.Check::stale)
        .containsExactly("sh test.sh", 1, false);
  }

  @Test
  void aCheckIsStaleOnceFilesChangeAfterIt() {
    assertThat(play("", run("sh test.sh"), write("a")).lastCheck().stale()).isTrue();
    assertThat(play("", run("sh test.sh"), run("touch b")).lastCheck().stale()).isTrue();
    assertThat(play("", run("sh test.sh; touch c"), run("mkdir -p .")).lastCheck().stale())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "sh test.sh 2>&1 | tail -5 # exit 1",
        "cd . && (sh test.sh) | cat | tail # exit 1",
        "touch fixed; sh test.sh | grep FAIL # exit 0",
        "touch fixed && sh test.sh && echo ok # exit 0",
        "sh test.sh || true # exit 1",
        "sh test.sh; echo done # exit 1",
        "sh test.sh | tail && echo ok # exit 1",
        "(sh test.sh | tail) # exit 1",
        "true || sh test.sh # status hidden",
        "true | false && sh test.sh | tail # exit 1",
        "seq 999999 | head -1 # exit 0"
      })
  void showsTheChecksOwnStatusOrNone(String command, String ending) {
    assertThat(play("", run(command)).lastCheck().ending()).isEqualTo(ending);
  }

  @Test
  void theModelHearsOfAFailureInAPipeline() {
    play("", run("sh test.sh | tail"), run("seq 999999 | head -1"), run("true | (exit 3)"));
    assertThat(model.toolResults())
        .containsExactly(
            "checking\n[exit 0, but the pipeline's statuses were 1 | 0]", "1\n", "[exit 3]");
  }

  @Test
  void aPassElsewhereOrOfLessErasesNoFailure() throws Exception {
    project.write("a/test.sh", "[ -n \"$1\" ]");
    project.write("b/test.sh", "");
    assertThat(play("", run("cd a && sh test.sh"), run("cd ../b && sh test.sh")).warnings())
        .singleElement()
        .asString()
        .contains("cd a");
    assertThat(play("", run("sh a/test.sh"), run("sh a/test.sh -DskipTests")).warnings())
        .hasSize(1);
    assertThat(play("", run("sh a/test.sh"), run("sh a/test.sh --version")).lastCheck().exitCode())
        .isEqualTo(1);
  }

  @Test
  void aLaterPipelinesFailureIsNotTheChecks() throws Exception {
    project.write("b/test.sh", "");
    assertThat(play("", run("sh b/test.sh && grep -r absent b | head")).lastCheck().exitCode())
        .isZero();
  }

  @Test
  void warnsOfAFailedCheckUntilItPasses() throws Exception {
    project.write("lint.sh", "");
    assertThat(play("", run("sh test.sh"), run("sh lint.sh")).warnings())
        .containsExactly("failed, and not seen to pass since: sh test.sh  exit 1");
    assertThat(
            play("", run("sh test.sh | cat"), write("fixed"), run("sh test.sh"), run("sh lint.sh"))
                .warnings())
        .isEmpty();
  }

  @Test
  void aCheckInTheBackgroundCountsWhenItExits() throws Exception {
    project.write("test.sh", "until [ -e go ]; do sleep 0.05; done; exit 2");
    Receipt receipt =
        play(
            "",
            call("run_command", "command", "sh test.sh", "background", true, "timeout", 1),
            Shells.after(() -> project.write("go", ""), call("job", "action", "wait")));
    assertThat(receipt.lastCheck().ending()).isEqualTo("exit 2");
  }

  @Test
  void aChangeWhileAJobRunsOutdatesTheCheck() {
    Receipt receipt =
        play(
            "",
            run("sleep 60 &"),
            run("sh test.sh"),
            Shells.after(() -> project.sh("sleep 0.1; touch late"), says("Done.")));
    assertThat(receipt.lastCheck().stale()).isTrue();
  }

  @Test
  void aFolderThatIgnoresItselfIsNoChange() {
    Receipt receipt =
        play("", run("sh test.sh"), run("mkdir c; echo '*' > c/.gitignore; touch c/README"));
    assertThat(receipt.changes()).isEmpty();
    assertThat(receipt.lastCheck().stale()).isFalse();
  }

  @Test
  void warnsThatTheWorkspaceIsGone() {
    Receipt receipt =
        play(
            "",
            write("a"),
            Shells.after(() -> project.sh("mv ../project ../moved"), says("Done.")));
    assertThat(receipt.changes()).isEmpty();
    assertThat(receipt.warnings()).anyMatch(text -> text.contains("no longer exists"));
  }

  @Test
  void aTurnThatOnlyReadsHasNone() {
    assertThat(play("", call("read_file", "path", "test.sh")).isEmpty()).isTrue();
  }

  @Test
  void theSessionFileKeepsIt() throws Exception {
    play("", write("a"));

    assertThat(project.sh("find ../home -name '*.jsonl' -exec cat {} +"))
        .containsPattern("\"receipt\".*\"byShell\":false");
  }

  @Test
  void aFailedVerificationGoesBackToTheModel() {
    Receipt receipt = play("sh test.sh", says("Done."), write("fixed"), says("Now done."));
    assertThat(model.userTexts()).last().asString().contains("status 1", "checking");
    assertThat(outcome).isEqualTo(new Outcome.Answered("Now done."));
    assertThat(receipt.lastCheck().exitCode()).isZero();
  }

  @Test
  void verificationGivesUpAfterThreeMoreRounds() {
    Receipt receipt = play("echo x >> log; false");
    assertThat(model.requests()).hasSize(4);
    assertThat(outcome).isInstanceOf(Outcome.Unverified.class);
    assertThat(receipt.changes())
        .containsExactly(new Receipt.Change("log", Receipt.Kind.ADDED, 4, 0, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "@Test void a() {} | @Disabled @Test void a() {} | 1 test newly disabled: T",
        "@Test void a() {} | // @Test void a() {} | 1 test deleted: T",
        "def test_a(): | @pytest.mark.skip;def test_a(): | 1 test newly disabled: T",
        "def test_a():;def test_b(): | pass | 2 tests deleted: T",
        "it('a', f) | it.skip('a', f) | 1 test newly disabled: T",
        "func TestA(t) { | func TestA(t) {;t.Skip() | 1 test newly disabled: T",
        "#[test] | #[test];#[ignore] | 1 test newly disabled: T"
      })
  void warnsOfTestsDeletedOrDisabled(String before, String after, String warning) {
    RemovedTests watch = new RemovedTests();
    watch.add("T", before.replace(';', '\n'), after.replace(';', '\n'), () -> false);
    assertThat(watch.warnings()).containsExactly(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "sh test.sh # 3 skipped in 0.1s # no test ran # 0 run, 0 failed, 3 skipped",
        "sh test.sh # 1 failed, 2 passed in 0.1s # 1 test failed # 3 run, 1 failed, 0 skipped",
        "sh all.sh # 1 failed, 2 passed in 0.1s # 1 test failed # 3 run, 1 failed, 0 skipped"
      })
  void theRunnersReportOutweighsAStatusOfZero(
      String command, String report, String problem, String counts) throws Exception {
    project.write(command.substring(3), "seq 9999; echo '" + report + "'; seq 9999");
    Receipt receipt = play("", run(command), run("ls"));
    assertThat(receipt.lastCheck().passed()).isFalse();
    assertThat(Summaries.receipt(receipt))
        .contains("tests    " + counts, "warning  " + problem + ": " + command);
    assertThat(failuresOnScreen()).containsExactly(problem, "");

    assertThat(play(command).warnings()).containsExactly(problem + ": " + command);
    assertThat(outcome).isInstanceOf(Outcome.Unverified.class);
    assertThat(model.userTexts()).last().asString().contains(problem);
  }

  @Test
  void readsAReportThatWentToAFileAndSaysWhenOnlyAPartWasSeen() throws Exception {
    project.write("test.sh", "echo 'Ran 1 test in 0.0s'; echo 'OK (skipped=1)'");
    assertThat(play("", run("sh test.sh > log 2>&1")).warnings())
        .containsExactly("no test ran: sh test.sh > log 2>&1");
    assertThat(play("", run("sh test.sh > log; cat log")).lastCheck().tests())
        .isEqualTo(new TestCounts(0, 0, 1));
    assertThat(play("", run("sh test.sh | tail -1")).warnings())
        .containsExactly("no test seen to run: sh test.sh | tail -1");
  }

  @Test
  void aRunOfNoTestsClearsNoFailure() throws Exception {
    project.write("test.sh", "test -f fixed && echo '1 skipped in 0.1s'");
    assertThat(play("", run("sh test.sh"), write("fixed"), run("sh test.sh")).warnings())
        .containsExactly(
            "failed, and not seen to pass since: sh test.sh  exit 1", "no test ran: sh test.sh");
  }

  @Test
  void anOldReportThatIsOnlyShownIsNoTestRun() throws Exception {
    project.write("old.log", "1 failed in 0.1s\n");
    Receipt receipt = play("", run("cat old.log | tail"));
    assertThat(receipt.lastCheck().tests()).isNull();
    assertThat(receipt.warnings()).isEmpty();
  }

  @Test
  void aQuietMavenPassesOnlyWithAFreshReportOrAsAPlainBuild() throws Exception {
    project.write("pom.xml", "<project/>");
    project.write("report", "<testsuite><testcase/><testcase><skipped/></testcase></testsuite>");
    project.write(
        "mvnw",
        "#!/bin/sh\nsleep 0.1; [ -n \"$3\" ] || cp report target/surefire-reports/TEST-A.xml");
    project.sh("chmod +x mvnw; mkdir -p target/surefire-reports");
    assertThat(play("./mvnw -q test").lastCheck().tests()).isEqualTo(new TestCounts(1, 0, 1));
    assertThat(outcome).isInstanceOf(Outcome.Answered.class);

    project.sh("touch -t 202001010000 target/surefire-reports/TEST-A.xml");
    assertThat(play("./mvnw -q test -DskipTests").lastCheck().tests()).isEqualTo(TestCounts.ZERO);
    assertThat(outcome).isInstanceOf(Outcome.Unverified.class);

    assertThat(play("./mvnw -q package -DskipTests").lastCheck().passed()).isTrue();
    assertThat(outcome).isInstanceOf(Outcome.Answered.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {"sh test.sh | tail # unverified", "sh test.sh || true # done", "true # done"})
  void verificationSeesAFailureThatTheLineDoesNotAllow(String verify, String label) {
    play(verify);
    assertThat(outcome.label()).isEqualTo(label);
  }

  @Test
  void theScreenShowsAFailureThatTheLineHides() {
    play(
        "",
        run("false | tail"),
        run("bash -c 'sh test.sh | tail -1'"),
        run("seq 999999 | head -1"));
    assertThat(failuresOnScreen())
        .containsExactly("exit 1 in a pipeline", "exit 1 within the line", "");
  }

  @Test
  void aCheckThatTimedOutIsNotForgotten() throws Exception {
    project.write("test.sh", "while :; do :; done");
    project.write("lint.sh", "");
    var slow = call("run_command", "command", "sh test.sh | tail", "timeout", 1);
    assertThat(play("", slow, run("sh lint.sh")).warnings())
        .containsExactly("did not finish, and not seen to pass since: sh test.sh | tail");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "true # commit -m one # commit one",
        "git pack-refs --all # commit -m one && commit --amend -m two # commit two",
        "true # git switch -qc fix && commit -m one # commit one; branch main -> fix",
        "true # git switch -qc fix; commit -m one; git switch -q main # commit one; branch main is still at",
        "git switch -qc fix; commit -m old; git switch -q main # git merge -q fix # branch main moved from to",
        "commit -m old # git reset -q HEAD~ # branch main moved from to",
        "true # git switch -q --detach # branch main -> none (at)",
        "git config core.logAllRefUpdates false; rm -r .git/logs # commit -m one # commit one",
        "rm -rf .git # git init -q -b main; commit -m one # commit one; branch none -> main",
        "commit -m old # git status; git stash # ''"
      })
  void namesCommitsAndChangesOfBranch(String before, String command, String expected)
      throws Exception {
    String commit = "git -c user.name=t -c user.email=t@localhost commit -q --allow-empty ";
    project.commitAll();
    project.sh(before.replace("commit ", commit));
    Receipt receipt =
        play(
            "",
            call("run_command", "command", command.replace("commit ", commit), "outside", true));
    assertThat(
            Summaries.receipt(receipt).stream()
                .filter(line -> line.matches("(commit|branch) .*"))
                .map(line -> line.replaceAll(" \\p{XDigit}{7}\\b", "").replaceAll(" +", " "))
                .collect(Collectors.joining("; ")))
        .isEqualTo(expected);
  }

  @Test
  void namesTheLastChangeOrCommandIfItWasRefused() throws Exception {
    project.settings(
        "{\"permissions\": {\"deny\": [\"Edit(locked)\", \"Read(private)\", \"Bash(rm *)\"]}}");
    var read = call("read_file", "path", "test.sh");
    assertThat(play("", write("a"), write("locked"), read).refused())
        .isEqualTo("write_file locked");
    assertThat(play("", run("rm a")).refused()).isEqualTo("run_command rm a");
    assertThat(play("", write("locked"), write("b")).refused()).isEmpty();
    assertThat(play("", write("c"), call("read_file", "path", "private")).refused()).isEmpty();

    var subagent = call("subagent", "agent", "implementer", "prompt", "Write it.");
    assertThat(play("", subagent, write("locked"), says("No.")).refused())
        .isEqualTo("write_file locked");
    assertThat(play("", subagent, write("locked"), says("No."), write("d")).refused()).isEmpty();
  }

  @Test
  void oneSubagentsSuccessDoesNotHideTheRefusalOfAnotherBesideIt() throws Exception {
    project.settings("{\"permissions\": {\"deny\": [\"Edit(locked)\"]}}");
    CountDownLatch refused = new CountDownLatch(1);
    ScriptedModel.Step child =
        request -> {
          boolean locked = request.messages().toString().contains("Write locked");
          boolean first =
              request.messages().stream().noneMatch(Message.ToolResult.class::isInstance);
          if (locked && !first) {
            refused.countDown();
          } else if (!locked) {
            refused.await();
          }
          return (first ? write(locked ? "locked" : "free") : says("Ended.")).reply(request);
        };
    var both =
        ScriptedModel.calls(
            call("subagent", "agent", "implementer", "prompt", "Write locked"),
            call("subagent", "agent", "implementer", "prompt", "Write free"));
    assertThat(play("", both, child, child, child, child).refused()).isEqualTo("write_file locked");
    assertThat(project.root.resolve("free")).exists();
  }

  @Test
  void aHooksRefusalCounts() throws Exception {
    project.settings(
        "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"exit 2\"}]}]}}");
    assertThat(play("", write("a")).refused()).isEqualTo("write_file a");
    assertThat(play("", call("list_files")).refused()).isEmpty();
  }

  private List<String> failuresOnScreen() {
    return project.events(AgentEvent.ToolFinished.class).stream()
        .map(finished -> Summaries.failure(finished.output()))
        .toList();
  }

  @Test
  void aMovedTestIsNotADeletedOne() throws Exception {
    project.write("test_a.py", "def test_a():\n  pass\n");
    assertThat(play("", run("mv test_a.py test_b.py")).warnings()).isEmpty();
    assertThat(play("", run("rm test_b.py")).warnings())
        .containsExactly("1 test deleted: test_b.py");
  }

  @Test
  void aBuildsCopyOfATestIsNoTest() throws Exception {
    project.write(".gitignore", "out/\n");
    project.write("a.test.js", "it('adds', f)\nit.skip('divides', f)\n");
    assertThat(play("", run("mkdir out; cp a.test.js out")).warnings()).isEmpty();
    assertThat(play("", run("rm -r out")).warnings()).isEmpty();
  }

  private Receipt play(String verify, ScriptedModel.Step... steps) {
    model = new ScriptedModel(steps);
    project.events.clear();
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).set("verify", verify).build()) {
      outcome = agent.run("Do the task.");
    }
    return project.events(AgentEvent.TurnEnded.class).get(0).receipt();
  }

  private static ScriptedModel.Step run(String command) {
    return call("run_command", "command", command);
  }

  private static ScriptedModel.Step write(String path) {
    return call("write_file", "path", path, "content", "text\n");
  }
}
