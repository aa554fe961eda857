package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.testreport.LineShapes.Shape;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each line its {@link LineKind}, and collects those that may be worth showing. Noise and the
 * later lines of a common shape are only counted, which is quick and bounds the memory.
 */
final class LineCollector implements LineSplitter.Listener {
  static final int MAX_PER_SHAPE = 1000;

  /** Past this many characters only failures and warnings are collected, up to twice as many. */
  private static final int MAX_CHARS = 3_000_000;

  /** The memory of a collected line besides its text. */
  private static final int LINE_OVERHEAD = 100;

  private static final int LAST_LINES = 6;

  /** A frame after which Python prints the line of source. */
  private static final Pattern PYTHON_FRAME = Pattern.compile("\\s*File \".*|.*: in \\S+");

  private static final Pattern PYTEST_TITLE = Pattern.compile("_+ .* _+");

  private static final Pattern PADDING =
      Pattern.compile("(?<=^[_=]{3})[_=]++(?= )|(?<= [_=]{3})[_=]++$|(?<=\\S) ++\\[ *\\d+%]$");

  private static final byte[] MAVEN_STEP = "[INFO] --- ".getBytes(UTF_8);

  /** A goal that was named on the command line, or a plugin that runs the user's own program. */
  private static final Pattern ASKED_STEP =
      Pattern.compile("\\(default-cli\\)|exec|antrun|frontend");

  final List<OutputLine> lines = new ArrayList<>();

  /** How many lines there were that are no filler. */
  long count;

  /** How many of them were noise. */
  long noise;

  final LineShares shares = new LineShares();

  private final LineSplitter.Listener other;
  private final LineShapes shapes = new LineShapes();
  private long chars;
  private boolean atEnd;
  private boolean inPytestFailure;
  private @Nullable LineKind quotedUnder;

  /** Where the lines of Maven's current step begin, or -1 if they are all to be kept. */
  private int stepStart = -1;

  LineCollector(LineSplitter.Listener other) {
    this.other = other;
  }

  @Override
  public void line(byte[] line, int from, int to, long number) {
    other.line(line, from, to, number);
    Shape shape = shapes.add(line, from, to, 1);
    LineKind kind = shape.kind;
    boolean wanted = atEnd || count == 0 || (kind != LineKind.NOISE && !isFull(shape));
    if (kind == null && !atEnd && chars >= MAX_CHARS) {
      wanted &= LineKind.mayBeProblem(line, from, to);
    }
    String text = wanted ? PlainText.strip(new String(line, from, to - from, UTF_8)) : "";
    if (kind == null) {
      kind = wanted ? LineKind.of(text) : LineKind.OTHER;
      shape.kind = kind;
      shape.isRow = wanted && kind == LineKind.OTHER && LineShares.isRow(text);
    }
    if (kind == LineKind.FILLER) {
      return;
    }
    count++;
    shares.add(kind, shape, to - from, false);
    if (kind == LineKind.NOISE) {
      noise++;
      dropHeadings(line, from, to);
      endMavenStep(line, from, to);
    }
    if (wanted && (kind != LineKind.NOISE || atEnd || count == 1)) {
      OutputLine collected = new OutputLine(number, count, unpadded(text), shape, kind);
      if (atEnd || chars < MAX_CHARS || collected.isProblem()) {
        readInContext(collected);
        lines.add(collected);
        chars += text.length() + LINE_OVERHEAD;
      }
    }
  }

  @Override
  public void repeat(byte[] line, int from, int to, long number, int times) {
    Shape shape = shapes.add(line, from, to, times);
    LineKind kind = shape.kind == null ? LineKind.OTHER : shape.kind;
    if (kind != LineKind.FILLER) {
      count += times;
      noise += kind == LineKind.NOISE ? times : 0;
      shares.add(kind, shape, (long) times * (to - from), true);
    }
  }

  /** From now on every line is collected, since the end of the output is near. */
  void nearEnd() {
    atEnd = true;
  }

  /** The first line, the last, and the last few that are more than noise. */
  List<OutputLine> ends() {
    List<OutputLine> ends = new ArrayList<>();
    for (int at = lines.size() - 1; at >= 0; at--) {
      OutputLine line = lines.get(at);
      boolean tells = line.kind != LineKind.NOISE && line.kind != LineKind.LIBRARY_FRAME;
      boolean isLate = count - line.position < 3 * LAST_LINES && ends.size() < LAST_LINES;
      if (line.position == 1 || line.position == count || (tells && isLate)) {
        ends.add(line);
      }
    }
    return ends;
  }

  /**
   * Jest and Mocha print the names of suites above a ticked test, each indented by two more blanks.
   * These are noise as well.
   */
  private void dropHeadings(byte[] test, int from, int to) {
    int indent = 0;
    while (from + indent < to - 1 && test[from + indent] == ' ') {
      indent++;
    }
    boolean isTicked = test[from + indent] < 0;
    for (int up = 1; isTicked && up <= lines.size() && indent > 2 * up; up++) {
      OutputLine above = lines.get(lines.size() - up);
      if (above.position != count - up
          || above.indent() != indent - 2 * up
          || above.kind != LineKind.OTHER) {
        return;
      }
      above.kind = LineKind.NOISE;
      noise++;
    }
  }

  /**
   * When Maven begins a step, the one before it has succeeded. What that one said at level INFO is
   * then noise, whichever plugin it was.
   */
  private void endMavenStep(byte[] line, int from, int to) {
    int end = Math.min(to, from + MAVEN_STEP.length);
    if (!Arrays.equals(line, from, end, MAVEN_STEP, 0, MAVEN_STEP.length)) {
      return;
    }
    for (OutputLine said : lines.subList(stepStart < 0 ? lines.size() : stepStart, lines.size())) {
      if (said.kind == LineKind.INFO && said.text.startsWith("[INFO] ")) {
        said.kind = LineKind.NOISE;
        noise++;
      }
    }
    boolean asked = ASKED_STEP.matcher(new String(line, from, to - from, UTF_8)).find();
    stepStart = asked ? -1 : lines.size();
  }

  /** Runners pad a title or a percentage to the width of a terminal. */
  private static String unpadded(String text) {
    boolean padded = text.startsWith("____") || text.startsWith("====") || text.endsWith("%]");
    return padded ? PADDING.matcher(text).replaceAll("") : text;
  }

  private boolean isFull(Shape shape) {
    return chars >= 2 * MAX_CHARS || (shape.count > MAX_PER_SHAPE && !shape.isRare(shape.numbers));
  }

  /** Corrects the kinds that only a line's neighbours show. Most are source code with no margin. */
  private void readInContext(OutputLine line) {
    String text = line.text;
    OutputLine before = lines.isEmpty() ? line : lines.get(lines.size() - 1);
    boolean isFrame = line.kind == LineKind.FRAME || line.kind == LineKind.LIBRARY_FRAME;
    if (quotedUnder != null && !isFrame && isQuoted(text, before)) {
      line.kind = quotedUnder;
      return;
    }
    boolean inLibrary = line.kind == LineKind.LIBRARY_FRAME;
    boolean quotes = isFrame && PYTHON_FRAME.matcher(text).matches();
    quotedUnder = !quotes ? null : inLibrary ? LineKind.LIBRARY_FRAME : LineKind.SOURCE;
    if (text.startsWith("_") && PYTEST_TITLE.matcher(text).matches()) {
      inPytestFailure = true;
    } else if (text.startsWith("---") || text.startsWith("===")) {
      inPytestFailure = false;
    } else if (inPytestFailure && text.startsWith("    ")) {
      line.kind = LineKind.SOURCE;
    } else if (inPytestFailure && inLibrary && !quotes) {
      markLibraryFunction();
    } else if (line.kind == LineKind.SOURCE && before.kind == LineKind.LIBRARY_FRAME) {
      line.kind = LineKind.LIBRARY_FRAME; // gcc quotes the header that its note points to.
    } else if (text.strip().equals("^") && !before.isProblem()) {
      before.kind = LineKind.SOURCE; // javac
    } else if (before.kind == LineKind.OTHER && text.stripLeading().startsWith("--> ")) {
      before.kind = LineKind.FAILURE; // Ruff's message has no severity.
    } else if (inLibrary && before.kind == LineKind.OTHER && namesFunctionAbove(text)) {
      before.kind = LineKind.LIBRARY_FRAME;
    }
  }

  /** Whether a line is a part of the source that Python prints under a frame. */
  private static boolean isQuoted(String text, OutputLine before) {
    return text.startsWith("    ") && !before.isProblem();
  }

  /** Go and Rust print a frame's function on one line and its file on the next. */
  private static boolean namesFunctionAbove(String frame) {
    return frame.startsWith("\t/") || frame.contains(".rs:");
  }

  /** pytest prints a function's arguments and source, and only then the file that it is in. */
  private void markLibraryFunction() {
    for (int at = lines.size() - 1; at >= 0; at--) {
      OutputLine line = lines.get(at);
      if (line.kind == LineKind.FRAME
          || line.kind == LineKind.LIBRARY_FRAME
          || PYTEST_TITLE.matcher(line.text).matches()) {
        return;
      } else if (!line.text.startsWith("E ")) {
        line.kind = LineKind.LIBRARY_FRAME;
      }
    }
  }
}
