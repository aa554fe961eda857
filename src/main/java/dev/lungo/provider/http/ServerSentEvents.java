package dev.lungo.provider.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Arrays;

/**
 * The JSON inside a stream of server-sent events, one value after another, so that one parser can
 * read it all. A body that is plain JSON passes through as it is.
 */
public final class ServerSentEvents extends InputStream {
  private static final int LONGEST_LINE = 16 << 20;
  private static final int MOST_STRAY = 4000;

  /**
   * A server that queues a request sends comments; it may do so for this many times the silence.
   */
  private static final int QUEUEING = 3;

  private static final byte[] DATA = "data:".getBytes(US_ASCII);
  private static final byte[] ERROR = "error:".getBytes(US_ASCII);
  private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);
  private static final byte[] BOM = "\ufeff".getBytes(UTF_8);

  private final InputStream body;
  private final Duration silence;
  private final StringBuilder stray = new StringBuilder();
  private byte[] buffer = new byte[8192];

  /** The buffer holds the rest of the current line from {@code next} to {@code lineEnd}. */
  private int next;

  private int lineEnd;
  private int filled;
  private boolean started;
  private boolean plain;
  private boolean inEvent;
  private boolean done;
  private long idleSince;

  public ServerSentEvents(InputStream body, Duration silence) {
    this.body = body;
    this.silence = silence;
  }

  /** The start of what was neither JSON nor part of the protocol, such as a page of HTML. */
  public String stray() {
    return stray.toString().strip();
  }

  public boolean isPlain() {
    return plain;
  }

  @Override
  public int read(byte[] into, int offset, int most) throws IOException {
    while (next == lineEnd) {
      if (done || !readLine()) {
        return -1;
      } else if (isJson()) {
        idleSince = 0;
      } else {
        next = lineEnd;
        checkPatience();
      }
    }
    int count = Math.min(most, lineEnd - next);
    System.arraycopy(buffer, next, into, offset, count);
    next += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  /** Whether the line carries JSON, at whose start this leaves {@code next}. */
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
    if (stray.length() < MOST_STRAY && buffer[next] != ':') {
      String line = new String(buffer, next, Math.min(lineEnd - next, MOST_STRAY), UTF_8);
      boolean field =
          line.startsWith("event:") || line.startsWith("id:") || line.startsWith("retry:");
      stray.append(field ? "" : line);
    }
    return false;
  }

  private void checkPatience() throws InterruptedIOException {
    long now = System.nanoTime();
    idleSince = idleSince == 0 ? now : idleSince;
    if ((now - idleSince) / QUEUEING > silence.toNanos()) {
      throw new InterruptedIOException("only keep-alive lines");
    }
  }

  /** The last line need not end in a line feed. */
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

  /** Moves the unread bytes to the front, and reads more behind them. */
  private boolean fill() throws IOException {
    if (next > 0) {
      System.arraycopy(buffer, next, buffer, 0, filled - next);
      filled -= next;
      next = 0;
      lineEnd = 0;
    } else if (filled == LONGEST_LINE) {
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
