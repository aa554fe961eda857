package dev.lungo.history.receipt;

import dev.lungo.conversation.TestCounts;
import dev.lungo.history.receipt.CheckScript.Check;
import dev.lungo.history.receipt.CheckScript.Evidence;
import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.process.ShellReports;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.testreport.ReportFiles;
import dev.lungo.platform.testreport.TestRunReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one command as a {@link CheckScript}, and works out how its checks ended: their statuses
 * come from the shell's marks, and the counts of tests from the runner's own report.
 */
final class WatchedCommand implements CommandWatch {
  private final Parsers parsers;
  private final Path workspace;
  private final String token;
  private final boolean alwaysCheck;
  private final Consumer<CommandRecord> listener;
  private final TestRunReader tests = new TestRunReader();
  private final CheckMarks marks = new CheckMarks();
  private String command = "";
  private List<Check> checks = List.of();
  private List<List<String>> otherSteps = List.of();
  private List<String> logs = List.of();
  private Path directory;
  private volatile boolean testsPassed;

  /**
   * Makes a watch that tells {@code listener} of the command's end.
   *
   * @param token what the marks begin with; empty if the shell cannot make marks
   * @param alwaysCheck whether the command is a check whatever its words, as that of {@code
   *     --verify} is
   */
  WatchedCommand(
      Parsers parsers,
      Path workspace,
      String token,
      boolean alwaysCheck,
      Consumer<CommandRecord> listener) {
    this.parsers = parsers;
    this.workspace = workspace;
    this.token = token;
    this.alwaysCheck = alwaysCheck;
    this.listener = listener;
    this.directory = workspace;
  }

  @Override
  public Shell around(Shell shell) {
    return (line, folder, output) -> {
      CheckScript script = new CheckScript(line, token, parsers);
      command = line;
      checks = script.checks();
      otherSteps = alwaysCheck ? List.of() : script.otherSteps();
      logs = script.logs();
      directory = folder;
      OutputStream both = copyingToReader(output);
      return script.text().equals(line)
          ? shell.start(line, folder, both)
          : shell.start(script.text(), folder, new ShellReports(token, () -> both, marks::add));
    };
  }

  @Override
  public boolean isInCheck() {
    return !otherSteps.isEmpty() && marks.isRunning();
  }

  @Override
  public Purpose purpose() {
    if (checks.isEmpty() && !alwaysCheck) {
      return CheckCommands.onlyShowsText(command, parsers) ? Purpose.READ : Purpose.UNKNOWN;
    } else if (otherSteps.isEmpty()) {
      return testsPassed ? Purpose.PASSED_CHECK : Purpose.CHECK;
    }
    return otherSteps.stream().allMatch(CheckCommands::onlyShowsText)
        ? Purpose.READ
        : Purpose.UNKNOWN;
  }

  @Override
  public synchronized String end(Shell.Ran ran) {
    List<CheckRun> results = results(ran);
    if (ran.exit() != null && tests.counts().isEmpty()) {
      readLogs(results);
    }
    TestCounts counts = countTests(results);
    // A script with any name may run tests, but "cat test.log" only shows an old report.
    if (results.isEmpty()
        && counts != null
        && CheckCommands.onlyShowsText(ran.command(), parsers)) {
      counts = null;
    }
    if (results.isEmpty() && (alwaysCheck || counts != null)) {
      results = List.of(wholeLine(ran));
    }
    testsPassed =
        counts != null && counts.problem().isEmpty() && results.stream().allMatch(CheckRun::passed);
    boolean failedElsewhere =
        failedOutside(results, ran) && !CheckCommands.endsInSearch(ran.command(), parsers);
    var record = new CommandRecord(ran, withProblem(results, counts), counts, failedElsewhere);
    listener.accept(record);
    return record.hiddenFailure();
  }

  private List<CheckRun> results(Shell.Ran ran) {
    Shell.Exit exit = ran.exit();
    Integer lineStatus = exit == null ? null : exit.status();
    // If a check gave no status of its own, the line's failure stands in for it. Success does not.
    Integer unproved = lineStatus == null || lineStatus == 0 ? null : lineStatus;
    List<CheckRun> results = new ArrayList<>();
    List<CheckRun> notReached = new ArrayList<>();
    for (int number = 0; number < checks.size(); number++) {
      Check check = checks.get(number);
      if (check.evidence() != Evidence.MARKS) {
        Integer status = check.evidence() == Evidence.LINE_STATUS ? lineStatus : null;
        results.add(new CheckRun(ran.command(), check, directory, status, ""));
      } else if (marks.runsOf(number).isEmpty()) {
        notReached.add(new CheckRun(ran.command(), check, null, unproved, ""));
      }
      for (CheckMarks.Run run : marks.runsOf(number)) {
        Integer status = run.status() == null ? unproved : run.status();
        boolean cutShort = status != null && status == Shell.Exit.BROKEN_PIPE;
        results.add(new CheckRun(ran.command(), check, run.folder(), cutShort ? null : status, ""));
      }
    }
    if (results.isEmpty() || failedOutside(results, ran)) {
      results.addAll(notReached);
    }
    return results;
  }

  /** Whether the line failed although it ran checks and none of them did. */
  private static boolean failedOutside(List<CheckRun> results, Shell.Ran ran) {
    Shell.Exit exit = ran.exit();
    return exit != null
        && exit.status() != 0
        && !results.isEmpty()
        && results.stream().noneMatch(CheckRun::failed);
  }

  private CheckRun wholeLine(Shell.Ran ran) {
    Shell.Exit exit = ran.exit();
    Integer status = exit == null ? null : alwaysCheck ? exit.status() : exit.firstFailure();
    return CheckRun.ofLine(ran.command(), directory, status);
  }

  private void readLogs(List<CheckRun> results) {
    Set<Path> files = new LinkedHashSet<>();
    for (CheckRun result : results) {
      Path folder = result.folder();
      try {
        logs.forEach(log -> files.add((folder == null ? directory : folder).resolve(log)));
      } catch (InvalidPathException unusable) {
        return;
      }
    }
    files.forEach(tests::readLog);
  }

  /** The counts of the whole command, or null if it was no test run. */
  private @Nullable TestCounts countTests(List<CheckRun> results) {
    Set<Path> folders = new LinkedHashSet<>(alwaysCheck ? List.of(directory) : List.of());
    List<CheckScope> builds = new ArrayList<>();
    boolean mustReport = false;
    for (CheckRun result : results) {
      if (result.folder() != null) {
        folders.add(result.folder());
        CheckScope scope = CheckScope.of(result.check().words());
        if (scope.isJvmBuild()) {
          builds.add(scope);
          mustReport |=
              result.passed()
                  && scope.asksForJvmTests()
                  && ReportFiles.hasBuildFile(result.folder());
        }
      }
    }
    if (builds.isEmpty() && folders.stream().noneMatch(ReportFiles::hasBuildFile)) {
      return tests.counts().orElse(null);
    }
    // A build can reach modules outside its own folder, as "mvn -f ../pom.xml" does.
    Path folder = folders.size() == 1 ? folders.iterator().next() : workspace;
    ReportFiles files = tests.readReportFiles(folder);
    if (tests.counts().isEmpty()
        && !builds.isEmpty()
        && !folder.equals(workspace)
        && folder.startsWith(workspace)) {
      files = tests.readReportFiles(workspace);
    }
    TestCounts counts = tests.counts().orElse(null);
    if (counts == null && mustReport && files.isComplete()) {
      // With -q, Gradle does not say that its earlier reports are still up to date.
      boolean gradle = builds.stream().anyMatch(build -> build.program().equals("gradle"));
      return gradle && !files.isEmpty() ? null : TestCounts.ZERO;
    }
    boolean onlyBuilds =
        !builds.isEmpty()
            && builds.size() == results.size()
            && builds.stream().noneMatch(CheckScope::asksForJvmTests);
    return onlyBuilds && TestCounts.ZERO.equals(counts) ? null : counts;
  }

  /**
   * Gives a report that is not a pass to the checks that look like test runs, or to all if none
   * does. If one of those failed, its status already says so.
   */
  private static List<CheckRun> withProblem(List<CheckRun> results, @Nullable TestCounts counts) {
    List<CheckRun> testRuns =
        results.stream().filter(result -> CheckCommands.runsTests(result.check().words())).toList();
    List<CheckRun> suspects = testRuns.isEmpty() ? results : testRuns;
    if (counts == null || suspects.stream().anyMatch(CheckRun::failed)) {
      return results;
    }
    // A filter such as "tail" may have left only the summary of a package that has no tests.
    boolean filtered =
        counts.equals(TestCounts.ZERO)
            && results.stream().anyMatch(result -> result.line().contains("|"));
    String problem = filtered ? TestCounts.NONE_SEEN : counts.problem();
    return results.stream()
        .map(result -> suspects.contains(result) ? result.withProblem(problem) : result)
        .toList();
  }

  private OutputStream copyingToReader(OutputStream output) {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        tests.write(bytes, offset, length);
        output.write(bytes, offset, length);
      }
    };
  }
}
