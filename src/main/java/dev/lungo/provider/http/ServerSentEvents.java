package dev.lungo.provider.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Extracts the JSON values from a stream of server-sent events, so that one parser can read them in
 * sequence. A body that is plain JSON passes through unchanged.
 */
public final class ServerSentEvents extends InputStream {
  private static final int MAX_LINE_BYTES = 16 << 20;
  private static final int MAX_STRAY_CHARS = 4000;

  private static final byte[] DATA = "data:".getBytes(US_ASCII);
  private static final byte[] ERROR = "error:".getBytes(US_ASCII);
  private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);
  private static final byte[] BOM = "\ufeff".getBytes(UTF_8);

  private final InputStream body;
  private final StringBuilder strayText = new StringBuilder();
  private byte[] buffer = new byte[8192];

  /** The buffer holds the rest of the current line from {@code next} to {@code lineEnd}. */
  private int next;

  private int lineEnd;
  private int filled;
  private boolean started;
  private boolean plain;
  private boolean inEvent;
  private boolean done;

  public ServerSentEvents(InputStream body) {
    this.body = body;
  }

  /** The start of any text that was neither JSON nor part of the protocol, such as an HTML page. */
  public String strayText() {
    return strayText.toString().strip();
  }

  public boolean isPlain() {
    return plain;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (next == lineEnd) {
      if (done || !readLine()) {
        return -1;
      } else if (!isJson()) {
        next = lineEnd;
      }
    }
    int count = Math.min(length, lineEnd - next);
    System.arraycopy(buffer, next, into, offset, count);
    next += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  /** Whether the current line holds JSON. If so, {@code next} is left at the start of the JSON. */
  private boolean isJson() {
    if (!started) {
      skip(BOM);
    }
    if (!skipBlanks()) {
      inEvent = false;
      return false;
    }
    plain |= !started && (buffer[next] == '{' || buffer[next] == '[');
    started = true;
    if (plain) {
      return true;
    } else if (skip(DATA) || skip(ERROR)) {
      if (!skipBlanks()) {
        return false;
      }
      done = skip(DONE);
      inEvent = !done && (inEvent || buffer[next] == '{' || buffer[next] == '[');
      if (inEvent || done) {
        return inEvent;
      }
    }
    if (strayText.length() < MAX_STRAY_CHARS && buffer[next] != ':') {
      String line = new String(buffer, next, Math.min(lineEnd - next, MAX_STRAY_CHARS), UTF_8);
      boolean field =
          line.startsWith("event:") || line.startsWith("id:") || line.startsWith("retry:");
      strayText.append(field ? "" : line);
    }
    return false;
  }

  /** Finds the next line, or returns false at the end. The last line may lack a line feed. */
  private boolean readLine() throws IOException {
    int at = next;
    while (true) {
      byte[] bytes = buffer;
      int end = filled;
      while (at < end && bytes[at] != '\n') {
        at++;
      }
      if (at < end) {
        lineEnd = at + 1;
        return true;
      }
      at -= next;
      if (!fill()) {
        lineEnd = filled;
        return filled > 0;
      }
    }
  }

  /** Moves the unread bytes to the front of the buffer, and reads more after them. */
  private boolean fill() throws IOException {
    if (next > 0) {
      System.arraycopy(buffer, next, buffer, 0, filled - next);
      filled -= next;
      next = 0;
      lineEnd = 0;
    } else if (filled == MAX_LINE_BYTES) {
      throw new IOException("a line of the reply is longer than 16 MiB");
    } else if (filled == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * filled);
    }
    int count = body.read(buffer, filled, buffer.length - filled);
    filled += Math.max(count, 0);
    return count >= 0;
  }

  private boolean skip(byte[] word) {
    int end = next + word.length;
    boolean found =
        end <= lineEnd
            && buffer[next] == word[0]
            && Arrays.equals(buffer, next, end, word, 0, word.length);
    next = found ? end : next;
    return found;
  }

  /** Returns whether anything is left of the line. */
  private boolean skipBlanks() {
    while (next < lineEnd && (buffer[next] & 0xff) <= ' ') {
      next++;
    }
    return next < lineEnd;
  }
}
