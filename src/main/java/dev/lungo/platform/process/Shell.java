package dev.lungo.platform.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs command lines, on the host or in a sandbox. Commands have no input and no terminal. */
public interface Shell {
  /** The longest command in bytes: Linux passes no longer string to a program. */
  int LONGEST = 120_000;

  /** Starts a command. Both of its streams go to {@code output}, from another thread. */
  Running start(String command, Path directory, OutputStream output) throws IOException;

  /** A command that has been started. */
  interface Running {

    /** Completes when the command's shell has ended and all that it printed has been passed on. */
    CompletableFuture<Exit> exit();

    /** The command's live processes, even those that have lost their parent. */
    List<ProcessHandle> processes();

    /** Ends all of {@link #processes}, gently at first, and waits for that. */
    void stop();

    /**
     * What the model should know of how the command was confined, or nothing. It is asked once,
     * when the command has ended or gone to the background.
     *
     * @param trouble the part of its output that may tell of a failure
     */
    default String review(String trouble) {
      return "";
    }

    /** Lets the host reach a port of the command's, and returns the port to use there. */
    default int share(int port) throws IOException {
      return port;
    }
  }

  /**
   * How a command ended.
   *
   * @param directory where its shell was at the end; empty if it did not say
   * @param survivors whether it left processes behind, which live until they are stopped
   * @param stages the status of each program in its last pipeline; empty if it did not say
   */
  record Exit(int status, String directory, boolean survivors, List<Integer> stages) {
    /** The status of a program whose reader had seen enough, as {@code head} does. */
    public static final int BROKEN_PIPE = 141;

    public Exit(int status, String directory, boolean survivors) {
      this(status, directory, survivors, List.of());
    }

    /** The status, or that of a failure which the end of a pipeline covered up. */
    public int worst() {
      for (int stage : stages) {
        if (status == 0 && stage != 0 && stage != BROKEN_PIPE) {
          return stage;
        }
      }
      return status;
    }
  }

  /**
   * A command that is over.
   *
   * @param exit null if it timed out or was stopped
   */
  record Ran(String command, @Nullable Exit exit, Instant began, Instant ended) {}

  /** Makes one word of any text, for a POSIX shell. */
  static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
