package dev.lungo.receipt;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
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
      delimiter = '#',
      value = {
        "cd app && ./mvnw -q verify | tail # true",
        "npm run test:unit # true",
        "python3 -m pytest # true",
        "python3 test_cart.py # true",
        "cargo build # true",
        "ls src/test # false",
        "git diff test.sh # false",
        "cat build.gradle | grep test # false",
        "python3 main.py # false"
      })
  void tellsChecksFromOtherCommands(String command, boolean check) {
    assertThat(Commands.looksLikeCheck(command)).isEqualTo(check);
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
    TestWatch watch = new TestWatch();
    watch.add("T", before.replace(';', '\n'), after.replace(';', '\n'));
    assertThat(watch.warnings()).containsExactly(warning);
  }

  @Test
  void aMovedTestIsNotADeletedOne() throws Exception {
    project.write("test_a.py", "def test_a():\n  pass\n");
    assertThat(play("", run("mv test_a.py test_b.py")).warnings()).isEmpty();
    assertThat(play("", run("rm test_b.py")).warnings())
        .containsExactly("1 test deleted: test_b.py");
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
