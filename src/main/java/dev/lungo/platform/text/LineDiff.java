package dev.lungo.platform.text;

import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.DeltaType;
import dev.lungo.conversation.Effect;
import dev.lungo.platform.files.TextFile;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;

/** How two texts differ, line by line. */
public record LineDiff(List<Hunk> hunks, int added, int removed) {
  private static final int CONTEXT = 3;

  /** The search for the shortest diff takes quadratic time, so it stops at this many changes. */
  private static final int MOST_CHANGES = 2000;

  /**
   * Changes that lie close together.
   *
   * @param oldStart the number of the first line in the old text, from 1
   * @param lines without line ends, each after a space, {@code -} or {@code +}; or the remark,
   *     after a backslash, that the line before has no line end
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
    List<String> old = lines(before);
    List<String> now = lines(after);
    List<Change> changes = changes(old, now);
    List<Hunk> hunks = new ArrayList<>();
    int added = 0;
    int removed = 0;
    int first = 0;
    for (int at = 0; at < changes.size(); at++) {
      Change change = changes.get(at);
      added += change.endRevised - change.startRevised;
      removed += change.endOriginal - change.startOriginal;
      if (at + 1 == changes.size()
          || changes.get(at + 1).startOriginal - change.endOriginal > 2 * CONTEXT) {
        hunks.add(hunk(changes.subList(first, at + 1), old, now));
        first = at + 1;
      }
    }
    return new LineDiff(List.copyOf(hunks), added, removed);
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

  private static Hunk hunk(List<Change> changes, List<String> old, List<String> now) {
    Change first = changes.get(0);
    Change last = changes.get(changes.size() - 1);
    int lead = Math.min(CONTEXT, first.startOriginal);
    int trail = Math.min(CONTEXT, old.size() - last.endOriginal);
    List<String> lines = new ArrayList<>();
    int at = first.startOriginal - lead;
    for (Change change : changes) {
      mark(' ', old.subList(at, change.startOriginal), lines);
      mark('-', old.subList(change.startOriginal, change.endOriginal), lines);
      mark('+', now.subList(change.startRevised, change.endRevised), lines);
      at = change.endOriginal;
    }
    mark(' ', old.subList(at, at + trail), lines);
    return new Hunk(
        first.startOriginal - lead + 1,
        lead + last.endOriginal - first.startOriginal + trail,
        first.startRevised - lead + 1,
        lead + last.endRevised - first.startRevised + trail,
        List.copyOf(lines));
  }

  private static void mark(char sign, List<String> lines, List<String> into) {
    for (String line : lines) {
      if (line.endsWith("\n")) {
        into.add(sign + line.substring(0, line.length() - 1));
      } else {
        into.add(sign + line);
        into.add("\\ No newline at end of file");
      }
    }
  }

  private static List<Change> changes(List<String> old, List<String> now) {
    if (old.equals(now)) {
      return List.of();
    } else if (!old.isEmpty() && !now.isEmpty()) {
      try {
        List<Change> changes =
            new ArrayList<>(new MyersDiff<String>().computeDiff(old, now, new Patience()));
        changes.sort(Comparator.comparingInt(change -> change.startOriginal));
        return changes;
      } catch (CancellationException tooDifferent) {
        // One big change is a true diff too.
      }
    }
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    return List.of(new Change(DeltaType.CHANGE, head, old.size() - tail, head, now.size() - tail));
  }

  /** The lines, each with its line end. */
  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end = text.indexOf('\n', at) + 1;
      lines.add(text.substring(at, end == 0 ? text.length() : end));
      at = end == 0 ? text.length() : end;
    }
    return lines;
  }

  private static final class Patience implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int changes, int most) {
      if (changes > MOST_CHANGES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
