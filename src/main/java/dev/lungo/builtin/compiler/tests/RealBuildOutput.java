package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.tests.runner.FailureText;
import dev.lungo.conversation.TestCounts;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.testreport.ReportFiles;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Completes the real build's output from its report files. Neither build prints counts when all is
 * well. Gradle prints no failure's values, and Maven prints every frame.
 */
final class RealBuildOutput {
  private static final int MAX_FAILURES = 10;

  private static final int MAX_NAMED = 40;

  /** Maven gives each failure with its trace, and then all of them again. */
  private static final Pattern FAILURES =
      Pattern.compile(
          "(?m)^\\[ERROR] Tests run: .*<<< (FAILURE|ERROR)!.*\n"
              + "|^\\[ERROR] .*<<< (FAILURE|ERROR)!\n((?!\\[|\tat ).*\n)*+((\t|Caused by: ).*\n)*+"
              + "|^\\[ERROR] (Failures|Errors): \n(?s:.*?)^\\[ERROR] Tests run: .*\n"
              + "|^\\[ERROR] Failed to execute goal .*surefire.*: (There are test failures\\.)?\n");

  /** Maven's advice, and its own frames. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?m)^\\[ERROR] (|(Please refer to|See) .*(dump files|individual test results).*"
              + "|(-> \\[Help|\\[Help|To see the full|Re-run Maven|For more information"
              + "|After correcting|  mvn <args>|\tat (org\\.apache\\.maven|org\\.codehaus|java\\.base)).*)\n");

  private RealBuildOutput() {}

  static ToolOutput completed(ToolOutput output, RealBuild real, Instant began) {
    ReportFiles reports = ReportFiles.under(real.root());
    List<ReportFiles.Failure> failures = reports.failuresSince(began);
    String said = ADVICE.matcher(output.text()).replaceAll("");
    ToolOutput noted =
        output.withText(failures.isEmpty() ? said : FAILURES.matcher(said).replaceAll(""));
    for (int at = 0; at < Math.min(failures.size(), MAX_NAMED); at++) {
      String text = describe(failures.get(at));
      noted = noted.withNote(at < MAX_FAILURES ? text : text.substring(0, text.indexOf(": ")));
    }
    Optional<TestCounts> counts = reports.writtenSince(began);
    if (counts.isPresent()) {
      TestCounts found = counts.get();
      return noted.withNote(
          "[%d passed, %d failed, %d skipped]"
              .formatted(found.passed(), found.failed(), found.skipped()));
    }
    return output.hiddenFailure().isEmpty()
        ? noted
        : noted.withNote("[" + output.hiddenFailure() + "]");
  }

  /** The project's classes are not at hand, so its frames are known by the test's package. */
  private static String describe(ReportFiles.Failure failure) {
    String type = failure.className();
    String own = type.replaceFirst("^(\\w+\\.(?:\\w+\\.){0,2})?.*", "$1");
    return "FAILED %s#%s: %s"
        .formatted(
            type.substring(type.lastIndexOf('.') + 1),
            failure.name(),
            FailureText.of(
                failure.trace(),
                name -> own.isEmpty() ? !name.contains(".") : name.startsWith(own)));
  }
}
