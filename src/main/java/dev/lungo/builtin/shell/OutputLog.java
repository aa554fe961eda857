package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Collects a command's output in constant memory: the most recent part for the screen and for
 * waiting on a pattern, and the {@link UnreadOutput} for the model. That is in several parts if a
 * line both reads and checks, as {@code cat a.py && pytest} does.
 */
final class OutputLog extends OutputStream {
  private static final int RECENT_BYTES = 32_768;

  /** A pattern is looked for in pieces of this size, each with a little of what came before. */
  private static final int SLICE = 8192;

  private static final int OVERLAP = 1024;

  /** How much of the unread output is searched when a wait for a pattern begins. */
  private static final int MAX_SEARCHED_BYTES = 4 << 20;

  /** A loop may start a check many times. Its later output all goes to one part. */
  private static final int MAX_PARTS = 8;

  private final Workspace workspace;
  private final BooleanSupplier inCheck;
  private final RecentBytes recent = new RecentBytes(RECENT_BYTES);
  private final Set<String> patternsAsked = new HashSet<>();
  private final List<UnreadOutput> unread = new ArrayList<>();
  private long total;
  private long taken;
  private @Nullable Pattern awaited;
  private boolean matched;

  OutputLog(Workspace workspace, BooleanSupplier inCheck) {
    this.workspace = workspace;
    this.inCheck = inCheck;
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    boolean ofCheck = inCheck.getAsBoolean();
    int last = unread.size() - 1;
    if (last < 0 || (unread.get(last).ofCheck != ofCheck && unread.size() < MAX_PARTS)) {
      unread.add(++last, new UnreadOutput(workspace, ofCheck));
    }
    for (int at = 0; at < length; at += SLICE) {
      int count = Math.min(SLICE, length - at);
      recent.add(bytes, offset + at, count);
      unread.get(last).write(bytes, offset + at, count);
      total += count;
      if (awaited != null && !matched) {
        matched = matches(awaited, since(Math.max(taken, total - count - OVERLAP)));
      }
    }
  }

  synchronized long size() {
    return total;
  }

  /** The text after the first {@code offset} bytes, as far as it is recent. */
  synchronized String since(long offset) {
    return new String(recent.last(total - offset), UTF_8);
  }

  /** Passes on the complete characters after {@code offset}, and returns where they end. */
  long relay(long offset, Consumer<String> to) {
    byte[] bytes;
    long end;
    synchronized (this) {
      bytes = recent.last(total - offset);
      end = total;
    }
    int stop = bytes.length;
    while (stop > 0 && bytes[stop - 1] < 0) {
      stop--;
    }
    if (stop > 0) {
      to.accept(PlainText.strip(new String(bytes, 0, stop, UTF_8)));
    }
    return end - (bytes.length - stop);
  }

  /** What {@code excerpt} makes of the unread output, which counts as read from now on. */
  String take(Function<List<UnreadOutput>, String> excerpt) {
    List<UnreadOutput> parts;
    synchronized (this) {
      parts = List.copyOf(unread);
      unread.clear();
      taken = total;
    }
    try {
      return excerpt.apply(parts);
    } finally {
      parts.forEach(UnreadOutput::close);
    }
  }

  /**
   * Whether the pattern occurs only in output that the model has already read. This is true at most
   * once per pattern: a second wait is for the next match, such as a watcher's next "compiled".
   */
  synchronized boolean hasShown(Pattern pattern) {
    return patternsAsked.add(pattern.pattern())
        && total - taken < RECENT_BYTES
        && matches(pattern, since(0))
        && !matches(pattern, since(taken));
  }

  /** Looks for a pattern in the unread output and in all that follows; null stops looking. */
  synchronized void lookFor(@Nullable Pattern pattern) {
    awaited = pattern;
    matched = false;
    for (UnreadOutput part : unread) {
      if (pattern != null && !matched) {
        matched =
            matches(pattern, part.end())
                || (!part.isInMemory() && matches(pattern, part.save().start(MAX_SEARCHED_BYTES)));
      }
    }
  }

  synchronized boolean hasMatched() {
    return matched;
  }

  private static boolean matches(Pattern pattern, String text) {
    return pattern.matcher(PlainText.strip(text)).find();
  }
}
