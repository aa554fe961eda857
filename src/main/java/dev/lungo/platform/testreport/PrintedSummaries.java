package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.TestCounts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the summaries that test runners print. Each {@link Format} is one kind of line. A build
 * with several modules or packages prints a summary for each.
 */
final class PrintedSummaries implements LineSplitter.Listener {
  private static final int MAX_TASKS = 1000;

  private final Set<String> upToDateTasks = new LinkedHashSet<>();
  private @Nullable TestCounts jvmBuilds;
  private @Nullable TestCounts otherRunners;

  // What an earlier line said, for the runners whose summary has several lines.
  private int unittestTotal = -1;
  private int failedFiles;
  private boolean inMochaSummary;
  private boolean inCtestSummary;
  private boolean goListedTests;

  private TestCounts lastRspec = TestCounts.ZERO;
  private TestCounts earlierRspecs = TestCounts.ZERO;

  /** What pytest's lines of progress have shown since its last summary. With -qq it prints none. */
  private @Nullable TestCounts pytestProgress;

  /** A whole line, and what it adds. In the pattern, {@code %d} stands for a captured number. */
  private record Format(Pattern pattern, BiConsumer<PrintedSummaries, Matcher> action) {
    Format(String pattern, BiConsumer<PrintedSummaries, Matcher> action) {
      this(Pattern.compile(pattern.replace("%d", "(\\d{1,8})")), action);
    }
  }

  /** Holds the patterns, so that they are compiled only once a line needs them. */
  private static final class Formats {
    static final Pattern NUMBER_AND_WORD = Pattern.compile("(\\d{1,8}) ([a-z]+)");
    static final Pattern LABEL_AND_NUMBER =
        Pattern.compile("([A-Za-z][A-Za-z ]*)(?:=|: )(\\d{1,8})");

    static final Pattern PYTEST_PROGRESS = Pattern.compile("([.sxXFE]+) +\\[ *\\d+%]");

    /** What pnpm, Turborepo and Docker Compose put before each line of a package's output. */
    static final Pattern PACKAGE_PREFIX =
        Pattern.compile("(?:[\\w@./-]++[ :]test[\\w:-]*:|[\\w.-]++ ++\\|) ++(.*)");

    static final List<Format> ALL =
        List.of(
            // Maven's line for each class goes on after "Skipped", so only totals match.
            new Format(
                "(?:\\[\\w+] )?Tests run: %d, Failures: %d, Errors: %d, Skipped: %d(?:, Flakes: \\d+)?",
                (to, line) ->
                    to.addJvm(
                        TestCounts.ofTotal(
                            number(line, 1), number(line, 2) + number(line, 3), number(line, 4)))),
            new Format(
                "\\[\\w+] (?:No tests to run|Tests are skipped)\\.|> Task \\S*:test (?:NO-SOURCE|SKIPPED)",
                (to, line) -> to.addJvm(TestCounts.ZERO)),
            // Gradle
            new Format(
                "%d tests? completed, %d failed(?:, %d skipped)?",
                (to, line) ->
                    to.addJvm(
                        TestCounts.ofTotal(number(line, 1), number(line, 2), number(line, 3)))),
            new Format("> Task (\\S*[tT]est) UP-TO-DATE", PrintedSummaries::gradleUpToDate),
            // pytest
            new Format(
                "=* ?(no tests ran|\\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?)(?:, [\\w ,]+)?)"
                    + " in [\\d.]+(?:s| seconds)(?: \\([\\d:]+\\))? ?=*",
                PrintedSummaries::pytest),
            // PHPUnit. Its "OK" must be tried before unittest's.
            new Format(
                "OK \\(%d tests?, \\d+ assertions?\\)",
                (to, line) -> to.add(new TestCounts(number(line, 1), 0, 0))),
            new Format("Tests: %d, Assertions: \\d.*", PrintedSummaries::phpunit),
            new Format("No tests executed!", (to, line) -> to.add(TestCounts.ZERO)),
            // unittest
            new Format(
                "Ran %d tests? in [\\d.]+s", (to, line) -> to.unittestTotal = number(line, 1)),
            new Format(
                "(?:OK|FAILED|NO TESTS RAN)(?: \\(([a-z =,\\d]+)\\))?", PrintedSummaries::unittest),
            // Jest and Vitest
            new Format(
                "Test (?:Suites:|Files) +%d failed.*",
                (to, line) -> to.failedFiles = number(line, 1)),
            new Format(
                "Tests(?:: +.*\\d total| +\\d+ [a-z].* \\(\\d+\\)| +no tests)",
                PrintedSummaries::jest),
            new Format(
                "No test(?:s| files) found, exiting with code \\d|No tests were found!!!",
                (to, line) -> to.add(TestCounts.ZERO)),
            // Mocha
            new Format(
                "\\d+ (passing) \\(\\d+\\w+\\)|\\d+ (?:pending|failing)", PrintedSummaries::mocha),
            // node --test
            new Format(
                "[#ℹ] (pass|fail|cancelled|skipped|todo) +%d",
                (to, line) -> to.add(named(line.group(2) + " " + line.group(1)))),
            // RSpec. An error outside the examples, as in a file that does not load, is a failure.
            new Format(
                "%d examples?, %d failures?(?:, %d pendings?)?(?:, %d errors? occurred outside of examples)?",
                PrintedSummaries::rspec),
            // parallel_rspec
            new Format("\\d+ process(?:es)? for \\d+ specs?, .*", (to, line) -> to.forgetRspecs()),
            new Format(
                "Took \\d+ seconds?(?: \\([\\d:]+\\))?", (to, line) -> to.keepOnlyRspecTotal()),
            // dotnet test. A verbose run gives its counts on several lines, which are not read.
            new Format(
                "(?:Passed|Failed|Skipped)! +- Failed: +%d, Passed: +%d, Skipped: +%d, .*",
                PrintedSummaries::dotnet),
            new Format(
                "Test summary: total: \\d+, failed: %d, succeeded: %d, skipped: %d\\b.*",
                PrintedSummaries::dotnet),
            new Format("Test Run Successful\\.", (to, line) -> to.add(TestCounts.UNCOUNTED)),
            new Format(
                "No test matches the given testcase filter .*",
                (to, line) -> to.add(TestCounts.ZERO)),
            // cargo test
            new Format(
                "test result: \\w+\\. (\\d+ passed; .*)",
                (to, line) -> to.add(named(line.group(1)))),
            // CTest
            new Format(
                "\\d+% tests passed(?:, %d tests? failed)? out of %d", PrintedSummaries::ctest),
            new Format("\\d+ - .* \\((Skipped|Disabled)\\).*", PrintedSummaries::ctestNotRun),
            // go test. A subtest has a slash in its name, and counts as a part of its parent.
            new Format(
                "(?:\\{\"Time\".*\"Output\":\")?--- (PASS|FAIL|SKIP): [^\\s/]+ \\([\\d.]+s\\).*",
                PrintedSummaries::goTest),
            new Format(
                "(ok|FAIL|\\?) *\t\\S+\\s(?:[\\d.]+s|\\(cached\\)|\\[[a-z ]+]).*",
                PrintedSummaries::goPackage));
  }

  /** Whether a line, without blanks at its ends, has one of the formats. */
  static boolean isSummary(String line) {
    return SummaryFilter.mayBeSummary(line) && new PrintedSummaries().match(line);
  }

  /** Takes a line as bytes. Most lines are ruled out before a string is made. */
  @Override
  public void line(byte[] bytes, int from, int to, long number) {
    if (SummaryFilter.mayMatter(bytes, from, to)) {
      String line = new String(bytes, from, to - from, UTF_8).strip();
      if (!(SummaryFilter.mayBeSummary(line) && match(line)) && line.endsWith("%]")) {
        readProgress(line);
      }
      if (line.contains(" test") || line.contains(":test") || line.contains(" | ")) {
        Matcher prefixed = Formats.PACKAGE_PREFIX.matcher(line);
        if (prefixed.matches() && SummaryFilter.mayBeSummary(prefixed.group(1))) {
          match(prefixed.group(1));
        }
      }
    }
  }

  @Override
  public void repeat(byte[] bytes, int from, int to, long number, int times) {
    if (SummaryFilter.mayMatter(bytes, from, to)) {
      LineSplitter.Listener.super.repeat(bytes, from, to, number, times);
    }
  }

  private boolean match(String line) {
    for (Format format : Formats.ALL) {
      Matcher matcher = format.pattern.matcher(line);
      if (matcher.matches()) {
        format.action.accept(this, matcher);
        return true;
      }
    }
    return false;
  }

  /** What Maven and Gradle printed, or null if they printed no summary. */
  @Nullable TestCounts ofJvmBuilds() {
    return jvmBuilds;
  }

  @Nullable TestCounts ofOtherRunners() {
    return pytestProgress == null
        ? otherRunners
        : pytestProgress.plus(otherRunners == null ? TestCounts.ZERO : otherRunners);
  }

  /** The test tasks that Gradle did not need to repeat, such as {@code :app:test}. */
  Set<String> upToDateTasks() {
    return upToDateTasks;
  }

  private void gradleUpToDate(Matcher line) {
    if (upToDateTasks.size() < MAX_TASKS) {
      upToDateTasks.add(line.group(1));
    }
  }

  private void pytest(Matcher line) {
    pytestProgress = null;
    add(named(line.group(1)));
  }

  private void readProgress(String line) {
    Matcher progress = Formats.PYTEST_PROGRESS.matcher(line);
    if (progress.matches()) {
      String marks = progress.group(1);
      TestCounts shown =
          TestCounts.ofTotal(
              marks.length(),
              marks.replaceAll("[^FE]", "").length(),
              marks.replaceAll("[^s]", "").length());
      pytestProgress = pytestProgress == null ? shown : pytestProgress.plus(shown);
    }
  }

  private void phpunit(Matcher line) {
    int failed = labelled(line, "Errors", "Failures");
    add(TestCounts.ofTotal(number(line, 1), failed, labelled(line, "Skipped", "Incomplete")));
  }

  private void unittest(Matcher line) {
    int failed = labelled(line, "failures", "errors", "unexpected successes");
    int skipped = labelled(line, "skipped");
    if (unittestTotal >= 0) {
      add(TestCounts.ofTotal(unittestTotal, failed, skipped));
    } else if (failed + skipped > 0) { // "tail -1" leaves only this line.
      add(new TestCounts(0, failed, skipped, true));
    }
    unittestTotal = -1;
  }

  /** A file that cannot be loaded has no failed test, and counts as one. */
  private void jest(Matcher line) {
    TestCounts tests = named(line.group());
    add(new TestCounts(tests.passed(), Math.max(tests.failed(), failedFiles), tests.skipped()));
    failedFiles = 0;
  }

  private void mocha(Matcher line) {
    inMochaSummary |= line.group(1) != null;
    if (inMochaSummary) {
      add(named(line.group()));
    }
  }

  private void rspec(Matcher line) {
    earlierRspecs = earlierRspecs.plus(lastRspec);
    lastRspec =
        TestCounts.ofTotal(number(line, 1), number(line, 2), number(line, 3))
            .plus(new TestCounts(0, number(line, 4), 0));
    add(lastRspec);
  }

  /** parallel_rspec prints a summary for each process, and then their total in the same form. */
  private void keepOnlyRspecTotal() {
    if (otherRunners != null && lastRspec.failed() >= earlierRspecs.failed()) {
      add(
          new TestCounts(
              -earlierRspecs.passed(), -earlierRspecs.failed(), -earlierRspecs.skipped()));
    }
    forgetRspecs();
  }

  private void forgetRspecs() {
    earlierRspecs = TestCounts.ZERO;
    lastRspec = TestCounts.ZERO;
  }

  private void dotnet(Matcher line) {
    add(new TestCounts(number(line, 2), number(line, 1), number(line, 3)));
  }

  private void ctest(Matcher line) {
    inCtestSummary = true;
    add(TestCounts.ofTotal(number(line, 2), number(line, 1), 0));
  }

  /** CTest's total counts a skipped test as passed, and leaves a disabled one out. */
  private void ctestNotRun(Matcher line) {
    if (inCtestSummary) {
      add(new TestCounts(line.group(1).equals("Skipped") ? -1 : 0, 0, 1));
    }
  }

  private void goTest(Matcher line) {
    goListedTests = true;
    add(
        switch (line.group(1)) {
          case "PASS" -> new TestCounts(1, 0, 0);
          case "FAIL" -> new TestCounts(0, 1, 0);
          default -> new TestCounts(0, 0, 1);
        });
  }

  /** Without {@code -v}, Go lists only the tests that fail. A failed build counts as one. */
  private void goPackage(Matcher line) {
    if (goListedTests || line.group().contains("[no test")) {
      add(TestCounts.ZERO);
    } else {
      add(line.group(1).equals("FAIL") ? new TestCounts(0, 1, 0) : TestCounts.UNCOUNTED);
    }
    goListedTests = false;
  }

  /** Reads a text such as "1 failed, 2 passed, 3 warnings". */
  private static TestCounts named(String text) {
    TestCounts sum = TestCounts.ZERO;
    for (Matcher pair = Formats.NUMBER_AND_WORD.matcher(text); pair.find(); ) {
      int count = number(pair, 1);
      sum =
          sum.plus(
              switch (pair.group(2)) {
                case "pass", "passed", "passing", "xpassed", "xfailed" ->
                    new TestCounts(count, 0, 0);
                case "fail", "failed", "failing", "error", "errors", "cancelled" ->
                    new TestCounts(0, count, 0);
                case "skipped", "pending", "ignored", "todo" -> new TestCounts(0, 0, count);
                default -> TestCounts.ZERO;
              });
    }
    return sum;
  }

  /** The sum of the numbers with these labels, in a line such as "errors=1" or "Errors: 1". */
  private static int labelled(Matcher line, String... labels) {
    return Formats.LABEL_AND_NUMBER
        .matcher(line.group())
        .results()
        .filter(pair -> List.of(labels).contains(pair.group(1)))
        .mapToInt(pair -> Integer.parseInt(pair.group(2)))
        .sum();
  }

  private static int number(Matcher line, int group) {
    return line.group(group) == null ? 0 : Integer.parseInt(line.group(group));
  }

  private void add(TestCounts counts) {
    otherRunners = otherRunners == null ? counts : otherRunners.plus(counts);
  }

  private void addJvm(TestCounts counts) {
    jvmBuilds = jvmBuilds == null ? counts : jvmBuilds.plus(counts);
  }
}
