package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.util.QuotedString;
import org.eclipse.jgit.util.io.BinaryHunkOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the change to a file in the format of {@code git diff --binary}, with its exact bytes. */
final class GitPatch {
  private static final String LINK = "120000";
  private static final Side NOTHING = new Side("", new byte[0]);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** One version of a file; it has no mode if it does not exist. */
  private static final class Side {
    final String mode;
    final byte[] bytes;

    Side(String mode, byte[] bytes) {
      this.mode = mode;
      this.bytes = bytes;
    }

    static Side of(PathState state, byte @Nullable [] bytes) {
      String file = (state.mode() & 0100) == 0 ? "100644" : "100755";
      return bytes == null ? NOTHING : new Side(state.is(PathState.Kind.LINK) ? LINK : file, bytes);
    }

    boolean exists() {
      return !mode.isEmpty();
    }

    String id() {
      try (ObjectInserter hasher = new ObjectInserter.Formatter()) {
        return (exists() ? hasher.idFor(Constants.OBJ_BLOB, bytes) : ObjectId.zeroId()).name();
      }
    }
  }

  private GitPatch() {}

  /** The patch for one file. Its name is relative to {@code top}, below which it must lie. */
  static byte[] of(ChangedFile file, Path top) throws IOException {
    GitPatch patch = new GitPatch();
    String name = Workspace.slashed(top.relativize(file.path()));
    Side before = Side.of(file.change().before(), file.whole(file.change().before()));
    Side after = Side.of(file.change().after(), file.whole(file.change().after()));
    if (before.exists() && after.exists() && before.mode.equals(LINK) != after.mode.equals(LINK)) {
      patch.add(name, before, NOTHING);
      patch.add(name, NOTHING, after);
    } else {
      patch.add(name, before, after);
    }
    return patch.out.toByteArray();
  }

  private void add(String name, Side before, Side after) throws IOException {
    boolean sameBytes = Arrays.equals(before.bytes, after.bytes);
    boolean sameMode = before.mode.equals(after.mode);
    if (sameBytes && sameMode) {
      return;
    }
    String from = QuotedString.GIT_PATH.quote("a/" + name);
    String to = QuotedString.GIT_PATH.quote("b/" + name);
    line("diff --git " + from + " " + to);
    if (!before.exists()) {
      line("new file mode " + after.mode);
    } else if (!after.exists()) {
      line("deleted file mode " + before.mode);
    } else if (!sameMode) {
      line("old mode " + before.mode);
      line("new mode " + after.mode);
    }
    if (sameBytes) {
      return;
    }
    line("index " + before.id() + ".." + after.id() + (sameMode ? " " + after.mode : ""));
    if (RawText.isBinary(before.bytes) || RawText.isBinary(after.bytes)) {
      line("GIT binary patch");
      literal(after.bytes);
      literal(before.bytes);
    } else {
      String end = name.contains(" ") ? "\t" : "";
      line("--- " + (before.exists() ? from + end : "/dev/null"));
      line("+++ " + (after.exists() ? to + end : "/dev/null"));
      RawText old = new RawText(before.bytes);
      RawText now = new RawText(after.bytes);
      try (DiffFormatter hunks = new DiffFormatter(out)) {
        hunks.format(new HistogramDiff().diff(RawTextComparator.DEFAULT, old, now), old, now);
      }
    }
  }

  private void literal(byte[] bytes) throws IOException {
    line("literal " + bytes.length);
    try (OutputStream packed = new DeflaterOutputStream(new BinaryHunkOutputStream(out))) {
      packed.write(bytes);
    }
    line("");
  }

  private void line(String text) {
    out.writeBytes((text + "\n").getBytes(UTF_8));
  }
}
