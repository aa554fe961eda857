package dev.lungo.platform.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs command lines, on the host or in a sandbox. Commands have no input and no terminal. */
public interface Shell {
  /** The longest command in bytes: Linux passes no longer string to a program. */
  int LONGEST = 120_000;

  /** Variables whose value cannot make a program run or open anything else. */
  Set<String> HARMLESS_VARIABLES =
      Set.of(
          """
          CI DEBUG LANG LC_ALL LC_CTYPE TZ TERM COLUMNS NO_COLOR FORCE_COLOR NODE_ENV RUST_LOG \
          RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE CGO_ENABLED GOOS GOARCH \
          GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL \
          GIT_COMMITTER_DATE"""
              .split(" ", -1));

  /** Starts a command. Both of its streams go to {@code output}, from another thread. */
  Running start(String command, Path directory, OutputStream output) throws IOException;

  /** A command that has been started. */
  interface Running {

    /** Completes when the command's shell has ended and all that it printed has been passed on. */
    CompletableFuture<Exit> exit();

    /** The command's live processes, even those that have lost their parent. */
    List<ProcessHandle> processes();

    /** Ends all of {@link #processes}, with SIGTERM and then SIGKILL, and waits for that. */
    void stop();

    /**
     * A note for the model on how the sandbox affected the command, or an empty string. It is
     * called once, when the command has ended or has become a background job.
     *
     * @param errorOutput the part of the command's output that may describe a failure
     */
    default String sandboxNote(String errorOutput) {
      return "";
    }

    /** Whether the sandbox had to drop changes that the command took for made. Asked once. */
    default boolean lostChanges() {
      return false;
    }

    /**
     * Makes a port that the command listens on reachable from the host, and returns the host's
     * port.
     */
    default int forwardPort(int port) throws IOException {
      return port;
    }
  }

  /**
   * How a command ended.
   *
   * @param directory the shell's working directory at the end; empty if it was not reported
   * @param survivors whether it left processes behind, which live until they are stopped
   * @param stages the exit status of each program in the last pipeline; empty if not reported
   */
  record Exit(int status, String directory, boolean survivors, List<Integer> stages) {
    /** The exit status of a program whose reader closed the pipe early, as {@code head} does. */
    public static final int BROKEN_PIPE = 141;

    public Exit(int status, String directory, boolean survivors) {
      this(status, directory, survivors, List.of());
    }

    /**
     * The exit status, or that of an earlier pipeline stage that failed although the last
     * succeeded.
     */
    public int firstFailure() {
      for (int stage : stages) {
        if (status == 0 && stage != 0 && stage != BROKEN_PIPE) {
          return stage;
        }
      }
      return status;
    }
  }

  /**
   * A command that has ended.
   *
   * @param exit null if it timed out or was stopped
   */
  record Ran(String command, @Nullable Exit exit, Instant began, Instant ended) {}

  /** A command line of these words, with quotes only where a person would write them. */
  static String join(List<String> words) {
    return words.stream()
        .map(word -> word.matches("[\\w./:=,@%+-][\\w./:=,@%+#-]*") ? word : quote(word))
        .collect(Collectors.joining(" "));
  }

  /** Quotes any text as a single word for a POSIX shell. */
  static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
