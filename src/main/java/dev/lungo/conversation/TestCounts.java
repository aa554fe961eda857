package dev.lungo.conversation;

/**
 * What a test runner reported.
 *
 * @param failed the tests that failed or ended in an error
 * @param partial whether more tests may have passed than were counted, as with {@code go test}
 *     without {@code -v}
 */
public record TestCounts(int passed, int failed, int skipped, boolean partial) {
  public static final TestCounts ZERO = new TestCounts(0, 0, 0);

  /** Tests passed, and the runner did not say how many. */
  public static final TestCounts UNCOUNTED = new TestCounts(0, 0, 0, true);

  /** The problem if only a part of the report was seen, and no test ran in that part. */
  public static final String NONE_SEEN = "no test seen to run";

  public TestCounts(int passed, int failed, int skipped) {
    this(passed, failed, skipped, false);
  }

  /** For a runner that gives a total, which includes the failed and the skipped tests. */
  public static TestCounts ofTotal(int total, int failed, int skipped) {
    return new TestCounts(Math.max(0, total - failed - skipped), failed, skipped);
  }

  /** The tests that passed or failed. A skipped test did not run. */
  public int run() {
    return passed + failed;
  }

  public TestCounts plus(TestCounts other) {
    return new TestCounts(
        passed + other.passed,
        failed + other.failed,
        skipped + other.skipped,
        partial || other.partial);
  }

  /** Why this is not a pass, such as "2 tests failed" or "no test ran". Empty if it is one. */
  public String problem() {
    if (failed > 0) {
      return failed + (failed == 1 ? " test failed" : " tests failed");
    }
    if (passed > 0 || equals(UNCOUNTED)) {
      return "";
    }
    return partial ? NONE_SEEN : "no test ran";
  }
}
