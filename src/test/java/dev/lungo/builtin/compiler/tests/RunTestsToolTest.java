package dev.lungo.builtin.compiler.tests;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The project's wrapper is a script that cannot describe the build, so the real build runs. */
class RunTestsToolTest {
  private Project project;
  private ScriptedModel model;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("pom.xml", "<project/>");
    project.write("src/test/java/shop/CartTest.java", "");
    project.write(
        "mvnw",
        """
        case "$*" in "test -B -q"*) ;; *) exit 1;; esac
        echo "$@" > ran
        test -f fixed || { echo 'Tests run: 3, Failures: 1, Errors: 0, Skipped: 1'; exit 1; }
        echo 'Tests run: 3, Failures: 0, Errors: 0, Skipped: 1'
        """);
  }

  @Test
  void isOfferedOnlyWhereThereIsABuild() throws IOException {
    play();
    assertThat(model.lastRequest().tools()).anyMatch(tool -> tool.name().equals("run_tests"));
    Files.delete(project.root.resolve("pom.xml"));
    play();
    assertThat(model.lastRequest().tools()).noneMatch(tool -> tool.name().equals("run_tests"));
  }

  @Test
  void saysThatTheRealBuildRunsAndGivesTheReceiptItsCounts() throws IOException {
    Receipt receipt = play(call("run_tests", "tests", List.of("CartTest.total", "A`id`")));
    assertThat(model.lastToolResult()).startsWith("[The real build runs, because ");
    assertThat(project.read("ran")).isEqualTo("test -B -q -Dtest=CartTest#total,A`id`\n");
    assertThat(receipt.lastCheck())
        .extracting(Receipt.Check::command, Receipt.Check::exitCode, Receipt.Check::tests)
        .containsExactly("run_tests 'CartTest#total,A`id`'", 1, new TestCounts(1, 1, 1));
    assertThat(receipt.changes()).extracting(Receipt.Change::path).containsExactly("ran");
  }

  /** A call is a command, or the tests of a call of run_tests after a colon. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          :CartTest#total ; :CartTest ; true
          :CartTest ; :TaxTest,CartTest ; true
          :CartTest ; : ; true
          :CartTest ; ./mvnw test -B -q ; true
          ./mvnw test -B -q -Dtest=CartTest ; :CartTest ; true
          :CartTest ; :CartTest#total ; false
          :CartTest ; :CartTest,!CartTest#total ; false
          :CartCheck ; : ; false
          : ; :CartTest ; false
          ./mvnw test -B -q -Pslow ; : ; false
          """)
  void aPassClearsOnlyTheFailuresThatItIncludes(String failing, String passing, boolean clears) {
    assertThat(project.root.resolve("mvnw").toFile().setExecutable(true)).isTrue();
    Receipt receipt =
        play(step(failing), call("write_file", "path", "fixed", "content", ""), step(passing));
    assertThat(receipt.lastCheck().exitCode()).isZero();
    assertThat(receipt.warnings().stream().noneMatch(line -> line.startsWith("failed")))
        .isEqualTo(clears);
  }

  @ParameterizedTest
  @CsvSource({"Bash", "Bash(sh mvnw test:*)", "run_tests"})
  void aDenyRuleForTheBuildOrTheToolStopsIt(String rule) throws IOException {
    project.settings("{\"permissions\": {\"deny\": [\"" + rule + "\"]}}");
    assertThat(play(step(":CartTest")).refused()).startsWith("run_tests");
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @Test
  void namesAPatternThatMatchesNothingBesideOnesThatDo() {
    play(step(":CartTest,CratTest,!Other"), step(":CartTest#a"));
    assertThat(model.toolResults().get(0)).contains("[No test file matches CratTest.]");
    assertThat(model.lastToolResult()).doesNotContain("No test file");
  }

  @Test
  void saysThatAFailedIntegrationTestRanWithoutFailsafe() throws IOException {
    project.write("mvnw", "echo 'FAILED DbIT#a: no server'; exit 1");
    play(step(":DbIT"));
    assertThat(model.lastToolResult()).contains("mvn verify");
  }

  @Test
  void badArgumentsRunNothing() {
    play(step(":%regex[(]"), call("run_tests", "command", "touch ran"));
    assertThat(model.toolResults().get(0)).contains("Bad %regex[]");
    assertThat(model.lastToolResult()).contains("use run_command");
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          pom.xml ; "" ; sh mvnw test -B -q
          pom.xml ; CartTest ; sh mvnw test -B -q -Dtest=CartTest
          pom.xml ; Tax* ; sh mvnw test -B -q '-Dtest=Tax*' -pl libs/tax -am -Dsurefire.failIfNoSpecifiedTests=false
          settings.gradle ; "" ; gradle test
          settings.gradle ; CartTest#a+b ; gradle :test --tests shop.CartTest.a --tests shop.CartTest.b
          settings.gradle ; !CartTest ; gradle :libs:tax:test --tests tax.TaxTest && gradle -p moved test --tests MovedTest
          settings.gradle ; TaxTest$Low ; gradle :libs:tax:test --tests 'tax.TaxTest$Low'
          settings.gradle ; Other#a ; gradle test --tests Other.a
          """)
  void findsTheModuleAndSpeaksTheBuildsSyntax(String file, String tests, String command)
      throws Exception {
    Files.delete(project.root.resolve("pom.xml"));
    project.write(file, "include 'libs:tax', 'other'");
    project.write("moved/src/test/java/MovedTest.java", "");
    project.write("libs/tax/src/test/kotlin/tax/TaxTest.kt", "");
    project.write("src/test/resources/sample/src/test/java/TaxTest.java", "");
    FileTree tree = new FileTree(project.root, Map.of());
    assertThat(
            RealBuild.of(
                    project.root,
                    file.equals("pom.xml"),
                    project.root,
                    tests,
                    tree,
                    new Cancellation())
                .command())
        .isEqualTo(command);
  }

  private static ScriptedModel.Step step(String text) {
    return text.startsWith(":")
        ? call("run_tests", "tests", text.substring(1))
        : call("run_command", "command", text);
  }

  private Receipt play(ScriptedModel.Step... steps) {
    model = new ScriptedModel(steps);
    project.events.clear();
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Do the task.");
    }
    return project.events(AgentEvent.TurnEnded.class).get(0).receipt();
  }
}
