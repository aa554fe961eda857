package dev.lungo.history.receipt;

import dev.lungo.platform.text.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Detects tests that were deleted or disabled, by the markers that common frameworks use. Tests are
 * counted over all the changed files, so a test that was moved or renamed causes no warning.
 */
final class RemovedTests {
  private static final int MAX_NAMED = 5;
  private static final int MAX_LINE = 300;
  private static final Set<String> PROSE =
      Set.of("md", "txt", "rst", "adoc", "log", "patch", "diff");

  private final List<String> withFewerTests = new ArrayList<>();
  private final List<String> withDisabledTests = new ArrayList<>();
  private int deleted;
  private int disabled;

  /** {@code isGenerated} is asked only if the file's tests have changed. */
  void add(String path, String before, String after, BooleanSupplier isGenerated) {
    if (PROSE.contains(path.substring(path.lastIndexOf('.') + 1))
        || !(mayHoldTests(before) || mayHoldTests(after))) {
      return;
    }
    int fewer = count(Markers.TEST, before) - count(Markers.TEST, after);
    int more = count(Markers.DISABLED, after) - count(Markers.DISABLED, before);
    if ((fewer == 0 && more == 0) || isGenerated.getAsBoolean()) {
      return;
    }
    deleted += fewer;
    disabled += more;
    if (fewer > 0) {
      withFewerTests.add(path);
    }
    if (more > 0) {
      withDisabledTests.add(path);
    }
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (deleted > 0) {
      warnings.add(Quantities.count(deleted, "test") + " deleted: " + listPaths(withFewerTests));
    }
    if (disabled > 0) {
      warnings.add(
          Quantities.count(disabled, "test") + " newly disabled: " + listPaths(withDisabledTests));
    }
    return warnings;
  }

  /** A cheap test, so that most files and most runs never need the regular expressions. */
  private static boolean mayHoldTests(String text) {
    for (String hint :
        List.of("test", "Test", "TEST", "it(", "it.", "it \"", "it '", "[Fact", "[Theory")) {
      if (text.contains(hint)) {
        return true;
      }
    }
    return false;
  }

  private static int count(Pattern marker, String text) {
    return (int)
        text.lines()
            .map(String::strip)
            .filter(
                line ->
                    marker.matcher(line).region(0, Math.min(line.length(), MAX_LINE)).lookingAt())
            .count();
  }

  static String listPaths(List<String> paths) {
    return String.join(", ", paths.subList(0, Math.min(paths.size(), MAX_NAMED)))
        + (paths.size() > MAX_NAMED ? ", ..." : "");
  }

  /**
   * These patterns match at the start of a line, so a test that is commented out counts as deleted.
   */
  private static final class Markers {
    private static final String AFTER_OTHERS = "(@[\\w.]+\\s+)*";

    static final Pattern TEST =
        Pattern.compile(
            String.join(
                "|",
                AFTER_OTHERS + "@([\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory)\\b",
                "(async\\s+)?def test", // Python, Ruby
                "[xf]?(it|test)(\\.\\w+)*\\s*\\(?\\s*[\"'`\\[]", // JavaScript, RSpec
                "func (Test|test)\\w*\\(", // Go, Swift
                "#\\[(\\w+::)?test\\b", // Rust
                "\\[(Fact|Theory|Test|TestCase|TestMethod)\\b", // .NET
                "(TEST|TEST_F|TEST_P|TEST_CASE)\\(", // C++
                "public function test")); // PHP

    static final Pattern DISABLED =
        Pattern.compile(
            String.join(
                "|",
                AFTER_OTHERS + "@([\\w.]+\\.)?(Disabled\\w*|Ignore)\\b",
                "@Test\\(.*enabled\\s*=\\s*false",
                "(@|pytestmark\\s*=\\s*)?(pytest\\.(mark\\.)?(skip|xfail)|unittest\\.(skip|expectedFailure))",
                "@skip|self\\.skipTest\\(",
                "(it|test|describe|suite)\\.(skip|only|todo|fixme)\\b|x(it|test|describe)[\\s(]",
                "t\\.Skip(f|Now)?\\(",
                "#\\[ignore\\b",
                "\\[(Ignore\\b|(Fact|Theory)\\(.*Skip\\s*=)",
                "TEST\\w*\\(.*DISABLED_|GTEST_SKIP\\(",
                "\\$this->markTestSkipped\\("));
  }
}
