package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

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

  /**
   * For a file whose text is slow to make: a text in lower case that holds each of its words. If
   * that text is empty, a search can skip the file.
   */
  default Optional<String> vocabulary(FileTree.Entry file) throws IOException {
    return Optional.empty();
  }

  /** What the model should know about the text that has been read; usually nothing. */
  default String note() {
    return "";
  }

  default ToolOutput withNote(ToolOutput output) {
    return note().isEmpty() ? output : output.withNote("[" + note() + "]");
  }

  @Override
  default void close() throws IOException {}
}
