package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HashedSequencePair;
import org.eclipse.jgit.diff.MyersDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.diff.Sequence;
import org.eclipse.jgit.diff.SequenceComparator;
import org.eclipse.jgit.errors.DiffInterruptedException;
import org.jspecify.annotations.Nullable;

/** The difference between two texts, line by line, as the hunks of a unified diff. */
public record LineDiff(List<Hunk> hunks, int added, int removed) {

  /**
   * The search for the shortest diff takes quadratic time, so it stops at about this many changes.
   */
  private static final int MAX_CHANGES = 2000;

  /**
   * Changes that lie close together.
   *
   * @param oldStart the number of the first line in the old text, from 1
   * @param lines the lines without line ends, each after a space, {@code -} or {@code +}. A line
   *     after a backslash says that the line before it has no line end.
   */
  public record Hunk(int oldStart, int oldCount, int newStart, int newCount, List<String> lines) {
    public String header() {
      return "@@ -" + range(oldStart, oldCount) + " +" + range(newStart, newCount) + " @@";
    }

    private static String range(int start, int count) {
      return (count == 0 ? start - 1 : start) + "," + count;
    }
  }

  /** The change as the user would see it in an editor. It has no hunks if the file is not text. */
  public static LineDiff of(Effect.Edit edit) {
    Charset charset = edit.charset();
    byte[] before = edit.before();
    return charset == null
        ? new LineDiff(List.of(), 0, 0)
        : of(
            before == null ? "" : TextFile.of(before, charset).text(),
            TextFile.of(edit.after(), charset).text());
  }

  public static LineDiff of(String before, String after) {
    RawText old = new RawText(before.getBytes(UTF_8));
    RawText now = new RawText(after.getBytes(UTF_8));
    EditList edits = edits(old, now);
    int added = 0;
    int removed = 0;
    for (Edit edit : edits) {
      added += edit.getLengthB();
      removed += edit.getLengthA();
    }
    try (HunkCollector collector = new HunkCollector()) {
      collector.format(edits, old, now);
      return new LineDiff(List.copyOf(collector.hunks), added, removed);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** The hunks in unified format, without the lines that name the files. */
  public String unified() {
    StringBuilder text = new StringBuilder();
    for (Hunk hunk : hunks) {
      text.append(hunk.header()).append('\n');
      hunk.lines().forEach(line -> text.append(line).append('\n'));
    }
    return text.toString();
  }

  /** The shortest diff if it is found quickly, or else one edit that covers all the changes. */
  static EditList edits(RawText old, RawText now) {
    var hashed = new HashedSequencePair<>(RawTextComparator.DEFAULT, old, now);
    if (Math.abs(old.size() - now.size()) <= MAX_CHANGES) {
      // The search needs about the square of the changes, and some passes over the equal
      // lines.
      long comparisons = (long) MAX_CHANGES * MAX_CHANGES + 16L * (old.size() + now.size());
      try {
        return MyersDiff.INSTANCE.diff(
            new BoundedComparator<>(hashed.getComparator(), comparisons),
            hashed.getA(),
            hashed.getB());
      } catch (DiffInterruptedException tooDifferent) {
        // One large edit is a correct diff too.
      }
    }
    Edit all = new Edit(0, old.size(), 0, now.size());
    return EditList.singleton(
        hashed.getComparator().reduceCommonStartEnd(hashed.getA(), hashed.getB(), all));
  }

  /** Stops the search for a diff after a number of comparisons. */
  private static final class BoundedComparator<S extends Sequence> extends SequenceComparator<S> {
    private final SequenceComparator<S> lines;
    private long left;

    BoundedComparator(SequenceComparator<S> lines, long comparisons) {
      this.lines = lines;
      left = comparisons;
    }

    @Override
    public boolean equals(S one, int line, S other, int otherLine) {
      if (left-- == 0) {
        throw new DiffInterruptedException();
      }
      return lines.equals(one, line, other, otherLine);
    }

    /** JGit skips {@code equals} when hashes differ, and those steps must be counted too. */
    @Override
    public int hash(S text, int line) {
      return 0;
    }
  }

  /**
   * Lets JGit group the edits into hunks with context, and keeps them in place of printing them.
   */
  private static final class HunkCollector extends DiffFormatter {
    final List<Hunk> hunks = new ArrayList<>();
    private List<String> lines = new ArrayList<>();

    HunkCollector() {
      super(OutputStream.nullOutputStream());
    }

    @Override
    protected void writeHunkHeader(
        int oldStart, int oldEnd, int newStart, int newEnd, @Nullable String function) {
      lines = new ArrayList<>();
      hunks.add(
          new Hunk(
              oldStart + 1,
              oldEnd - oldStart,
              newStart + 1,
              newEnd - newStart,
              Collections.unmodifiableList(lines)));
    }

    @Override
    protected void writeLine(char sign, RawText text, int line) {
      lines.add(sign + text.getString(line));
      if (line + 1 == text.size() && text.isMissingNewlineAtEnd()) {
        lines.add("\\ No newline at end of file");
      }
    }
  }
}
