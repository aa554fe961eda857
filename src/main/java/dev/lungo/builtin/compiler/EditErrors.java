package dev.lungo.builtin.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.IndirectCall;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Decides when edits are judged, and words the result. Errors go into the result of a reply's last
 * edit if nothing after it can change files. Otherwise, or if they take too long, they go into a
 * note after this reply or a later one.
 */
final class EditErrors implements Interceptor, Supervisor {
  private static final int MAX_LISTED = 8;

  /** No model waits after the final answer, and an error that is missed then stays in the work. */
  private static final int WAITS_AFTER_ANSWER = 5;

  private final Workspace workspace;
  private final List<ErrorSource> sources;
  private final Supplier<Duration> wait;

  /** The files for which a source gets ready once the agent has nothing else to do. */
  private final Set<Path> touched = ConcurrentHashMap.newKeySet();

  private final Set<ErrorSource> started = ConcurrentHashMap.newKeySet();

  /** What is kept for one conversation. */
  private static final class Pending {
    final Map<ErrorSource, OpenChange> changes = new ConcurrentHashMap<>();

    /** Whether the reply under way has edits that the model has not yet waited for. */
    volatile boolean edited;

    /**
     * Whether the reply under way has created a file whose source has not started. Starting it
     * would take most of the wait, so the file is judged after the next reply.
     */
    volatile boolean postponed;

    /** Whether the previous reply's edits were postponed. */
    volatile boolean due;

    /** Whether the model has waited during the reply under way. It does so only once. */
    volatile boolean waited;

    /** Whether an answer has been held back since the last edit. That too happens only once. */
    volatile boolean heldAnswer;
  }

  EditErrors(Workspace workspace, List<ErrorSource> sources, Supplier<Duration> wait) {
    this.workspace = workspace;
    this.sources = sources;
    this.wait = wait;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    ToolOutput output = next.proceed();
    Turn turn = invocation.turn();
    Effect effect =
        output.status() == ToolOutput.Status.OK ? invocation.plannedEffect().orElse(null) : null;
    if (effect instanceof Effect.Read read) {
      sourceOf(read.path()).ifPresent(source -> touched.add(read.path()));
    } else if (effect instanceof Effect.Edit edit) {
      sourceOf(edit.path()).ifPresent(source -> note(source, edit, output, pending(turn)));
    }
    Pending pending = pending(turn);
    if (!pending.edited
        || ToolTraits.of(invocation.call().name()).kind() != ToolTraits.Kind.EDIT
        || !isLastChange(invocation.call(), turn)) {
      return output;
    }
    pending.edited = false;
    pending.waited = true;
    try {
      String report = report(turn, wait.get(), false, false);
      return report.isEmpty() ? output : output.withNote(report);
    } catch (InterruptedException cancelled) {
      return output; // The edit was made, and its result must say so.
    }
  }

  @Override
  public void whileIdle(Turn turn) {
    for (Path file : List.copyOf(touched)) {
      touched.remove(file);
      Optional<ErrorSource> source = sourceOf(file);
      source.ifPresent(started::add);
      source.ifPresent(it -> it.warmUp(file, turn));
    }
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    Pending pending = pending(turn);
    boolean waited = pending.waited;
    boolean edited = pending.edited || pending.due;
    boolean postponed = pending.postponed && !edited && !waited;
    pending.waited = false;
    pending.postponed = false;
    pending.edited = false;
    pending.due = postponed;
    if (waited || postponed || pending.changes.isEmpty()) {
      return false;
    }
    boolean isAnswer = reply.calls().isEmpty();
    int waits = isAnswer && !pending.heldAnswer ? WAITS_AFTER_ANSWER : edited ? 1 : 0;
    pending.heldAnswer |= isAnswer;
    String report = report(turn, wait.get().multipliedBy(waits), true, isAnswer);
    if (!report.isEmpty()) {
      turn.add(Message.User.note(report));
    }
    // After calls the model is asked again anyway, and the other supervisors need not wait.
    return isAnswer && !report.isEmpty();
  }

  private void note(ErrorSource source, Effect.Edit edit, ToolOutput output, Pending pending) {
    pending
        .changes
        .computeIfAbsent(source, OpenChange::new)
        .add(
            edit,
            Objects.requireNonNullElse(edit.charset(), UTF_8),
            output.text().contains(SyntaxCheck.HEADING));
    pending.heldAnswer = false;
    if (edit.before() == null && !started.contains(source)) {
      touched.add(edit.path());
      pending.postponed = true;
    } else {
      pending.edited = true;
    }
  }

  private Optional<ErrorSource> sourceOf(Path file) {
    for (ErrorSource source : sources) {
      if (source.handles(file) && workspace.contains(file)) {
        return Optional.of(source);
      }
    }
    return Optional.empty();
  }

  private static Pending pending(Turn turn) {
    return turn.transcript().state(Pending.class, Pending::new);
  }

  /** Whether this is a call of the latest reply, not a nested one, and only reads follow it. */
  private static boolean isLastChange(ToolCall call, Turn turn) {
    List<Message> messages = turn.transcript().messages();
    for (int at = messages.size() - 1; at >= 0; at--) {
      if (messages.get(at) instanceof Message.Assistant reply) {
        List<ToolCall> calls = IndirectCall.unwrapped(reply);
        int last = calls.size() - 1;
        while (last > 0 && onlyReads(calls.get(last))) {
          last--;
        }
        return last >= 0 && calls.get(last).id().equals(call.id());
      }
    }
    return false;
  }

  private static boolean onlyReads(ToolCall call) {
    ToolTraits.Kind kind = ToolTraits.of(call.name()).kind();
    return kind == ToolTraits.Kind.READ || kind == ToolTraits.Kind.SEARCH;
  }

  /** The text for the model. It is empty if there is nothing to say yet. */
  private String report(Turn turn, Duration patience, boolean late, boolean isAnswer)
      throws InterruptedException {
    long start = System.nanoTime();
    List<OpenChange> changes = List.copyOf(pending(turn).changes.values());
    started.addAll(pending(turn).changes.keySet());
    changes.forEach(change -> change.start(turn));
    List<CompileError> errors = new ArrayList<>();
    int remaining = 0;
    for (OpenChange change : changes) {
      // Even with no patience, a check that has ended is worth the time that its stamp takes.
      Duration limit = patience.isZero() && change.hasFinding() ? wait.get() : patience;
      long deadline = start + (change.isBusy() && !isAnswer ? 0 : limit.toNanos());
      OpenChange.Report report =
          turn.cancellation().interruptibly(() -> change.report(deadline, turn));
      errors.addAll(report.errors());
      remaining += report.remaining();
    }
    errors.removeIf(error -> workspace.isHidden(error.file()) || (late && wasShown(error, turn)));
    StringJoiner text = new StringJoiner("\n");
    if (!errors.isEmpty()) {
      text.add(late ? "Your edits brought in compile errors:" : "Saved, with new compile errors:");
      errors.stream()
          .limit(MAX_LISTED)
          .forEach(error -> text.add(error.describe(workspace, turn::mask)));
      List<CompileError> rest = errors.subList(Math.min(MAX_LISTED, errors.size()), errors.size());
      if (!rest.isEmpty()) {
        text.add("[" + rest.size() + " more, in " + fileNames(rest) + "]");
      }
    }
    if (remaining > 0 && !(late && errors.isEmpty())) {
      text.add("[Compile errors reported earlier and still there: " + remaining + "]");
    }
    return text.toString();
  }

  private static String fileNames(List<CompileError> errors) {
    List<String> names =
        errors.stream().map(error -> error.file().getFileName().toString()).distinct().toList();
    return names.size() > MAX_LISTED ? names.size() + " files" : String.join(", ", names);
  }

  /** Whether a build or a test run of the latest reply has printed the error already. */
  private static boolean wasShown(CompileError error, Turn turn) {
    String name = error.file().getFileName().toString();
    String message = error.message().lines().findFirst().orElse("");
    List<Message> messages = turn.transcript().messages();
    for (int at = messages.size() - 1; !(messages.get(at) instanceof Message.Assistant); at--) {
      if (messages.get(at) instanceof Message.ToolResult result) {
        for (String line : result.output().text().lines().toList()) {
          if (line.contains(message)
              && (line.contains(name + ":" + error.line() + ":")
                  || line.contains(name + ":[" + error.line() + ","))) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
