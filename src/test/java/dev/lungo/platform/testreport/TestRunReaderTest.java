package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.TestCounts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The recorded files are what the real runners printed and wrote, several of them in colour. */
class TestRunReaderTest {
  private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

  private final TestRunReader reader = new TestRunReader();
  @TempDir Path project;

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          maven, 2, 1, 1
          maven-skipped, 0, 0, 0
          gradle, 2, 1, 1
          pytest, 2, 1, 1
          pytest-quiet-skipped, 0, 0, 1
          pytest-none, 0, 0, 0
          unittest, 2, 1, 1
          unittest-skipped, 0, 0, 1
          unittest-none, 0, 0, 0
          jest, 2, 1, 1
          jest-none, 0, 0, 0
          vitest, 2, 1, 1
          vitest-none, 0, 0, 0
          mocha, 2, 1, 1
          mocha-none, 0, 0, 0
          node-tap, 2, 1, 1
          node-spec, 2, 1, 1
          go-verbose, 2, 1, 1
          go-json, 2, 1, 1
          go-skipped, 0, 0, 1
          go-none, 0, 0, 0
          cargo, 2, 1, 1
          cargo-none, 0, 0, 0
          ctest, 2, 1, 2
          ctest-skipped, 0, 0, 1
          ctest-none, 0, 0, 0
          """)
  void readsEachRunnersSummaryHoweverTheOutputIsSplit(
      String name, int passed, int failed, int skipped) throws IOException {
    byte[] output = recorded(name + ".txt");
    for (byte one : output) {
      reader.write(one);
    }
    assertThat(reader.counts()).contains(new TestCounts(passed, failed, skipped));

    print("\n" + new String(output, UTF_8).replace("\n", "\r\n"));
    assertThat(reader.counts()).contains(new TestCounts(2 * passed, 2 * failed, 2 * skipped));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 example, 0 failures | 1 | 0 | 0
          7 examples, 1 failure, 2 pending | 4 | 1 | 2
          0 examples, 0 failures | 0 | 0 | 0
          3 examples, 0 failures, 1 error occurred outside of examples | 3 | 1 | 0
          OK (1 test, 4 assertions) | 1 | 0 | 0
          Tests: 9, Assertions: 7, Errors: 1, Failures: 2, PHPUnit Warnings: 4, Skipped: 1. | 5 | 3 | 1
          Tests: 2, Assertions: 0, Skipped: 1, Incomplete: 1. | 0 | 0 | 2
          No tests executed! | 0 | 0 | 0
          Passed!  - Failed:     0, Passed:     6, Skipped:     1, Total:     7, Duration: 9 ms | 6 | 0 | 1
          Failed!  - Failed:     2, Passed:     6, Skipped:     0, Total:     8, Duration: 1 s | 6 | 2 | 0
          Skipped! - Failed:     0, Passed:     0, Skipped:     3, Total:     3, Duration: 1 ms | 0 | 0 | 3
          Test summary: total: 6, failed: 1, succeeded: 3, skipped: 2, duration: 0.8s | 3 | 1 | 2
          No test matches the given testcase filter `Cart` in /shop/Shop.Tests.dll | 0 | 0 | 0
          """)
  void readsTheSummariesOfRspecPhpunitAndDotnet(String line, int passed, int failed, int skipped) {
    print(line);
    assertThat(reader.counts()).contains(new TestCounts(passed, failed, skipped));
  }

  @Test
  void theTotalOfParallelRspecIsNotCountedAgain() {
    print(
        """
        1 example, 0 failures
        2 processes for 2 specs, ~ 1 spec per process
        4 examples, 0 failures, 1 pending
        4 examples, 1 failure, 0 pending
        8 examples, 1 failure, 1 pending
        Took 0 seconds
        """);
    assertThat(reader.counts()).contains(new TestCounts(7, 1, 1));
  }

  @Test
  void anotherProgramsTimeHidesNoFailureOfRspec() {
    print("2 examples, 1 failure\n2 examples, 0 failures\nTook 3 seconds\n");
    assertThat(reader.counts()).contains(new TestCounts(3, 1, 0));
  }

  @Test
  void aVerboseDotnetPassesThoughItsFilterMatchesNothingInOneProject() {
    print("No test matches the given testcase filter `Cart` in /a.dll\nTest Run Successful.\n");
    assertThat(reader.counts()).contains(TestCounts.UNCOUNTED);
  }

  @Test
  void goCountsNoPassesUnlessItIsVerbose() throws IOException {
    reader.write(recorded("go.txt"));
    assertThat(reader.counts()).contains(new TestCounts(0, 1, 0, true));
  }

  @Test
  void findsASummaryInTheMiddleOfLongOutput() throws IOException {
    print("x".repeat(100_000) + "\n");
    reader.write(recorded("pytest.txt"));
    print("a line of the coverage report\n".repeat(10_000));
    assertThat(reader.counts()).contains(new TestCounts(2, 1, 1));
  }

  @Test
  void addsUpThePackagesOfAMonorepo() {
    print("packages/a test: Tests:  2 passed, 2 total\n@shop/b:test:   Tests  1 failed (1)\n");
    assertThat(reader.counts()).contains(new TestCounts(2, 1, 0));
  }

  @Test
  void aTestFileThatDoesNotLoadIsAFailure() {
    print("Test Suites: 1 failed, 1 passed, 2 total\nTests:       3 passed, 3 total\n");
    assertThat(reader.counts()).contains(new TestCounts(3, 1, 0));
  }

  @Test
  void anExpectedFailureIsNoFailure() {
    print("Ran 2 tests in 0.1s\n\nOK (expected failures=1)\n");
    assertThat(reader.counts()).contains(new TestCounts(2, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OK",
        "3 pending",
        "Found 2 errors in 1 file (checked 3 source files)",
        "4 tests collected in 0.01s",
        "a.log:7:1 failed, 2 passed in 0.01s",
        "Tests run: 99999999999999999999, Failures: 0, Errors: 0, Skipped: 0"
      })
  void otherOutputIsNoReport(String line) {
    print(line);
    assertThat(reader.counts()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "surefire, target/surefire-reports",
    "surefire, target/failsafe-reports",
    "gradle, build/test-results/test"
  })
  void readsTheFreshReportFilesOfEveryModule(String tool, String folder) throws IOException {
    report(tool + "-A.xml", "a/" + folder, Instant.now());
    report(tool + "-B.xml", "libs/b/" + folder, Instant.now());
    report(tool + "-B.xml", "old/" + folder, LONG_AGO);
    report(tool + "-B.xml", "future/" + folder, Instant.now().plusSeconds(3600));
    reader.readReportFiles(project);
    assertThat(reader.counts()).contains(new TestCounts(2, 1, 1));

    reader.write(recorded("maven.txt")); // The same tests are not counted twice.
    assertThat(reader.counts()).contains(new TestCounts(2, 1, 1));
  }

  @Test
  void staleAndBrokenFilesAreNoPass() throws IOException {
    report("surefire-A.xml", "target/surefire-reports", LONG_AGO);
    reader.readReportFiles(project);
    assertThat(reader.counts()).isEmpty();

    Path broken =
        Files.writeString(project.resolve("target/surefire-reports/TEST-X.xml"), "<tests");
    Files.setLastModifiedTime(broken, FileTime.from(Instant.now()));
    reader.readReportFiles(project);
    assertThat(reader.counts()).contains(TestCounts.ZERO);
  }

  @Test
  void aGradleTaskThatIsUpToDateKeepsItsVerdictButRunsNothing() throws IOException {
    reader.write(recorded("gradle-up-to-date.txt"));
    report("gradle-A.xml", "build/test-results/test", LONG_AGO);
    report("gradle-B.xml", "other/build/test-results/test", LONG_AGO);
    reader.readReportFiles(project);
    assertThat(reader.counts()).contains(TestCounts.UNCOUNTED);

    report("gradle-B.xml", "build/test-results/test", LONG_AGO);
    reader.readReportFiles(project);
    assertThat(reader.counts().orElseThrow().problem()).isEqualTo("1 test failed");
  }

  private void report(String name, String folder, Instant written) throws IOException {
    Path file = Files.createDirectories(project.resolve(folder)).resolve("TEST-" + name);
    Files.setLastModifiedTime(Files.write(file, recorded(name)), FileTime.from(written));
  }

  private void print(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    reader.write(bytes, 0, bytes.length);
  }

  private static byte[] recorded(String name) throws IOException {
    try (InputStream in = TestRunReaderTest.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }

  @Test
  void pytestWithNoSummaryIsCountedByItsProgress() throws IOException {
    print("..s     [ 60%]\nFs      [100%]\n");
    assertThat(reader.counts()).contains(new TestCounts(2, 1, 2));
  }
}
