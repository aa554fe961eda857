package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.testreport.LineShapes.Shape;
import dev.lungo.platform.testreport.OutputLine.Group;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The lines of a digest that fit in a number of characters, and their text. Failures alone may take
 * a quarter more.
 */
final class LineSelection {
  /** The room that is reckoned with each line for its line end and for marking a gap. */
  private static final int MARK_CHARS = 8;

  private final List<OutputLine> lines;
  private final UnaryOperator<String> mask;
  private final int maxLineChars;
  private final int maxNoteChars;
  private final Set<OutputLine> chosen = new HashSet<>();
  private int free;

  LineSelection(List<OutputLine> lines, int room, UnaryOperator<String> mask) {
    this.lines = lines;
    this.mask = mask;
    // The long lines share half of the room, so that a single one loses little.
    int usual = Math.max(200, room / 16);
    int longLines = 0;
    for (OutputLine line : lines) {
      longLines += line.text.length() > usual ? 1 : 0;
    }
    maxLineChars = Math.max(usual, room / 2 / Math.max(1, longLines));
    maxNoteChars = room / 2;
    free = room;
    // Each group is first sure of a share, so that a flood of one cannot push out the others.
    choose(Group.ENDS, room / 8);
    choose(Group.WARNING, room / 8);
    choose(Group.REST, room / 8);
    int extra = room / 4;
    free += extra;
    choose(Group.FAILURE, free);
    free -= extra;
    choose(Group.ENDS, free);
    choose(Group.WARNING, free);
    choose(Group.MESSAGE, free);
    choose(Group.CONTEXT, room / 10);
    choose(Group.REST, free);
    fillSmallGaps();
  }

  /** Whether it has all of an output's lines, and none of them is cut. */
  boolean isAllOf(long count) {
    return chosen.size() == count && lines.stream().noneMatch(this::isTooLong);
  }

  /** How many lines of failures and warnings did not fit. */
  int problemsLeftOut() {
    int count = 0;
    for (OutputLine line : lines) {
      boolean isProblem = line.group == Group.FAILURE || line.group == Group.WARNING;
      count += isProblem && !chosen.contains(line) ? 1 : 0;
    }
    return count;
  }

  /**
   * The chosen lines in their order. Every remark has a line of its own, so that a secret stands as
   * it was printed when it is masked.
   *
   * @param after the number of the line that comes before the text
   */
  String render(long after) {
    learnSecrets();
    Map<Shape, Integer> covered = new HashMap<>();
    Map<Shape, OutputLine> lastShown = new HashMap<>();
    for (OutputLine line : lines) {
      if (chosen.contains(line) || line.listed) {
        covered.put(line.shape, covered.getOrDefault(line.shape, 0) + 1);
      }
      boolean isTypical = !line.rare || line.index == 1;
      if (chosen.contains(line)
          && isTypical
          && (!line.detail || line.shape.count > RepeatedLines.COMMON * 10)) {
        lastShown.put(line.shape, line);
      }
    }
    StringBuilder text = new StringBuilder();
    long number = after;
    long position = 0;
    for (OutputLine line : lines) {
      if (chosen.contains(line)) {
        if (line.position > position + 1 && line.number > number + 1) {
          String end = line.number > number + 2 ? "-" + (line.number - 1) : "";
          text.append("[… ").append(number + 1).append(end).append("]\n");
        }
        text.append(isTooLong(line) ? shorten(line.text) : line.text).append('\n');
        long more = line.shape.count - covered.getOrDefault(line.shape, 0);
        if (!line.note.isEmpty()) {
          text.append(Truncation.withoutMiddle(line.note, maxNoteChars / 2, "…")).append('\n');
        } else if (more > 1 && line.equals(lastShown.get(line.shape)) && isCounted(line)) {
          text.append('[').append(more).append(" more like this]\n");
        }
        number = line.number;
        position = line.position;
      }
    }
    return text.toString();
  }

  /**
   * Within a group, lines of a new shape come first and exact duplicates last. Context is taken in
   * its order, so that the first failures have all of theirs.
   */
  private void choose(Group group, int share) {
    int left = Math.min(share, free);
    for (int round = 0; round < 3; round++) {
      for (OutputLine line : lines) {
        int turn = line.rare || group == Group.CONTEXT ? 0 : line.duplicate ? 2 : 1;
        if (line.group != group || turn != round || chosen.contains(line)) {
          continue;
        }
        int cost =
            Math.min(line.text.length(), maxLineChars)
                + Math.min(line.note.length(), maxNoteChars)
                + MARK_CHARS;
        if (cost <= left) {
          chosen.add(line);
          left -= cost;
          free -= cost;
        } else if (group == Group.CONTEXT) {
          return;
        }
      }
    }
  }

  /** A lone line such as a closing brace is shorter than the mark of its gap would be. */
  private void fillSmallGaps() {
    for (int at = 1; at < lines.size() - 1; at++) {
      OutputLine before = lines.get(at - 1);
      OutputLine after = lines.get(at + 1);
      if (after.position - before.position == 2
          && lines.get(at).text.length() <= 2 * MARK_CHARS
          && chosen.contains(before)
          && chosen.contains(after)) {
        chosen.add(lines.get(at));
      }
    }
  }

  /**
   * A secret may be known only by a line that is left out, such as the header of a private key. The
   * masker remembers what it finds here, and hides it in the result.
   */
  private void learnSecrets() {
    List<String> texts = new ArrayList<>();
    lines.forEach(line -> texts.add(line.text));
    String unused = chosen.size() == lines.size() ? "" : mask.apply(String.join("\n", texts));
  }

  private boolean isTooLong(OutputLine line) {
    return line.text.length() > maxLineChars;
  }

  /** A long line is masked before it is cut, since half a secret may not be recognised. */
  private String shorten(String line) {
    boolean hasItsEnd = line.getBytes(UTF_8).length < LineSplitter.MAX_LINE_BYTES * 9 / 10;
    return hasItsEnd
        ? Truncation.withoutMiddle(mask.apply(line), maxLineChars / 2, "…")
        : Truncation.head(mask.apply(line), maxLineChars) + "…";
  }

  private static boolean isCounted(OutputLine line) {
    return line.isProblem() || line.kind == LineKind.OTHER || line.kind == LineKind.INFO;
  }
}
