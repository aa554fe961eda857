package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Writes and reads the records of an append-only file. A record is a line of fields that each end
 * in a tab, followed by a closing mark. A line that a crash cut short lacks the mark, and is
 * skipped.
 */
final class RecordLines {
  private static final String MARK = ".";

  private final StringBuilder pending = new StringBuilder();

  /** Adds a record. Fields other than paths must hold no tab or line end. */
  RecordLines add(Object... fields) {
    pending.append('\n');
    for (Object field : fields) {
      pending.append(field instanceof Path path ? encode(path) : field).append('\t');
    }
    pending.append(MARK);
    return this;
  }

  /** Writes the records that were added, and forgets them. */
  void appendTo(Path file) throws IOException {
    if (!pending.isEmpty()) {
      try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
        out.write(pending.toString().getBytes(UTF_8));
      }
      pending.setLength(0);
      pending.trimToSize();
    }
  }

  /** Reads each whole record. A missing file has none. */
  static void read(Path file, Consumer<String[]> reader) throws IOException {
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        if (line.endsWith("\t" + MARK)) {
          try {
            reader.accept(line.split("\t", -1));
          } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
            // The other records still count.
          }
        }
      }
    } catch (NoSuchFileException none) {
      // Pruned meanwhile, or never written.
    }
  }

  static Path path(String field) {
    return field.startsWith("file:") ? Path.of(URI.create(field)) : Path.of(field);
  }

  /** Writes an unusual path as a URI, which keeps its exact bytes in any locale. */
  private static String encode(Path path) {
    String plain = path.toString();
    for (int at = 0; at < plain.length(); at++) {
      if (plain.charAt(at) < ' ' || plain.charAt(at) > '~') {
        return path.toUri().toString();
      }
    }
    return plain;
  }
}
