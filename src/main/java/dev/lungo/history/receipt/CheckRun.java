package dev.lungo.history.receipt;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one check within a command line ended.
 *
 * @param folder where it ran; null if the line never reached it
 * @param status its exit status; null if that is hidden, or it did not finish
 * @param problem why the runner's report is not a pass, such as "no test ran"; otherwise empty
 */
record CheckRun(
    String line,
    CheckScript.Check check,
    @Nullable Path folder,
    @Nullable Integer status,
    String problem) {

  /** The result of a whole line that counts as one check. */
  static CheckRun ofLine(String line, @Nullable Path folder, @Nullable Integer status) {
    var check =
        new CheckScript.Check(List.of(line), List.of(), CheckScript.Evidence.LINE_STATUS, false);
    return new CheckRun(line, check, folder, status, "");
  }

  boolean passed() {
    return status != null && status == 0 && problem.isEmpty();
  }

  boolean failed() {
    return status != null && status != 0;
  }

  CheckRun withProblem(String found) {
    return new CheckRun(line, check, folder, status, found);
  }

  /** Whether this check, begun then, is the same as the other or surely includes it. */
  boolean covers(CheckRun other, Instant began) {
    // A variable may have another value in another line, as in a loop over other files.
    boolean hasVariable =
        check.words().stream()
            .anyMatch(word -> word.matches("(?s)(?!-j).*\\$(?!\\{?(PWD|HOME|PATH)\\b).*"));
    CheckScope scope = CheckScope.of(check.words());
    CheckScope narrower = CheckScope.of(other.check.words());
    return folder != null
        && (other.folder == null || other.folder.equals(folder))
        && (!hasVariable || line.equals(other.line))
        && check.setup().equals(other.check.setup())
        && scope.includes(narrower)
        && TestDiscovery.finds(scope, narrower, folder, began);
  }
}
