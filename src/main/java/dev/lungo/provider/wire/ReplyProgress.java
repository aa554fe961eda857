package dev.lungo.provider.wire;

import dev.lungo.platform.text.TokenEstimate;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;

/**
 * Follows what the model has written so far, and ends a stream that is alive but says nothing.
 * Comments, pings, empty deltas and white space keep the connection's own timeout from firing, so
 * they do not count here.
 */
final class ReplyProgress {
  /** A server that sends signs of life may have the request in a queue, so it gets more time. */
  static final int ALIVE_FACTOR = 3;

  /** The most that a timeout is ever stretched, for work that is known to be slow and silent. */
  static final int BUSY_FACTOR = 12;

  private final StringBuilder written = new StringBuilder();
  private long promptTokensRead;
  private boolean advanced = true;
  private boolean busy;
  private boolean ended;

  /** Adds text, reasoning or a call's arguments. */
  void wrote(String piece) {
    written.append(piece);
    advanced |= !piece.isBlank();
  }

  /** Notes progress that is not text, such as a piece of encrypted reasoning. */
  void advance() {
    advanced = true;
  }

  /** Notes how much of the prompt the server has read. */
  void readPrompt(long tokens) {
    advanced |= tokens > promptTokensRead;
    promptTokensRead = Math.max(promptTokensRead, tokens);
  }

  /** Whether the server has opened a part of the reply that it may hold back, such as reasoning. */
  void setBusy(boolean open) {
    busy = open;
  }

  /** Ends the stream at its last event, since a gateway may keep the connection open after it. */
  void end() {
    ended = true;
  }

  /** An estimate, for servers that report no usage. */
  long tokens() {
    return TokenEstimate.of(written.toString());
  }

  /**
   * The same stream, which throws once it has gone too long without progress.
   *
   * @param timeout the user's setting
   * @param silence how long this request may get no bytes at all
   */
  InputStream watch(InputStream body, Duration timeout, Duration silence) {
    return new FilterInputStream(body) {
      private long idleSince;

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (ended) {
          return -1;
        }
        long now = System.nanoTime();
        idleSince = advanced ? now : idleSince;
        advanced = false;
        long limit = timeout.toNanos() * (busy ? BUSY_FACTOR : ALIVE_FACTOR);
        if (now - idleSince > Math.max(limit, silence.toNanos())) {
          throw new InterruptedIOException("the stream says nothing");
        }
        return super.read(into, offset, length);
      }
    };
  }
}
