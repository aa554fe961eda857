package dev.lungo.builtin.compiler;

import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One conversation's edits, in the languages of one source, since they last brought in no error.
 * They are judged together, so an edit that mends the one before it is compared with the code as it
 * was before both.
 */
final class OpenChange {
  private final ErrorSource source;
  private final Map<Path, EditedFile> files = new LinkedHashMap<>();

  /** The errors that the model knows of, and that were still there at the last check. */
  private List<CompileError> reported = List.of();

  /** The files whose syntax errors the model has been told of since the last check. */
  private final Set<Path> unparsable = new HashSet<>();

  private boolean judged = true;

  /** Whether the check has outlasted a wait, so that files may have changed since it began. */
  private boolean overdue;

  private @Nullable CompletableFuture<Finding> check;

  /** The oldest check that has outlasted a wait and may still be running. */
  private CompletableFuture<?> slowCheck = CompletableFuture.completedFuture(true);

  /** Counts the edits, so that a check that is waiting for its turn knows when it is outdated. */
  private volatile int edits;

  /** Null bytes mean that the file does not exist. */
  private record EditedFile(SourceChange change, byte @Nullable [] written) {}

  private record Finding(List<SourceChange> changes, long stamp, List<CompileError> errors) {}

  /**
   * What to tell the model.
   *
   * @param remaining how many errors of earlier reports are still there
   */
  record Report(List<CompileError> errors, int remaining) {
    static final Report NONE = new Report(List.of(), 0);
  }

  OpenChange(ErrorSource source) {
    this.source = source;
  }

  /** Adds an edit that has been made. {@code hasSyntaxError} means that the model was told so. */
  synchronized void add(Effect.Edit edit, Charset charset, boolean hasSyntaxError) {
    Path file = edit.path();
    byte[] written = bytes(file); // A hook may have formatted it.
    EditedFile earlier = files.get(file);
    boolean continues = earlier != null && Arrays.equals(earlier.written(), edit.before());
    String before =
        earlier != null && continues ? earlier.change().before() : text(edit.before(), charset);
    if (earlier != null && !continues) {
      reported = List.of(); // After an undo, an error that returns is news.
    }
    var change = new SourceChange(file, before, text(written, charset));
    if (earlier != null || source.matters(change)) {
      files.put(file, new EditedFile(change, written));
      unparsable.remove(file);
      if (hasSyntaxError) {
        unparsable.add(file);
      }
      judged = false;
      check = null;
      edits++;
    }
  }

  /** Starts the check, unless it has started or there is nothing to check. */
  synchronized void start(Turn turn) {
    if (judged || check != null) {
      return;
    }
    // What an undo, a branch switch or the user has rewritten is no longer the model's change.
    if (files.values().removeIf(it -> !Arrays.equals(it.written(), bytes(it.change().file())))) {
      reported = List.of();
    }
    // A syntax error hides the other errors, or causes false ones. The next edit brings them up.
    if (files.isEmpty() || !unparsable.isEmpty()) {
      unparsable.clear();
      judged = true;
      return;
    }
    List<SourceChange> changes = files.values().stream().map(EditedFile::change).toList();
    int number = edits;
    check = BackgroundThreads.call("compiler", () -> find(changes, number, turn));
  }

  /** Whether the source is still busy with a check for which the model has waited in vain. */
  synchronized boolean isBusy() {
    return !slowCheck.isDone();
  }

  synchronized boolean hasFinding() {
    return check != null && check.isDone();
  }

  /**
   * The errors that the model has not been told of, if they are known by the deadline. Otherwise
   * the check goes on, and a later call returns them.
   *
   * @param deadline in terms of {@link System#nanoTime}
   */
  synchronized Report report(long deadline, Turn turn) throws InterruptedException {
    try {
      for (start(turn); check != null; start(turn)) {
        Finding finding = await(check, deadline);
        if (!overdue || finding.errors().isEmpty() || isCurrent(finding, deadline, turn)) {
          return close(finding.errors());
        }
        check = null;
      }
    } catch (TimeoutException late) {
      slowCheck = slowCheck.isDone() && check != null ? check : slowCheck;
      return Report.NONE;
    } catch (ExecutionException failed) {
      close(List.of()); // An edit works without its check. The source tells the user what failed.
    } finally {
      overdue = check != null;
    }
    return Report.NONE;
  }

  private boolean isCurrent(Finding finding, long deadline, Turn turn)
      throws InterruptedException, ExecutionException, TimeoutException {
    CompletableFuture<Long> stamp =
        BackgroundThreads.call(
            "compiler",
            () -> {
              synchronized (source) {
                return source.stamp(finding.changes(), turn);
              }
            });
    return await(stamp, deadline) == finding.stamp();
  }

  private Report close(List<CompileError> errors) {
    List<CompileError> untold = without(errors, reported, Map.of());
    reported = errors;
    judged = true;
    check = null;
    if (errors.isEmpty()) {
      files.clear();
    }
    return new Report(untold, errors.size() - untold.size());
  }

  private Finding find(List<SourceChange> changes, int number, Turn turn)
      throws IOException, InterruptedException {
    synchronized (source) {
      if (number != edits) {
        return new Finding(changes, 0, List.of()); // Nobody waits for it.
      }
      long stamp = source.stamp(changes, turn);
      List<CompileError> after = source.errorsAfter(changes, turn).stream().distinct().toList();
      Map<Path, SourceChange> byFile =
          changes.stream().collect(Collectors.toMap(SourceChange::file, change -> change));
      Set<Path> existed = new HashSet<>();
      after.forEach(error -> existed.add(error.file()));
      existed.removeIf(file -> byFile.containsKey(file) && byFile.get(file).before() == null);
      List<CompileError> before =
          existed.isEmpty() ? List.of() : source.errorsBefore(changes, existed, turn);
      List<CompileError> errors = without(after, before, byFile);
      errors.sort(Comparator.comparing(error -> !byFile.containsKey(error.file())));
      return new Finding(changes, stamp, errors);
    }
  }

  /**
   * Takes away one error for each older one with the same file and message. Where there are several
   * to choose from, it is one on a line with the same text.
   */
  private static List<CompileError> without(
      List<CompileError> errors, List<CompileError> older, Map<Path, SourceChange> changes) {
    List<CompileError> left = new ArrayList<>(errors);
    List<CompileError> moved = new ArrayList<>();
    for (CompileError old : older) {
      SourceChange change = changes.get(old.file());
      if (!removeFirst(left, old, error -> isSameLine(old, error, change))) {
        moved.add(old);
      }
    }
    moved.forEach(old -> removeFirst(left, old, error -> true));
    return left;
  }

  private static boolean removeFirst(
      List<CompileError> errors, CompileError like, Predicate<CompileError> fits) {
    for (CompileError error : errors) {
      if (error.file().equals(like.file())
          && error.message().equals(like.message())
          && fits.test(error)) {
        return errors.remove(error);
      }
    }
    return false;
  }

  private static boolean isSameLine(
      CompileError old, CompileError error, @Nullable SourceChange change) {
    return change == null
        ? old.line() == error.line()
        : line(change.before(), old.line()).equals(line(change.after(), error.line()));
  }

  private static String line(@Nullable String text, int number) {
    String whole = Objects.requireNonNullElse(text, "");
    return whole.lines().skip(Math.max(0, number - 1)).findFirst().orElse("").strip();
  }

  private static byte @Nullable [] bytes(Path file) {
    try {
      return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) ? Files.readAllBytes(file) : null;
    } catch (IOException unreadable) {
      return null;
    }
  }

  private static @Nullable String text(byte @Nullable [] bytes, Charset charset) {
    return bytes == null ? null : TextFile.of(bytes, charset).text();
  }

  private static <T> T await(CompletableFuture<T> result, long deadline)
      throws InterruptedException, ExecutionException, TimeoutException {
    return result.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
  }
}
