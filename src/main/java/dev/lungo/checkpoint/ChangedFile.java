package dev.lungo.checkpoint;

import dev.lungo.workspace.Diff;
import dev.lungo.workspace.Encodings;
import dev.lungo.workspace.SecretFiles;
import dev.lungo.workspace.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sum of what the agent did to one file or link, without anyone else's edits. */
public final class ChangedFile {
  private final Change change;
  private final Blobs blobs;

  ChangedFile(Change change, Blobs blobs) {
    this.change = change;
    this.blobs = blobs;
  }

  /** In the order of their paths. */
  static List<ChangedFile> sum(List<Change> changes, Blobs blobs) throws IOException {
    List<ChangedFile> files = new ArrayList<>();
    for (List<Change> steps : Change.byPath(changes).values()) {
      Change first = steps.get(0);
      State after = first.before();
      Change.By by = Change.By.TOOL;
      for (Change step : steps) {
        after = Merge.of(step.before(), after, step.after(), blobs).orElse(step.after());
        by = step.by() == Change.By.TOOL ? by : step.by();
      }
      Change sum = new Change(first.path(), first.before(), after, by);
      if (sum.isCovered()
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
    return change.by() != Change.By.TOOL;
  }

  /** The file's bytes or the link's target; null if there was neither. */
  public byte @Nullable [] before() throws IOException {
    return content(change.before());
  }

  public byte @Nullable [] after() throws IOException {
    return content(change.after());
  }

  Change change() {
    return change;
  }

  /** A unified diff for people, which keeps a file of secrets shut. */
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
    return Encodings.isBinary(old, old.length) || Encodings.isBinary(now, now.length)
        ? head + "(binary)\n"
        : head + Diff.of(TextFile.decode(old), TextFile.decode(now)).unified();
  }

  private static String mode(State state) {
    return state.is(State.Kind.LINK) ? "link" : Integer.toOctalString(state.mode());
  }

  private byte @Nullable [] content(State state) throws IOException {
    return state.hasContent() ? blobs.get(state.id()) : null;
  }
}
