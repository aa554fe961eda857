package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Puts each line in its {@link Group}. A block is a failure or a warning with the lines that follow
 * it. Its values, its place and the start of its message are as important as its title.
 */
final class FailureBlocks {
  /** A block ends after this many lines that are no frames or source. */
  private static final int MAX_DETAILS = 40;

  private static final int MESSAGE_LINES = 2;
  private static final int MAX_FRAMES = 4;

  /** One failure may be printed as several blocks: its name, a traceback, an error, a cause. */
  private static final int BLOCKS_PER_FAILURE = 5;

  private final Set<String> texts = new HashSet<>();

  /** The titles of the latest block that said something new, and of the blocks since. */
  private final Set<String> titlesOfFailure = new HashSet<>();

  private FailureBlocks() {}

  static void group(List<OutputLine> lines) {
    FailureBlocks blocks = new FailureBlocks();
    for (int at = 0; at < lines.size(); ) {
      OutputLine line = lines.get(at);
      int end = line.isProblem() ? endOfBlock(lines, at) : at + 1;
      lines.subList(at, end).forEach(one -> one.duplicate = !blocks.texts.add(one.text));
      if (line.isProblem()) {
        groupBlock(line, lines.subList(at + 1, end));
        blocks.dropIfRepeated(lines.subList(at, end));
      } else {
        line.group =
            switch (line.kind) {
              case NOISE, LIBRARY_FRAME -> Group.NONE;
              case SUMMARY -> Group.FAILURE;
              default -> Group.REST;
            };
      }
      at = end;
    }
  }

  /** The index after the block whose title is at {@code title}. */
  static int endOfBlock(List<OutputLine> lines, int title) {
    int details = 0;
    int at = title + 1;
    for (; at < lines.size() && details < MAX_DETAILS; at++) {
      OutputLine line = lines.get(at);
      // A line or two of noise may stand within a block, such as a test's duration.
      long skipped = line.position - lines.get(at - 1).position - 1;
      boolean isFrame = line.kind == LineKind.FRAME || line.kind == LineKind.LIBRARY_FRAME;
      if (line.isProblem() || line.kind == LineKind.SUMMARY || (skipped > 2 && !isFrame)) {
        break;
      }
      details += isFrame || line.kind == LineKind.SOURCE ? 0 : 1;
    }
    return at;
  }

  /**
   * Drops a block that says nothing new. Two failures may have the same error and values, so it is
   * kept if it may be a part of a new failure just before it.
   */
  private void dropIfRepeated(List<OutputLine> block) {
    OutputLine title = block.get(0);
    Group essential = title.group;
    if (block.stream().anyMatch(line -> line.group == essential && !line.duplicate)) {
      titlesOfFailure.clear();
      title.duplicate = false;
    }
    boolean isRepeat =
        titlesOfFailure.size() >= BLOCKS_PER_FAILURE
            || (essential == Group.WARNING && !titlesOfFailure.isEmpty())
            || !titlesOfFailure.add(title.text);
    for (OutputLine line : block) {
      if (line.duplicate && isRepeat) {
        line.group = Group.NONE;
      } else if (line.duplicate && (line.group == Group.REST || line.group == Group.MESSAGE)) {
        line.group = Group.CONTEXT;
      }
    }
  }

  private static void groupBlock(OutputLine title, List<OutputLine> details) {
    Group essential = title.kind == LineKind.FAILURE ? Group.FAILURE : Group.WARNING;
    title.group = essential;
    int messageLines = 0;
    boolean isNested = true;
    List<OutputLine> own = new ArrayList<>();
    List<OutputLine> library = new ArrayList<>();
    for (OutputLine line : details) {
      line.detail = true;
      switch (line.kind) {
        case FRAME -> own.add(line);
        case LIBRARY_FRAME -> library.add(line);
        case SOURCE -> line.group = Group.CONTEXT;
        case VALUE -> line.group = essential;
        case OTHER -> {
          isNested &= line.indent() > title.indent();
          Group later = isNested ? Group.MESSAGE : Group.REST;
          line.group = messageLines++ < MESSAGE_LINES ? essential : later;
        }
        case INFO -> line.group = Group.REST;
        default -> line.group = Group.NONE;
      }
    }
    // Python prints the innermost frame last, and the others print it first.
    boolean innermostLast = title.text.contains("Traceback") || title.text.startsWith("_");
    for (int at = 0; at < own.size(); at++) {
      OutputLine frame = own.get(innermostLast ? own.size() - 1 - at : at);
      boolean isPlace = at < MAX_FRAMES || frame.text.toLowerCase(Locale.ROOT).contains("test");
      frame.group = isPlace ? essential : Group.CONTEXT;
    }
    // A failure that lies wholly in a library has its place there.
    library.removeIf(line -> line.shape.kind != LineKind.LIBRARY_FRAME);
    if (own.isEmpty() && !library.isEmpty() && !RepeatedDiagnostics.hasPlace(title)) {
      library.get(innermostLast ? library.size() - 1 : 0).group = essential;
    }
  }
}
