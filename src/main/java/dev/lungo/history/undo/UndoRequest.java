package dev.lungo.history.undo;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * What the user wants of an undo or a redo.
 *
 * @param includeUncertain whether to take back changes that may be the user's, too
 * @param despiteGit whether to go ahead although the branch or HEAD has moved
 * @param only the files and folders to take back; empty means all
 * @param leftOut files to leave as they are
 * @param added files to take back although their changes may be the user's
 */
public record UndoRequest(
    OnConflict onConflict,
    boolean includeUncertain,
    boolean despiteGit,
    List<Path> only,
    Set<Path> leftOut,
    Set<Path> added) {

  /** Takes back what is surely the agent's, and stops at anything unexpected. */
  public static final UndoRequest CAREFUL =
      new UndoRequest(OnConflict.STOP, false, false, List.of(), Set.of(), Set.of());

  /** What to do where a later edit cannot be merged. */
  public enum OnConflict {
    /** Touch no file at all. */
    STOP,
    SKIP,
    OVERWRITE
  }

  public UndoRequest with(OnConflict choice) {
    return new UndoRequest(choice, includeUncertain, despiteGit, only, leftOut, added);
  }

  public UndoRequest withUncertain() {
    return new UndoRequest(onConflict, true, despiteGit, only, leftOut, added);
  }

  public UndoRequest evenIfGitMoved() {
    return new UndoRequest(onConflict, includeUncertain, true, only, leftOut, added);
  }

  /** Naming a path says that the user wants it back, whoever changed it. */
  public UndoRequest limitedTo(List<Path> paths) {
    boolean uncertain = includeUncertain || !paths.isEmpty();
    return new UndoRequest(onConflict, uncertain, despiteGit, paths, leftOut, added);
  }

  UndoRequest choosing(Set<Path> without, Set<Path> with) {
    return new UndoRequest(onConflict, includeUncertain, despiteGit, only, without, with);
  }

  /** Whether a path is to be taken back. The files of a {@link FileGroup} go together. */
  boolean selects(Path path) {
    Path group = FileGroup.of(path);
    return !leftOut.contains(group)
        && (only.isEmpty()
            || only.stream()
                .anyMatch(one -> path.startsWith(one) || group.equals(FileGroup.of(one))));
  }

  boolean includesUncertain(Path path) {
    return includeUncertain || added.contains(FileGroup.of(path));
  }
}
