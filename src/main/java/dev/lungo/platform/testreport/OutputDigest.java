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

  private final LineCollector collector;
  private final LineSplitter splitter;

  /** The latest bytes, which are held back until it is known whether they are the last. */
  private final byte[] held = new byte[END_BYTES];

  private int heldLength;
  private boolean grouped;

  /** Makes a digest that also passes the lines on to {@code other}, but for long runs of one. */
  public OutputDigest(LineSplitter.Listener other) {
    collector = new LineCollector(other);
    splitter = new LineSplitter(collector);
  }

  /** The few lines that best tell a person why a command failed. Empty if no line tells. */
  public static List<String> failures(String output, int count) {
    // The output may be a digest, whose marks are for the model.
    byte[] bytes =
        output.replaceAll("(?m)^\\[(…|\\d+ more like this|The same at ).*", "").getBytes(UTF_8);
    OutputDigest digest = new OutputDigest((line, from, to, number) -> {});
    digest.write(bytes, 0, bytes.length);
    return FailureHighlights.of(digest.lines(), count);
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int excess = Math.max(0, heldLength + length - END_BYTES);
    int old = Math.min(excess, heldLength);
    int fresh = excess - old;
    splitter.write(held, 0, old);
    splitter.write(bytes, offset, fresh);
    System.arraycopy(held, old, held, 0, heldLength - old);
    System.arraycopy(bytes, offset + fresh, held, heldLength - old, length - fresh);
    heldLength += length - excess;
  }

  /** The number of the line in which the output ends. */
  public long lastLine() {
    lines();
    return splitter.number();
  }

  public LineShares shares() {
    lines();
    return collector.shares;
  }

  /**
   * The digest, in about {@code room} characters, or a quarter more for many failures.
   *
   * @param mask hides secrets, and remembers those that it finds
   * @param rest says where the whole output is; it is asked only if something is left out
   */
  public String text(int room, UnaryOperator<String> mask, Supplier<String> rest) {
    List<OutputLine> lines = lines();
    for (OutputLine line : collector.ends()) {
      line.group = line.listed ? line.group : Group.ENDS;
    }
    LineSelection chosen = new LineSelection(lines, room, mask);
    String text = chosen.render(0);
    if (chosen.isAllOf(collector.count)) {
      return text;
    }
    StringJoiner left = new StringJoiner(", ", ": ", "").setEmptyValue("");
    if (collector.noise > 2) {
      left.add(collector.noise + " of passing tests or progress");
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
  public String notable(long first, long last, int room, UnaryOperator<String> mask) {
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
    return new LineSelection(candidates, room, mask).render(first - 1);
  }

  /** The collected lines, each in its group. */
  private List<OutputLine> lines() {
    if (!grouped) {
      grouped = true;
      collector.nearEnd();
      splitter.write(held, 0, heldLength);
      splitter.endLine();
      FailureBlocks.group(collector.lines);
      RepeatedLines.fold(collector.lines, collector.count);
      RepeatedDiagnostics.fold(collector.lines);
      for (OutputLine line : collector.lines) {
        collector.shares.addGrouped(line, collector.count);
      }
    }
    return collector.lines;
  }
}
