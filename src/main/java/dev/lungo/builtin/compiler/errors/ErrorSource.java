package dev.lungo.builtin.compiler.errors;

import dev.lungo.conversation.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A compiler or a language server. It only says which errors there are. The caller decides which
 * are new, how long the model waits and what it is told.
 *
 * <p>Methods that may block are called on background threads, and for one source never two at once.
 * They must end by themselves, with an exception if the answer does not come. A source that is not
 * sure of an error leaves it out. The turn is for the permission to start a process, and may have
 * ended.
 */
public interface ErrorSource extends AutoCloseable {
  /** Whether this source checks the file. It is asked on every read, so it goes by the name. */
  boolean handles(Path file);

  /** Gets ready in the background, since the file may soon be edited. It must not block. */
  void warmUp(Path file, Turn turn);

  /** False if the change cannot cause an error, as when only comments differ. It must be quick. */
  default boolean matters(SourceChange change) {
    return true;
  }

  /**
   * The errors that there are now, in the changed files and in the files that use them. Any other
   * file may have changed on disk since the last call, and must be seen as it is now.
   */
  List<CompileError> errorsAfter(List<SourceChange> changes, Turn turn)
      throws IOException, InterruptedException;

  /**
   * The errors that {@code files} would have if the changes were taken back, with everything else
   * as it is on disk. It is called only after {@link #errorsAfter} has found errors in those files.
   */
  List<CompileError> errorsBefore(List<SourceChange> changes, Set<Path> files, Turn turn)
      throws IOException, InterruptedException;

  /**
   * A number that differs once a file has changed on which the errors of these changes depend, such
   * as a hash of the files' names, sizes and times. A late finding is dropped if it differs.
   */
  long stamp(List<SourceChange> changes, Turn turn) throws IOException, InterruptedException;

  /** Ends its processes. It may be called at any time, from any thread. */
  @Override
  void close();
}
