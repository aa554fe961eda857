package dev.lungo.history.session;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the intact records of a session file one at a time, and skips damaged ones. */
final class RecordReader implements AutoCloseable {
  private static final int MAX_LINE = 256 << 20;

  private final InputStream in;
  private byte[] buffer = new byte[1 << 14];
  private int start;
  private int end;
  private int damaged;
  private boolean inDamage;

  RecordReader(InputStream in) {
    this.in = in;
  }

  /** Uses a stream, because an interrupt would close a channel. */
  RecordReader(Path file) throws IOException {
    this(new FileInputStream(file.toFile()));
  }

  /** The next record, or null at the end. */
  @Nullable JsonNode next() throws IOException {
    for (int stop = endOfLine(); start < end; stop = endOfLine()) {
      JsonNode record = parse(start, stop - start);
      boolean blank = stop == start || (stop == start + 1 && buffer[start] == '\r');
      boolean zeros = stop < end && buffer[stop] == 0;
      start = Math.min(stop + 1, end);
      if (record != null) {
        inDamage = false;
        return record;
      } else if (!inDamage && (!blank || zeros)) {
        inDamage = true;
        damaged++;
      }
    }
    return null;
  }

  /** How many damaged regions have been skipped. */
  int damaged() {
    return damaged;
  }

  /** NUL ends a line too: a power cut leaves runs of it, and JSON never holds one. */
  private int endOfLine() throws IOException {
    int at = start;
    while (true) {
      byte[] bytes = buffer;
      for (int limit = end; at < limit; at++) {
        if (bytes[at] == '\n' || bytes[at] == 0) {
          return at;
        }
      }
      at -= start;
      if (!fill()) {
        return end;
      }
    }
  }

  /** Moves what is unread to the front of the buffer, and reads more behind it. */
  private boolean fill() throws IOException {
    int held = end - start;
    byte[] next = held == buffer.length && held < MAX_LINE ? new byte[2 * held] : buffer;
    System.arraycopy(buffer, start, next, 0, held);
    buffer = next;
    start = 0;
    int read = in.read(buffer, held, buffer.length - held);
    end = held + Math.max(read, 0);
    return read > 0;
  }

  private @Nullable JsonNode parse(int offset, int length) {
    if (length == 0) {
      return null;
    }
    try (JsonParser parser = Json.FACTORY.createParser(buffer, offset, length)) {
      JsonNode record = parser.nextToken() == JsonToken.START_OBJECT ? Json.read(parser) : null;
      return record != null && record.path("type").isTextual() ? record : null;
    } catch (IOException malformed) {
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
