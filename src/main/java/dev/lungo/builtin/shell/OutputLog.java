package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.lungo.platform.files.SavedOutput;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects a command's output in constant memory. The most recent output stays in a buffer. Once
 * the output that the model has not read is too long to send, it is also written to a file.
 */
final class OutputLog extends OutputStream {
  /** The most bytes that are sent uncut. */
  static final int MAX_UNCUT_BYTES = 12_000;

  private static final int SLICE = 8192;

  private final Workspace workspace;
  private final byte[] recent = new byte[32_768];
  private final Set<String> patternsAsked = new HashSet<>();
  private int buffered;
  private long total;
  private long taken;
  private long lines;
  private @Nullable Overflow overflow;
  private @Nullable Pattern awaited;
  private boolean matched;

  OutputLog(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    for (int at = 0; at < length; at += SLICE) {
      append(bytes, offset + at, Math.min(SLICE, length - at));
    }
  }

  synchronized long size() {
    return total;
  }

  /** The text after the first {@code offset} bytes, as far as it is still in memory. */
  synchronized String since(long offset) {
    int count = (int) Math.min(buffered, total - offset);
    return new String(recent, buffered - count, count, UTF_8);
  }

  /** Passes on the complete characters after {@code offset}, and returns where they end. */
  long relay(long offset, Consumer<String> to) {
    String text;
    long end;
    synchronized (this) {
      int start = buffered - (int) Math.min(buffered, total - offset);
      int stop = buffered;
      while (stop > start && recent[stop - 1] < 0) {
        stop--;
      }
      text = new String(recent, start, stop - start, UTF_8);
      end = total - (buffered - stop);
    }
    if (!text.isEmpty()) {
      to.accept(PlainText.strip(text));
    }
    return end;
  }

  /** The output that the model has not read, cut if it is long. It counts as read from now on. */
  synchronized String take(boolean succeeded) {
    String text = since(taken);
    if (overflow != null) {
      overflow.close();
      OutputExcerpt excerpt = new OutputExcerpt(overflow.start, text, total - taken, lines);
      if (!succeeded) {
        text = excerpt.withErrors(overflow.where(), overflow.read());
      } else {
        text = excerpt.isLog() ? excerpt.brief(overflow.where()) : excerpt.page(overflow.where());
      }
    }
    overflow = null;
    taken = total;
    lines = 0;
    return PlainText.strip(text);
  }

  /**
   * Whether the pattern occurs only in output that the model has already read. This is true at most
   * once per pattern: a second wait is for the next match, such as a watcher's next "compiled".
   */
  synchronized boolean hasShown(Pattern pattern) {
    return patternsAsked.add(pattern.pattern())
        && overflow == null
        && pattern.matcher(PlainText.strip(since(0))).find()
        && !pattern.matcher(PlainText.strip(since(taken))).find();
  }

  /** Looks for a pattern in the unread output and in all that follows; null stops looking. */
  synchronized void lookFor(@Nullable Pattern pattern) {
    awaited = pattern;
    matched = matches(since(taken)) || (overflow != null && matches(overflow.read()));
  }

  synchronized boolean hasMatched() {
    return matched;
  }

  private boolean matches(String text) {
    return awaited != null && awaited.matcher(PlainText.strip(text)).find();
  }

  private void append(byte[] bytes, int offset, int length) {
    int dropped = Math.max(0, buffered + length - recent.length);
    System.arraycopy(recent, dropped, recent, 0, buffered - dropped);
    System.arraycopy(bytes, offset, recent, buffered - dropped, length);
    buffered += length - dropped;
    total += length;
    for (int at = offset; at < offset + length; at++) {
      lines += bytes[at] == '\n' ? 1 : 0;
    }
    if (overflow != null) {
      overflow.write(bytes, offset, length);
    } else if (total - taken > MAX_UNCUT_BYTES) {
      int unread = (int) (total - taken);
      overflow = new Overflow(workspace, since(taken));
      overflow.write(recent, buffered - unread, unread);
    }
    if (awaited != null && !matched) {
      matched = matches(since(Math.max(taken, total - length - 1024)));
    }
  }

  /**
   * The file that holds long output. If the disk is full, the file is lost but the command goes on.
   */
  private static final class Overflow {
    private static final int MAX_SCANNED = 4 << 20;

    final String start;
    private @Nullable Path file;
    private String name = "";
    private OutputStream out = OutputStream.nullOutputStream();
    private long written;
    private String failure = "";

    Overflow(Workspace workspace, String start) {
      this.start = start;
      try {
        Path created = workspace.saved().create();
        out = new FileOutputStream(created.toFile());
        name = workspace.display(created);
        file = created;
      } catch (IOException unwritable) {
        failure = ErrorMessages.describe(unwritable);
      }
    }

    void write(byte[] bytes, int offset, int length) {
      try {
        if (failure.isEmpty() && written < SavedOutput.MAX_FILE_BYTES) {
          out.write(bytes, offset, (int) Math.min(length, SavedOutput.MAX_FILE_BYTES - written));
        }
      } catch (IOException full) {
        failure = ErrorMessages.describe(full);
      }
      written += length;
    }

    void close() {
      try {
        out.close();
      } catch (IOException full) {
        failure = ErrorMessages.describe(full);
      }
    }

    String where() {
      if (!failure.isEmpty()) {
        return "it could not be saved: " + failure;
      }
      return written > SavedOutput.MAX_FILE_BYTES
          ? "read_file " + name + " has the first " + (SavedOutput.MAX_FILE_BYTES >> 20) + " MiB"
          : "read_file " + name + " has all";
    }

    /** As much of the file's start as is worth searching. */
    String read() {
      try (InputStream in =
          file == null ? InputStream.nullInputStream() : Files.newInputStream(file)) {
        return new String(in.readNBytes(MAX_SCANNED), UTF_8);
      } catch (IOException pruned) {
        return start;
      }
    }
  }
}
