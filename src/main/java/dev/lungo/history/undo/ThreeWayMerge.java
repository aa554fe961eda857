package dev.lungo.history.undo;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.eclipse.jgit.merge.MergeChunk;
import org.eclipse.jgit.merge.MergeResult;
import org.jspecify.annotations.Nullable;

/** Merges two changes to one path. Text is merged line by line, and keeps its exact bytes. */
final class ThreeWayMerge {
  private ThreeWayMerge() {}

  /**
   * Applies to {@code ours} the change from {@code base} to {@code theirs}; empty on a conflict.
   */
  static Optional<PathState> of(PathState base, PathState ours, PathState theirs, BlobStore blobs)
      throws IOException {
    Optional<PathState> plain = pick(base, ours, theirs);
    if (plain.isPresent() || base.kind() != ours.kind()) {
      return plain;
    } else if (base.is(PathState.Kind.FOLDER) && theirs.is(PathState.Kind.ABSENT)) {
      return Optional.of(theirs); // It is deleted only if empty, so its mode is no loss.
    } else if (base.kind() != theirs.kind() || !base.isSaved()) {
      return Optional.empty();
    }
    int mode = pick(base.mode(), ours.mode(), theirs.mode()).orElse(ours.mode());
    Optional<String> id = pick(base.id(), ours.id(), theirs.id());
    if (id.isEmpty()
        && base.is(PathState.Kind.FILE)
        && blobs.fitsInMemory(base)
        && blobs.fitsInMemory(ours)
        && blobs.fitsInMemory(theirs)) {
      byte[] merged =
          Text.merge(blobs.get(base.id()), blobs.get(ours.id()), blobs.get(theirs.id()));
      id = merged == null ? id : Optional.of(blobs.put(merged));
    }
    return id.map(content -> new PathState(base.kind(), mode, content));
  }

  private static <T> Optional<T> pick(T base, T ours, T theirs) {
    if (ours.equals(base)) {
      return Optional.of(theirs);
    }
    return theirs.equals(base) || theirs.equals(ours) ? Optional.of(ours) : Optional.empty();
  }

  /** A separate class, so that JGit's merge is loaded only when both sides changed one file. */
  private static final class Text {
    static byte @Nullable [] merge(byte[] base, byte[] ours, byte[] theirs) throws IOException {
      for (byte[] version : List.of(base, ours, theirs)) {
        if (RawText.isBinary(version)) {
          return null;
        }
      }
      MergeResult<RawText> result =
          new MergeAlgorithm()
              .merge(
                  RawTextComparator.DEFAULT,
                  new RawText(base),
                  new RawText(ours),
                  new RawText(theirs));
      if (result.containsConflicts()) {
        return null;
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      for (MergeChunk chunk : result) {
        RawText text = result.getSequences().get(chunk.getSequenceIndex());
        for (int line = chunk.getBegin(); line < chunk.getEnd(); line++) {
          text.writeLine(out, line);
          if (line + 1 < text.size() || !text.isMissingNewlineAtEnd()) {
            out.write('\n');
          }
        }
      }
      return out.toByteArray();
    }
  }
}
