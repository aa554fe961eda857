package dev.lungo.history.receipt;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Notices tests that were deleted or switched off, by the marks that common frameworks use. Tests
 * are counted over all the changed files, so one that was moved or renamed raises no alarm.
 */
final class RemovedTests {
  private static final int MOST_NAMED = 5;
  private static final int LONGEST_LINE = 300;
  private static final Set<String> PROSE =
      Set.of("md", "txt", "rst", "adoc", "log", "patch", "diff");

  private final List<String> thinned = new ArrayList<>();
  private final List<String> disabling = new ArrayList<>();
  private int lost;
  private int disabled;

  void add(String path, String before, String after) {
    if (PROSE.contains(path.substring(path.lastIndexOf('.') + 1))
        || !(mayHoldTests(before) || mayHoldTests(after))) {
      return;
    }
    int fewer = count(Marks.TEST, before) - count(Marks.TEST, after);
    int more = count(Marks.DISABLED, after) - count(Marks.DISABLED, before);
    lost += fewer;
    disabled += more;
    if (fewer > 0) {
      thinned.add(path);
    }
    if (more > 0) {
      disabling.add(path);
    }
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (lost > 0) {
      warnings.add(tests(lost) + " deleted: " + name(thinned));
    }
    if (disabled > 0) {
      warnings.add(tests(disabled) + " newly disabled: " + name(disabling));
    }
    return warnings;
  }

  /** Spares most files, and most runs, the regular expressions. */
  private static boolean mayHoldTests(String text) {
    for (String hint :
        List.of("test", "Test", "TEST", "it(", "it.", "it \"", "it '", "[Fact", "[Theory")) {
      if (text.contains(hint)) {
        return true;
      }
    }
    return false;
  }

  private static int count(Pattern mark, String text) {
    return (int)
        text.lines()
            .map(String::strip)
            .filter(
                line ->
                    mark.matcher(line).region(0, Math.min(line.length(), LONGEST_LINE)).lookingAt())
            .count();
  }

  private static String tests(int count) {
    return count + (count == 1 ? " test" : " tests");
  }

  static String name(List<String> paths) {
    return String.join(", ", paths.subList(0, Math.min(paths.size(), MOST_NAMED)))
        + (paths.size() > MOST_NAMED ? ", ..." : "");
  }

  /** They match at the start of a line, so a test that is commented out counts as deleted. */
  private static final class Marks {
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
