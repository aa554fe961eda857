package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.tree.FileTree;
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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds the patch for {@code --patch}. Others will read it, so secrets and ignored files are left
 * out, and the user is told of every file that is.
 */
final class PatchExport {
  private final SnapshotScope scope;
  private final UnaryOperator<String> mask;
  private final Path top;
  private final FileTree tree;
  private final GitIndex index = new GitIndex();
  private final Map<String, Set<Path>> remarks = new TreeMap<>();

  PatchExport(SnapshotScope scope, UnaryOperator<String> mask) {
    this.scope = scope;
    this.mask = mask;
    this.top = GitRepository.rootOf(scope.workspace().root());
    this.tree = new FileTree(top, scope.environment());
  }

  byte[] patch(List<PathChange> changes, BlobStore blobs, Consumer<String> notices)
      throws IOException {
    Set<Path> uncertain = new HashSet<>();
    for (PathChange change : changes) {
      if (!change.isCovered() && !change.isBuildOutput()) {
        remark("leaves out what is too big or unwatched", change.path());
      } else if (change.by() == PathChange.By.UNKNOWN) {
        uncertain.add(change.path());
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
      remark("leaves out what is outside the repository", path);
    } else if (tree.ignores(path) && !index.tracks(path)) {
      remark("leaves out what git ignores", path);
    } else {
      byte[] part = GitPatch.of(file, top);
      if (!SecretFiles.holdsSecrets(path) && !showsSecret(file, new String(part, UTF_8))) {
        patch.writeBytes(part);
        return true;
      }
      remark("leaves out what would show a secret", path);
    }
    return false;
  }

  /**
   * Whether a file's part of the patch contains a secret. A binary patch holds both versions
   * compressed, so those are checked. In a text patch the sign before each line is removed first.
   */
  private boolean showsSecret(ChangedFile file, String part) throws IOException {
    if (part.contains("\nGIT binary patch\n")) {
      return isSecret(file.before()) || isSecret(file.after());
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
