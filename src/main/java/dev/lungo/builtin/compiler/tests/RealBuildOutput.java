package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.tests.runner.FailureText;
import dev.lungo.conversation.TestCounts;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.testreport.ReportFiles;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Completes the real build's output from its report files. Neither build prints counts when all is
 * well. Gradle prints no failure's values, and Maven prints every frame.
 */
final class RealBuildOutput {
  private static final int MAX_FAILURES = 10;

  /** What Maven says after the failures of tests. */
  private static final String ADVICE =
      "(?ms)^\\[ERROR] Failed to execute goal [^\\n]*There are test failures.*MojoFailureException\\n";

  private RealBuildOutput() {}

  static ToolOutput completed(ToolOutput output, RealBuild real, Instant began) {
    ReportFiles reports = ReportFiles.under(real.root());
    List<ReportFiles.Failure> failures = reports.failuresSince(began);
    ToolOutput noted = output;
    if (real.isMaven() && !failures.isEmpty()) {
      String text = output.text().replaceAll("(?m)^\t(at |\\.\\.\\. \\d+ more).*\n", "");
      noted = output.withText(text.replaceFirst(ADVICE, ""));
    }
    for (ReportFiles.Failure failure : failures.stream().limit(MAX_FAILURES).toList()) {
      noted = noted.withNote(describe(failure));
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
