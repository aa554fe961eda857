package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A file or folder on disk, without the entries that the user's permission rules hide. */
record DiskSource(FileTree.Entry top, FileTree tree, Workspace workspace) implements FileSource {

  @Override
  public boolean isOnDisk() {
    return true;
  }

  @Override
  public String name(FileTree.Entry entry) {
    return workspace.display(entry.path());
  }

  @Override
  public InputStream open(FileTree.Entry file) throws IOException {
    return Files.newInputStream(file.path(), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public boolean walk(Cancellation cancellation, SkipTracker visitor)
      throws IOException, InterruptedException {
    if (!top.isFolder()) {
      visitor.visit(FileTree.entry(top.path(), top.path().getFileName().toString()));
      return true;
    }
    return tree.walkWithTracked(
        top.path(),
        cancellation,
        new FileTree.Visitor() {
          @Override
          public boolean visit(FileTree.Entry entry) throws IOException {
            if (workspace.isHidden(entry.path())) {
              visitor.noteDenied();
              return false;
            }
            return visitor.visit(entry);
          }

          @Override
          public void failed(Path path, IOException failure) {
            visitor.failed(path, failure);
          }
        });
  }
}
