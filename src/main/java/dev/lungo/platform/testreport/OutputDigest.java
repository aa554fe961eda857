package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.testreport.OutputLine.Group;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Picks the lines that matter from the output of a build, a test run or a log. Write the output to
 * it, and then ask for its {@link #text}.
 *
 * <p>{@link LineCollector} gives each line a {@link LineKind} and sets noise aside. {@link
 * FailureBlocks} finds each failure's values and place. {@link RepeatedDiagnostics} and {@link
 * RepeatedLines} fold what repeats. {@link LineSelection} shows what is left, in its order and as
 * far as there is room, and each gap gives its line numbers. The output of an unknown tool
 * therefore loses only its repeats.
 */
public final class OutputDigest extends OutputStream {
  /** The last this many bytes are collected whatever they are. */
  private static final int END_BYTES = 1024;

  private final LineCollector collector = new LineCollector();
  private final LineSplitter splitter = new LineSplitter(collector);
  private final UnaryOperator<String> mask;
  private long remaining;
  private long skipped;
  private long lastNumbered = Long.MAX_VALUE;
  private boolean grouped;

  /**
   * Makes a digest of {@code size} bytes.
   *
   * @param mask hides secrets, and remembers those that it finds
   */
  public OutputDigest(long size, UnaryOperator<String> mask) {
    this.remaining = size;
    this.mask = mask;
  }

  /** The few lines that best tell a person why a command failed. Empty if no line tells. */
  public static List<String> failures(String output, int count) {
    // The output may be a digest, whose marks are for the model.
    byte[] bytes =
        output.replaceAll("(?m)^\\[(…|\\d+ more like this|The same at ).*", "").getBytes(UTF_8);
    OutputDigest digest = new OutputDigest(bytes.length, text -> text);
    digest.write(bytes, 0, bytes.length);
    return FailureHighlights.of(digest.lines(), count);
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int early = (int) Math.max(0, Math.min(length, remaining - END_BYTES));
    splitter.write(bytes, offset, early);
    if (early < length) {
      collector.nearEnd();
      splitter.write(bytes, offset + early, length - early);
    }
    remaining -= length;
  }

  /** Says that bytes are missing here, so that the lines that follow have no known numbers. */
  public void skip(long bytes) {
    skipped = bytes;
    remaining -= bytes;
    splitter.dropLine();
    lastNumbered = splitter.number() - 1;
    collector.count++;
  }

  /** False if a part of the output was skipped. */
  public boolean isComplete() {
    return skipped == 0;
  }

  /** The number of the line in which the output ends. */
  public long lastLine() {
    return splitter.number();
  }

  public LineShares shares() {
    lines();
    return collector.shares;
  }

  /**
   * The digest, in about {@code room} characters, or a quarter more for many failures.
   *
   * @param rest says where the whole output is; it is asked only if something is left out
   */
  public String text(int room, Supplier<String> rest) {
    List<OutputLine> lines = lines();
    for (OutputLine line : collector.ends()) {
      line.group = line.listed ? line.group : Group.ENDS;
    }
    LineSelection chosen = new LineSelection(lines, room, mask);
    String text = chosen.render(0, lastNumbered);
    if (chosen.size() == collector.count) {
      return text;
    }
    StringJoiner left = new StringJoiner(", ", ": ", "").setEmptyValue("");
    if (collector.noise > 2) {
      left.add(collector.noise + " of passing tests or progress");
    }
    if (skipped > 0) {
      left.add(skipped / 1000 + " KB that were not searched");
    }
    if (chosen.problemsLeftOut() > 0) {
      left.add(chosen.problemsLeftOut() + " of failures or warnings, for lack of room");
    }
    return text + "[… marks lines left out" + left + "; " + rest.get() + "]\n";
  }

  /**
   * Only what stands out from line {@code first} to line {@code last}: failures and warnings, and
   * rare lines if most are not. Empty if there is none.
   */
  public String notable(long first, long last, int room) {
    List<OutputLine> candidates = new ArrayList<>();
    for (OutputLine line : lines()) {
      boolean inRange = (line.number >= first && line.number <= last) || !line.note.isEmpty();
      boolean standsOut =
          line.group == Group.REST
              ? line.rare && collector.shares.isRepetitive()
              : line.group != Group.CONTEXT;
      if (inRange && standsOut) {
        candidates.add(line);
      }
    }
    return new LineSelection(candidates, room, mask).render(first - 1, lastNumbered);
  }

  /** The collected lines, each in its group. */
  private List<OutputLine> lines() {
    if (!grouped) {
      grouped = true;
      splitter.endLine();
      FailureBlocks.group(collector.lines);
      RepeatedLines.fold(collector.lines, collector.count);
      RepeatedDiagnostics.fold(collector.lines);
      for (OutputLine line : collector.lines) {
        collector.shares.addGrouped(line);
      }
    }
    return collector.lines;
  }
}
