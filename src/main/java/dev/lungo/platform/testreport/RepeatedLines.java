package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.LineShapes.Shape;
import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Drops all but the first few lines of a shape that is routine. Rare lines stay. */
final class RepeatedLines {
  /** A shape with more lines than this is common. */
  static final int COMMON = 20;

  private static final int EXAMPLES = 2;

  private RepeatedLines() {}

  /** {@code total} is the number of lines in the whole output. */
  static void fold(List<OutputLine> lines, long total) {
    Map<Shape, Integer> details = new IdentityHashMap<>();
    for (OutputLine line : lines) {
      details.put(line.shape, details.getOrDefault(line.shape, 0) + (line.detail ? 1 : 0));
    }
    Map<Shape, Integer> seen = new IdentityHashMap<>();
    for (OutputLine line : lines) {
      int index = seen.getOrDefault(line.shape, 0);
      seen.put(line.shape, index + 1);
      if (!line.rare && index >= allowed(line, details.getOrDefault(line.shape, 0), total)) {
        line.group = Group.NONE;
      }
    }
  }

  /**
   * How many lines of this one's shape are shown. The values of failures repeat their shape too,
   * but unlike routine lines they always come close after a failure.
   */
  private static int allowed(OutputLine line, int details, long total) {
    int count = line.shape.count;
    int elsewhere = Math.min(count, LineCollector.MAX_PER_SHAPE) - details;
    boolean isRoutine = elsewhere > COMMON && count > total / 10;
    return switch (line.kind) {
      case INFO -> count > 2 * EXAMPLES ? 1 : count;
      case FAILURE ->
          count > LineCollector.MAX_PER_SHAPE && !RepeatedDiagnostics.hasPlace(line)
              ? COMMON
              : count;
      case WARNING -> count > COMMON && !RepeatedDiagnostics.hasPlace(line) ? EXAMPLES : count;
      case OTHER, VALUE -> isRoutine || (line.duplicate && !line.detail) ? EXAMPLES : count;
      default -> count;
    };
  }
}
