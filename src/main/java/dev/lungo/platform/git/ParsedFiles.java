package dev.lungo.platform.git;

import dev.lungo.platform.files.Timestamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses git's files of one kind, and keeps each result until its file changes. */
final class ParsedFiles<T> {
  private static final long MAX_BYTES = 256 << 20;

  private final Function<byte[], T> parser;
  private final Map<Path, Parsed<T>> known = new ConcurrentHashMap<>();

  private record Parsed<T>(long modified, long size, @Nullable Object inode, T value) {}

  ParsedFiles(Function<byte[], T> parser) {
    this.parser = parser;
  }

  /** Null if the file is missing, too large or unreadable, which git too treats as empty. */
  @Nullable T get(Path file) {
    if (!file.toFile().isFile()) {
      return null;
    }
    try {
      BasicFileAttributes stat = Files.readAttributes(file, BasicFileAttributes.class);
      long modified = stat.lastModifiedTime().to(TimeUnit.NANOSECONDS);
      Parsed<T> old = known.get(file);
      if (old != null
          && old.modified() == modified
          && old.size() == stat.size()
          && Objects.equals(old.inode(), stat.fileKey())) {
        return old.value();
      } else if (stat.size() > MAX_BYTES) {
        return null;
      }
      boolean settled = Timestamps.isSettled(modified);
      T value = parser.apply(Files.readAllBytes(file));
      if (settled) {
        known.put(file, new Parsed<>(modified, stat.size(), stat.fileKey(), value));
      }
      return value;
    } catch (IOException unreadable) {
      return null;
    }
  }
}
