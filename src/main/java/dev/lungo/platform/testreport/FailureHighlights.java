package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Picks the few lines of a failed command that fit on the screen. */
final class FailureHighlights {
  /** One failure gets no more lines than this, so that the next is seen too. */
  private static final int MAX_PER_FAILURE = 5;

  /** A line that only introduces what follows it. */
  private static final String INTRODUCTION = "Traceback .*|.*: \\|-";

  private FailureHighlights() {}

  /**
   * The first failures that say where or why, and the last count of tests or errors. If there is no
   * count, the last line that says something stands for it.
   */
  static List<String> of(List<OutputLine> lines, int count) {
    List<OutputLine> explained = new ArrayList<>();
    List<OutputLine> bare = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    OutputLine summary = null;
    for (int at = 0; at < lines.size(); at++) {
      OutputLine line = lines.get(at);
      if (line.kind == LineKind.SUMMARY && line.text.matches("(?!BUILD|FAIL\t|# [^f]).*[1-9].*")) {
        summary = line;
      } else if (line.kind == LineKind.FAILURE && line.group == Group.FAILURE) {
        List<OutputLine> failure =
            essentials(lines.subList(at, FailureBlocks.endOfBlock(lines, at)));
        // Gradle prints the compiler's errors a second time, indented.
        if (!seen.add(failure.stream().map(one -> one.text.strip()).toList())) {
          continue;
        }
        boolean tells = failure.stream().anyMatch(FailureHighlights::saysWhereOrWhy);
        // A test's name often stands on the line before its error.
        if (tells && !bare.isEmpty() && bare.get(bare.size() - 1).equals(lines.get(at - 1))) {
          explained.add(lines.get(at - 1));
        }
        (tells ? explained : bare).addAll(failure);
      }
    }
    List<OutputLine> best = explained.isEmpty() ? bare : explained;
    for (int at = lines.size() - 1;
        summary == null && at >= 0 && !best.contains(lines.get(at));
        at--) {
      OutputLine line = lines.get(at);
      if (line.kind == LineKind.OTHER
          && !line.text.matches("\\[.*]")) { // Not one of lungo's notes.
        summary = line;
      }
    }
    List<String> texts = new ArrayList<>();
    best.stream().limit(summary == null ? count : count - 1).forEach(line -> texts.add(line.text));
    if (summary != null && !texts.isEmpty()) {
      texts.add(summary.text);
    }
    return texts;
  }

  /** The title, the first values or else the start of the message, and the first place. */
  private static List<OutputLine> essentials(List<OutputLine> block) {
    List<OutputLine> kept = new ArrayList<>(block);
    kept.removeIf(line -> line.group != Group.FAILURE || line.text.matches(INTRODUCTION));
    if (kept.stream().anyMatch(line -> line.kind == LineKind.VALUE)) {
      kept.removeIf(line -> line.kind == LineKind.OTHER);
    }
    List<OutputLine> frames = kept.stream().filter(line -> line.kind == LineKind.FRAME).toList();
    List<OutputLine> words = kept.stream().filter(line -> line.kind != LineKind.FRAME).toList();
    kept.removeAll(frames.stream().skip(1).toList());
    kept.removeAll(words.stream().skip(MAX_PER_FAILURE - 1).toList());
    return kept;
  }

  private static boolean saysWhereOrWhy(OutputLine line) {
    return line.kind == LineKind.VALUE
        || line.kind == LineKind.FRAME
        || RepeatedDiagnostics.hasPlace(line)
        || line.text.contains("Error: ");
  }
}
