package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.LineShapes.Shape;
import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.regex.Pattern;

/** Guesses what sort of text an output is, from how many of its bytes each sort of line has. */
public final class LineShares {
  /** Fields between commas, semicolons, tabs or bars, or a line of JSON. */
  private static final Pattern ROW =
      Pattern.compile("[^,;\t|]*+(?:(?:[,;](?! )|[\t|])[^,;\t|]*+){2}|\\s*+\\[?\\{?\"[^\"]*+\" ?:");

  /** A run's summary is among its last lines. An earlier one may be quoted in some other text. */
  private static final int SUMMARY_REACH = 100;

  private long noise;
  private long frames;
  private long info;
  private boolean hasFailure;
  private long all;
  private long rows;
  private long data;
  private long repeated;
  private long identical;
  private long repeatedErrors;
  private boolean hasCounts;
  private boolean hasRepeats;

  /** Whether it is the output of a build or a test run. */
  public boolean isRun() {
    // Frames with no failure are a thread dump or a profile.
    return hasCounts || noise + (hasFailure ? frames : 0) + repeatedErrors > all / 2;
  }

  /** Whether a digest would leave out nothing but noise, since nothing failed or repeats. */
  public boolean isUneventful() {
    return !hasFailure && !hasRepeats;
  }

  /** Whether much of it is lines with a log level. */
  public boolean isLog() {
    return info > all / 4;
  }

  public boolean isTable() {
    return rows > all * 3 / 4;
  }

  /** Whether much of it is rows or figures, which a program may have printed to be read. */
  public boolean hasData() {
    return data > all / 4;
  }

  /** Whether most of it is lines that differ only in their numbers. */
  public boolean isRepetitive() {
    return repeated > all * 3 / 4;
  }

  /** Whether it is little but the same line, over and over. */
  public boolean isMonotonous() {
    return identical > all * 2 / 3;
  }

  static boolean isRow(String line) {
    return ROW.matcher(line).lookingAt();
  }

  void add(LineKind kind, Shape shape, long bytes, boolean isRepeat) {
    all += bytes;
    switch (kind) {
      case NOISE -> noise += bytes;
      case FRAME, LIBRARY_FRAME -> frames += bytes;
      case INFO -> info += bytes;
      default -> hasFailure |= kind == LineKind.FAILURE;
    }
    rows += shape.isRow ? bytes : 0;
    data += kind == LineKind.OTHER && shape.isData() ? bytes : 0;
    repeated += shape.count > RepeatedLines.COMMON ? bytes : 0;
    identical += isRepeat ? bytes : 0;
  }

  /** Adds what is known of a line only once it has been grouped. */
  void addGrouped(OutputLine line, long total) {
    hasRepeats |= line.group == Group.NONE && line.kind != LineKind.NOISE;
    if (line.kind == LineKind.SUMMARY && total - line.position < SUMMARY_REACH) {
      hasCounts |= line.text.matches(".*\\d.*");
    } else if (line.listed && (line.detail || LineKind.namesProblem(line.text))) {
      repeatedErrors += line.text.length();
    }
  }
}
