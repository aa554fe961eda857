package dev.lungo.history.undo;

import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The net change that the agent made to one file or link, without anyone else's edits. */
public final class ChangedFile {
  /** Comparing texts line by line takes many times their size in memory. */
  private static final int MAX_BYTES = 2 << 20;

  private final PathChange change;
  private final BlobStore blobs;

  /** How many lines a change added and removed. */
  public record LineCounts(int added, int removed) {}

  ChangedFile(PathChange change, BlobStore blobs) {
    this.change = change;
    this.blobs = blobs;
  }

  /** Combines the changes into one for each file, in the order of their paths. */
  static List<ChangedFile> sum(List<PathChange> changes, BlobStore blobs) throws IOException {
    List<ChangedFile> files = new ArrayList<>();
    for (List<PathChange> steps : PathChange.byPath(changes).values()) {
      PathChange first = steps.get(0);
      PathState after = first.before();
      PathChange.By by = PathChange.By.TOOL;
      for (PathChange step : steps) {
        after = ThreeWayMerge.of(step.before(), after, step.after(), blobs).orElse(step.after());
        by = step.by() == PathChange.By.TOOL ? by : step.by();
      }
      PathChange sum = new PathChange(first.path(), first.before(), after, by);
      if (sum.isCovered()
          && !FileGroup.isInGitFolder(sum.path())
          && (sum.before().hasContent() || after.hasContent())
          && !after.equals(sum.before())) {
        files.add(new ChangedFile(sum, blobs));
      }
    }
    return files;
  }

  public Path path() {
    return change.path();
  }

  public boolean byShell() {
    return change.by() != PathChange.By.TOOL;
  }

  /** The counts for a file that is too big for {@link #before} and {@link #after}, else empty. */
  public Optional<LineCounts> countsIfBig() throws IOException {
    return isBig() ? Optional.of(ChunkDiff.count(change, blobs)) : Optional.empty();
  }

  /**
   * The file's bytes or the link's target; null if there was neither. If either version is big, one
   * NUL byte stands for the contents, so that the file looks binary.
   */
  public byte @Nullable [] before() throws IOException {
    return content(change.before());
  }

  public byte @Nullable [] after() throws IOException {
    return content(change.after());
  }

  PathChange change() {
    return change;
  }

  boolean fitsInMemory() throws IOException {
    return blobs.fitsInMemory(change.before()) && blobs.fitsInMemory(change.after());
  }

  /** All the bytes of one version, which must {@linkplain #fitsInMemory fit in memory}. */
  byte @Nullable [] whole(PathState state) throws IOException {
    return state.hasContent() ? blobs.get(state.id()) : null;
  }

  /** A unified diff for people. It does not show the contents of a file of secrets. */
  String show(String name) throws IOException {
    byte[] before = before();
    byte[] after = after();
    String head =
        "--- "
            + (before == null ? "/dev/null" : "a/" + name)
            + "\n+++ "
            + (after == null ? "/dev/null" : "b/" + name)
            + "\n";
    if (before != null && after != null && change.before().mode() != change.after().mode()) {
      head += "mode " + mode(change.before()) + " -> " + mode(change.after()) + "\n";
    }
    if (SecretFiles.holdsSecrets(path())) {
      return head + "(secrets, not shown)\n";
    }
    byte[] old = Objects.requireNonNullElse(before, new byte[0]);
    byte[] now = Objects.requireNonNullElse(after, new byte[0]);
    LineCounts counts = countsIfBig().orElse(null);
    if (counts != null && counts.added() + counts.removed() > 0) {
      return head + "(too big to show: +" + counts.added() + " -" + counts.removed() + " lines)\n";
    }
    return TextEncodings.isBinary(old, old.length) || TextEncodings.isBinary(now, now.length)
        ? head + "(binary)\n"
        : head + LineDiff.of(TextFile.decode(old), TextFile.decode(now)).unified();
  }

  private static String mode(PathState state) {
    return state.is(PathState.Kind.LINK) ? "link" : Integer.toOctalString(state.mode());
  }

  private byte @Nullable [] content(PathState state) throws IOException {
    return state.hasContent() && isBig() ? new byte[1] : whole(state);
  }

  private boolean isBig() throws IOException {
    for (PathState state : List.of(change.before(), change.after())) {
      if (state.hasContent() && blobs.size(state.id()) > MAX_BYTES) {
        return true;
      }
    }
    return false;
  }
}
