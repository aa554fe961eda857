package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** An open file or folder, on disk or in an archive, which the reading tools treat alike. */
public interface FileSource extends Closeable {

  /** The file or folder itself. */
  FileTree.Entry top();

  /** The path by which the model can ask for an entry. */
  String name(FileTree.Entry entry);

  InputStream open(FileTree.Entry file) throws IOException;

  /**
   * Visits what lies below a folder, or a file itself.
   *
   * @return false if there was too much to visit it all
   */
  boolean walk(Cancellation cancellation, SkipTracker visitor)
      throws IOException, InterruptedException;

  /** Whether its entries are real files, whose inodes and times tell when they have changed. */
  default boolean isOnDisk() {
    return false;
  }

  @Override
  default void close() throws IOException {}
}
