package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One agent's private folder for output that is too long to send. The file tools reach a file in it
 * by a name such as {@code saved:3}, which costs fewer tokens than a path.
 */
public final class SavedOutput implements AutoCloseable {
  /** The most that a writer should put in one file. */
  public static final int MAX_FILE_BYTES = 32 << 20;

  static final String PREFIX = "saved:";

  private static final long MAX_BYTES = 256 << 20;
  private static final int MAX_FILES = 500;
  private static final int TRIM_EVERY = 4;
  private static final Duration ABANDONED = Duration.ofDays(3);

  private @Nullable Path parent;
  private volatile @Nullable Path folder;
  private int count;

  /** Sets where the folder will be created. The fallback is the system's temporary folder. */
  public synchronized void keepIn(Path parent) {
    this.parent = parent;
  }

  /**
   * Creates an empty file, whose name for the model {@link Workspace#display} gives. The oldest
   * files are deleted when there are too many.
   */
  public synchronized Path create() throws IOException {
    Path own = folder;
    if (own == null) {
      own = open();
      folder = own;
      // Start at a random number, so that a name in a resumed conversation is unlikely to refer to
      // other output.
      count = ThreadLocalRandom.current().nextInt(100, 900) * 1000;
    }
    PrivateFiles.folder(own);
    if (++count % TRIM_EVERY == 0) {
      trim(own);
    }
    return Files.createFile(own.resolve(Integer.toString(count)));
  }

  /** Saves a text, and returns the name to give the model. */
  public String save(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    Path file = create();
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(bytes, 0, Math.min(bytes.length, MAX_FILE_BYTES));
    }
    return PREFIX + file.getFileName();
  }

  /** Deletes all that was saved. */
  @Override
  public synchronized void close() {
    Path own = folder;
    if (own != null) {
      delete(own.toFile());
    }
  }

  boolean holds(Path resolved) {
    Path own = folder;
    return own != null && resolved.startsWith(own);
  }

  Path find(String name) throws ToolException {
    Path own = folder;
    String number = name.substring(PREFIX.length());
    if (own == null || !number.matches("\\d+") || !Files.exists(own.resolve(number))) {
      throw new ToolException(name + " is no longer kept. Repeat the call that made it.");
    }
    return own.resolve(number);
  }

  private Path open() throws IOException {
    if (parent != null) {
      try {
        for (File other : children(parent.toFile())) {
          if (System.currentTimeMillis() - other.lastModified() > ABANDONED.toMillis()) {
            delete(other);
          }
        }
        return PrivateFiles.folder(parent.resolve(Ids.next())).toRealPath();
      } catch (IOException readOnly) {
        // Fall back to the temporary folder.
      }
    }
    return Files.createTempDirectory("lungo-").toRealPath();
  }

  /**
   * Deletes the oldest files over the limits. The log of a running job is recent, so it is kept.
   */
  private static void trim(Path own) {
    TreeMap<String, File> byAge = new TreeMap<>();
    for (File file : children(own.toFile())) {
      byAge.put(file.lastModified() + file.getName(), file);
    }
    long bytes = 0;
    int files = 0;
    for (File file : byAge.descendingMap().values()) {
      bytes += file.length();
      if (++files > MAX_FILES || bytes > MAX_BYTES) {
        file.delete();
      }
    }
  }

  private static void delete(File own) {
    if (!Files.isSymbolicLink(own.toPath())) {
      Arrays.stream(children(own)).forEach(File::delete);
    }
    own.delete();
  }

  private static File[] children(File folder) {
    return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
  }
}
