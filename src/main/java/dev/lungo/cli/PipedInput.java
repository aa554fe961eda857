package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Finds out what standard input is connected to, and reads text that is piped in. */
public final class PipedInput {
  private static final int MAX_BYTES = 1 << 20;
  private static final int WAIT_SECONDS = 3;

  private PipedInput() {}

  /** What standard input is connected to. */
  enum Kind {
    TERMINAL,
    /** A pipe, socket or file. */
    DATA,
    NOTHING
  }

  /** Inspects stdin. {@code System.console()} is not enough, as it also depends on stdout. */
  @SuppressWarnings("SystemConsoleNull")
  public static Kind kind() {
    if (HostShell.WINDOWS) {
      return System.console() == null ? Kind.DATA : Kind.TERMINAL;
    }
    try {
      Path stdin = Path.of("/dev/stdin");
      boolean device = ((int) Files.getAttribute(stdin, "unix:mode") & 0xf000) == 0x2000;
      if (!device) {
        return Kind.DATA;
      }
      return Files.isSameFile(stdin, Path.of("/dev/null")) ? Kind.NOTHING : Kind.TERMINAL;
    } catch (IOException closed) {
      return Kind.NOTHING;
    }
  }

  /** Reads all of the input, however long that takes. */
  static String read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new UsageException(
          "More than 1 MB was piped in. Save it in the workspace and name the file in the task.");
    }
    return TextFile.decode(bytes);
  }

  /** Like {@link #read}, but ignores a pipe that nobody writes to. CI systems often leave one. */
  static String readUnlessSilent(InputStream in, PrintStream err)
      throws IOException, InterruptedException {
    PushbackInputStream pipe = new PushbackInputStream(in);
    try {
      int first = BackgroundThreads.call("stdin", pipe::read).get(WAIT_SECONDS, TimeUnit.SECONDS);
      if (first < 0) {
        return "";
      }
      pipe.unread(first);
      return read(pipe);
    } catch (ExecutionException unreadable) {
      return "";
    } catch (TimeoutException silent) {
      err.println(
          "lungo: Nothing came on stdin in 3 s, so it is ignored. Add </dev/null to skip the wait,"
              + " or redirect from a file if its writer is slow.");
      return "";
    }
  }
}
