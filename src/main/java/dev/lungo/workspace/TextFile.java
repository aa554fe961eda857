package dev.lungo.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Text as people save it. */
public final class TextFile {
  private TextFile() {}

  /** The text of a file's bytes, whatever their encoding: no BOM, and LF for every CRLF. */
  public static String decode(byte[] bytes) {
    return new String(bytes, UTF_8).replace("\uFEFF", "").replace("\r\n", "\n");
  }

  /** {@link #decode}s a file. Empty if it is missing or not a regular file; never blocks. */
  public static Optional<String> read(Path file) throws IOException {
    return Files.isRegularFile(file)
        ? Optional.of(decode(Files.readAllBytes(file)))
        : Optional.empty();
  }
}
