package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Rules out nearly every line that is none of the {@link PrintedSummaries}. All output passes here,
 * and this is much quicker than trying each format.
 */
final class SummaryFilter {
  /**
   * How a summary begins, after a count or Maven's log level if it has one. A new format may need
   * an entry here.
   */
  private static final String[] OPENINGS =
      ("Test,test,No test,no tests,NO TESTS,> Task,=,Ran ,OK,FAIL,ok,?,# ,ℹ ,--- ,{\"Time\",% tests,- ,"
              + "pass,fail,skipped,pending,deselected,xfailed,xpassed,error,example,process,Took ,Passed!,Failed!,Skipped!")
          .split(",");

  /** The openings, by their first byte. */
  private static final byte[][][] OPENING_BYTES = new byte[256][0][];

  static {
    for (String opening : OPENINGS) {
      byte[] bytes = opening.getBytes(UTF_8);
      byte[][] others = OPENING_BYTES[bytes[0] & 0xff];
      byte[][] all = Arrays.copyOf(others, others.length + 1);
      all[others.length] = bytes;
      OPENING_BYTES[bytes[0] & 0xff] = all;
    }
  }

  /** No summary has more bytes than this. */
  private static final int LONGEST_LINE = 1024;

  private SummaryFilter() {}

  /** Whether a line may be a summary, with or without a prefix, or ends as progress does. */
  static boolean mayMatter(byte[] bytes, int from, int to) {
    return to - from < LONGEST_LINE
        && (bytes[to - 1] == ']'
            || bytes[to - 1] == ' '
            || mayBeSummary(bytes, from, to)
            || mayHavePrefix(bytes, from, to));
  }

  /** Whether a line may begin with the name of a package or a service. */
  private static boolean mayHavePrefix(byte[] bytes, int from, int to) {
    int blank = LineSplitter.nextBlank(bytes, afterCount(bytes, from, to), to);
    return blank < to - 1
        && ("t| ".indexOf(bytes[blank + 1]) >= 0 || (blank > from && bytes[blank - 1] == ':'));
  }

  static boolean mayBeSummary(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return bytes.length > 0 && mayBeSummary(bytes, 0, bytes.length);
  }

  private static boolean mayBeSummary(byte[] bytes, int from, int to) {
    int at = afterCount(bytes, from, to);
    if (bytes[at] == '[') {
      at = afterCount(bytes, Math.min(to - 1, LineSplitter.nextBlank(bytes, at, to)), to);
    }
    for (byte[] opening : OPENING_BYTES[bytes[at] & 0xff]) {
      if (Arrays.equals(bytes, at, Math.min(to, at + opening.length), opening, 0, opening.length)) {
        return true;
      }
    }
    return false;
  }

  /** The index after any blanks and digits, or else that of the last byte. */
  private static int afterCount(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to - 1
        && (bytes[at] == ' ' || bytes[at] == '\t' || (bytes[at] >= '0' && bytes[at] <= '9'))) {
      at++;
    }
    return at;
  }
}
