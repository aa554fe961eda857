package dev.lungo.platform.testreport;

import dev.lungo.conversation.TestCounts;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts the tests that one command ran, from the runners' own reports. Write the command's whole
 * output to it: {@link PrintedSummaries} reads each line as it passes, in constant memory. Maven
 * with {@code -q} and Gradle print no counts, so once the command has ended, {@link
 * #readReportFiles} adds the {@link ReportFiles} that it wrote. Then ask for the {@link #counts}.
 */
public final class TestRunReader extends OutputStream {
  /** A file system's clock may lag behind the JVM's by one tick of the kernel. */
  private static final int CLOCK_LAG_MILLIS = 10;

  private static final int MAX_LOG_BYTES = 64 << 20;

  private final Instant began = Instant.now().minusMillis(CLOCK_LAG_MILLIS);
  private final PrintedSummaries printed = new PrintedSummaries();
  private final LineSplitter lines = new LineSplitter(printed);
  private @Nullable TestCounts fromFiles;

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) {
    lines.write(bytes, offset, count);
  }

  /**
   * Reads the report files that Maven or Gradle wrote under a folder since this reader was made.
   *
   * <p>Gradle does not repeat a test task that is up to date. Its earlier report then adds no
   * passed tests, but what was not a pass then is not one now.
   *
   * @return what the search found
   */
  public synchronized ReportFiles readReportFiles(Path folder) {
    lines.endLine();
    ReportFiles files = ReportFiles.under(folder);
    fromFiles = files.writtenSince(began).orElse(null);
    for (String task : printed.upToDateTasks()) {
      Optional<TestCounts> earlier = files.ofGradleTask(task);
      if (earlier.isPresent()) {
        TestCounts kept = earlier.get().problem().isEmpty() ? TestCounts.UNCOUNTED : earlier.get();
        fromFiles = fromFiles == null ? kept : fromFiles.plus(kept);
      }
    }
    return files;
  }

  /**
   * Reads a file to which the command sent its output, if it was written since this reader was
   * made.
   */
  public synchronized void readLog(Path file) {
    File log = file.toFile();
    if (log.isFile()
        && log.lastModified() >= began.toEpochMilli()
        && log.length() <= MAX_LOG_BYTES) {
      lines.endLine();
      try {
        Files.copy(file, this);
      } catch (IOException unreadable) {
        // The command then has no counts, like one whose runner printed none.
      }
    }
  }

  /** The sum of all reports so far. Empty if no runner has reported. */
  public synchronized Optional<TestCounts> counts() {
    lines.endLine();
    // Maven and Gradle report the same tests twice, and the files say more.
    TestCounts jvm = printed.ofJvmBuilds();
    if (fromFiles != null && (jvm == null || fromFiles.failed() >= jvm.failed())) {
      jvm = fromFiles;
    }
    TestCounts others = printed.ofOtherRunners();
    return Optional.ofNullable(jvm == null ? others : others == null ? jvm : jvm.plus(others));
  }
}
