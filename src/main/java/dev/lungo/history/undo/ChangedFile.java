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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The net change that the agent made to one file or link, without anyone else's edits. */
public final class ChangedFile {
  /** Comparing texts line by line takes many times their size in memory. */
  private static final int MAX_BYTES = 2 << 20;

  private final PathChange change;
  private final BlobStore blobs;

  /** How many lines a change added and removed. */
  public record LineCounts(int added, int removed) {}

  /** A unified diff for people, and a few words such as "+3 -1" or "deleted". */
  record Shown(String unified, String size) {}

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

  /** The change for people. It does not show the contents of a file of secrets. */
  Shown show(Function<Path, String> names) throws IOException {
    return showMoved(this, names);
  }

  /** The same, as a move of the deleted file {@code origin}, unless that is this file. */
  Shown showMoved(ChangedFile origin, Function<Path, String> names) throws IOException {
    String name = names.apply(path());
    String oldName = names.apply(origin.path());
    boolean moved = !origin.equals(this);
    PathState from = origin.change.before();
    ChangedFile both =
        new ChangedFile(new PathChange(path(), from, change.after(), change.by()), blobs);
    byte[] before = both.before();
    byte[] after = both.after();
    String head =
        ("--- " + (before == null ? "/dev/null" : "a/" + oldName) + "\n")
            + ("+++ " + (after == null ? "/dev/null" : "b/" + name) + "\n")
            + (moved ? "moved from " + oldName + "\n" : "");
    if (before != null && after != null && from.mode() != change.after().mode()) {
      head += "mode " + mode(from) + " -> " + mode(change.after()) + "\n";
    }
    String kind = moved ? "moved " : before == null ? "new " : after == null ? "deleted " : "";
    if (before != null && after != null && from.id().equals(change.after().id())) {
      return new Shown(head, moved ? "moved" : "mode");
    } else if (SecretFiles.holdsSecrets(path()) || SecretFiles.holdsSecrets(origin.path())) {
      return new Shown(head + "(secrets, not shown)\n", kind + "secrets");
    }
    byte[] old = Objects.requireNonNullElse(before, new byte[0]);
    byte[] now = Objects.requireNonNullElse(after, new byte[0]);
    LineCounts counts = both.countsIfBig().orElse(null);
    if (counts != null && counts.added() + counts.removed() > 0) {
      String size = "+" + counts.added() + " -" + counts.removed();
      return new Shown(head + "(too big to show: " + size + " lines)\n", kind + size);
    } else if (TextEncodings.isBinary(old, old.length) || TextEncodings.isBinary(now, now.length)) {
      return new Shown(head + "(binary)\n", kind + "binary");
    }
    LineDiff diff = LineDiff.of(TextFile.decode(old), TextFile.decode(now));
    if (diff.hunks().isEmpty() && before != null && after != null) {
      return new Shown(head + "(only its line ends or its encoding changed)\n", kind + "format");
    }
    String size =
        (after == null ? "" : "+" + diff.added() + " ")
            + (before == null ? "" : "-" + diff.removed());
    return new Shown(head + diff.unified(), kind + size.strip());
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
