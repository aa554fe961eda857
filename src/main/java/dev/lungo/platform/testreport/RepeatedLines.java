package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.LineShapes.Shape;
import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drops all but the first few lines of a shape that is routine. Rare lines stay. */
final class RepeatedLines {
  /** A shape with more lines than this is common. */
  static final int COMMON = 20;

  private static final int EXAMPLES = 2;
  private static final int MAX_WARNINGS = 200;

  private RepeatedLines() {}

  /** {@code total} is the number of lines in the whole output. */
  static void fold(List<OutputLine> lines, long total) {
    Map<Shape, Integer> details = new HashMap<>();
    for (OutputLine line : lines) {
      details.put(line.shape, details.getOrDefault(line.shape, 0) + (line.detail ? 1 : 0));
    }
    Map<Shape, Integer> seen = new HashMap<>();
    for (OutputLine line : lines) {
      int index = seen.getOrDefault(line.shape, 0);
      seen.put(line.shape, index + 1);
      line.rare = line.index == 1 || hasRareNumber(line);
      if (!line.rare && index >= allowed(line, details.getOrDefault(line.shape, 0), total)) {
        line.group = Group.NONE;
      }
    }
  }

  /** A value that is too frequent to be rare is still shown once, unless it is the usual one. */
  private static boolean hasRareNumber(OutputLine line) {
    Shape shape = line.shape;
    return shape.count > COMMON
        && (shape.isRare(line.numbers)
            || (line.hasNewValue && shape.frequency(line.numbers) < shape.count / 2));
  }

  /**
   * How many lines of this one's shape are shown. The values of failures repeat their shape too,
   * but unlike routine lines they always come close after a failure.
   */
  private static long allowed(OutputLine line, int details, long total) {
    long count = line.shape.count;
    long elsewhere = Math.min(count, LineCollector.MAX_PER_SHAPE) - details;
    boolean isRoutine = elsewhere > COMMON && count > total / 10;
    boolean isRepeat = line.duplicate && !line.detail;
    return switch (line.kind) {
      case INFO -> count > COMMON || isRepeat ? 1 : count;
      case FAILURE -> isFlood(line, LineCollector.MAX_PER_SHAPE) ? COMMON : count;
      case WARNING -> isFlood(line, MAX_WARNINGS) ? COMMON : count;
      case OTHER, VALUE -> {
        if (isRepeat || (isRoutine && count > total / 4)) {
          yield EXAMPLES;
        }
        yield isRoutine ? COMMON : count;
      }
      default -> count;
    };
  }

  /** Messages with a place are no flood, since each must be mended. */
  private static boolean isFlood(OutputLine line, int max) {
    return line.shape.count > max && !RepeatedDiagnostics.hasPlace(line);
  }
}
