package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.tree.BuildOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds the patch for {@code --patch}. Others will read it, so secrets and ignored files are left
 * out, and the user is told of every file that is.
 */
final class PatchExport {
  private final SnapshotScope scope;
  private final UnaryOperator<String> mask;
  private final Consumer<String> notices;
  private final Set<Path> missingWork = new TreeSet<>();
  private final Path top;
  private final Predicate<Path> ignored;
  private final Map<String, Set<Path>> remarks = new TreeMap<>();

  /**
   * Creates an export.
   *
   * @param mask hides secrets; a file whose part of the patch it would change is left out
   * @param notices receives a line about everything that is left out
   */
  PatchExport(SnapshotScope scope, UnaryOperator<String> mask, Consumer<String> notices) {
    this.scope = scope;
    this.notices = notices;
    this.mask = mask;
    this.top = GitRepository.rootOf(scope.workspace().root());
    this.ignored = scope.ignoredPaths();
  }

  byte[] patch(List<PathChange> changes, BlobStore blobs) throws IOException {
    Set<Path> uncertain = new HashSet<>();
    for (PathChange change : changes) {
      if (change.by() == PathChange.By.UNKNOWN) {
        uncertain.add(change.path());
      }
    }
    for (List<PathChange> steps : PathChange.byPath(changes).values()) {
      Path path = steps.get(0).path();
      if (!steps.stream().allMatch(PathChange::isCovered)) {
        leaveOut("is too big", path, !ignored.test(path));
      } else if (FileGroup.isInGitFolder(path) && !FileGroup.isBookkeeping(path)) {
        leaveOut("is a nested repository's history", FileGroup.of(path), true);
      }
    }
    ByteArrayOutputStream patch = new ByteArrayOutputStream();
    for (ChangedFile file : ChangedFile.sum(changes, blobs)) {
      if (add(file, patch) && uncertain.contains(file.path())) {
        remark("includes what a job or you changed", file.path());
      }
    }
    remarks.forEach(
        (what, paths) -> notices.accept("The patch " + what + ": " + scope.name(paths) + "."));
    return patch.toByteArray();
  }

  private boolean add(ChangedFile file, ByteArrayOutputStream patch) throws IOException {
    Path path = file.path();
    if (!path.startsWith(top)) {
      leaveOut("is outside the repository", path, true);
    } else if (ignored.test(path)) {
      leaveOut("git ignores", path, !file.byShell() || looksLikeWork(file));
    } else if (!file.fitsInMemory()) {
      leaveOut("is too big", path, true);
    } else {
      byte[] part = GitPatch.of(file, top);
      if (!SecretFiles.holdsSecrets(path) && !showsSecret(file, new String(part, UTF_8))) {
        patch.writeBytes(part);
        return true;
      }
      leaveOut("would show a secret", path, true);
    }
    return false;
  }

  /** The files that were left out and that the task's result probably needs. */
  List<String> missingWork() {
    return missingWork.stream().map(scope::name).toList();
  }

  /**
   * A guess at whether an ignored file that a command wrote is work, such as source code, and not a
   * log, a cache or a test's database.
   */
  private boolean looksLikeWork(ChangedFile file) throws IOException {
    byte[] after = file.after();
    boolean hidden = ("/" + Workspace.slashed(top.relativize(file.path()))).contains("/.");
    return after != null
        && !hidden
        && !BuildOutput.looksLikeByProduct(file.path())
        && !TextEncodings.isBinary(after, after.length);
  }

  private void leaveOut(String why, Path path, boolean work) {
    remark("leaves out what " + why, path);
    if (work) {
      missingWork.add(path);
    }
  }

  /**
   * Whether a file's part of the patch contains a secret. A binary patch holds both versions
   * compressed, so those are checked. In a text patch the sign before each line is removed first.
   */
  private boolean showsSecret(ChangedFile file, String part) throws IOException {
    if (part.contains("\nGIT binary patch\n")) {
      return isSecret(file.whole(file.change().before()))
          || isSecret(file.whole(file.change().after()));
    }
    int hunks = part.indexOf("\n@@");
    return hunks >= 0 && isSecret(part.substring(hunks).replaceAll("\n[-+ ]", "\n"));
  }

  private boolean isSecret(byte @Nullable [] bytes) {
    return bytes != null && isSecret(new String(bytes, UTF_8));
  }

  private boolean isSecret(String text) {
    return !mask.apply(text).equals(text);
  }

  private void remark(String what, Path path) {
    remarks.computeIfAbsent(what, unused -> new TreeSet<>()).add(path);
  }
}
