package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.LineShapes.Shape;
import java.util.regex.Pattern;

/** Guesses what sort of text an output is, from how many of its bytes each sort of line has. */
public final class LineShares {
  /** Fields between commas, semicolons, tabs or bars, or a line of JSON. */
  private static final Pattern ROW =
      Pattern.compile("[^,;\t|]*+(?:(?:[,;](?! )|[\t|])[^,;\t|]*+){2}|\\s*+\\{?\"[^\"]*+\" ?:");

  private long noise;
  private long frames;
  private long info;
  private boolean hasFailure;
  private long all;
  private long rows;
  private long repeated;
  private long identical;
  private long repeatedErrors;
  private boolean hasCounts;

  /** Whether it is the output of a build or a test run. */
  public boolean isRun() {
    // Frames with no failure are a thread dump or a profile.
    return hasCounts || noise + (hasFailure ? frames : 0) + repeatedErrors > all / 2;
  }

  /** Whether much of it is lines with a log level. */
  public boolean isLog() {
    return info > all / 4;
  }

  public boolean isTable() {
    return rows > all * 3 / 4;
  }

  /** Whether most of it is lines that differ only in their numbers. */
  public boolean isRepetitive() {
    return repeated > all * 3 / 4;
  }

  /** Whether it is little but the same few lines, over and over. */
  public boolean isMonotonous() {
    return identical > all * 9 / 10;
  }

  static boolean isRow(String line) {
    return ROW.matcher(line).lookingAt();
  }

  void add(LineKind kind, Shape shape, int bytes) {
    all += bytes;
    switch (kind) {
      case NOISE -> noise += bytes;
      case FRAME, LIBRARY_FRAME -> frames += bytes;
      case INFO -> info += bytes;
      default -> hasFailure |= kind == LineKind.FAILURE;
    }
    rows += shape.isRow ? bytes : 0;
    if (shape.count > RepeatedLines.COMMON) {
      repeated += bytes;
      identical += shape.hasNumbers() ? 0 : bytes;
    }
  }

  /** Adds what is known of a line only once it has been grouped. */
  void addGrouped(OutputLine line) {
    if (line.kind == LineKind.SUMMARY) {
      hasCounts |= line.text.matches(".*\\d.*");
    } else if (line.listed && (line.detail || LineKind.mayBeProblem(line.text))) {
      repeatedErrors += line.text.length();
    }
  }
}
