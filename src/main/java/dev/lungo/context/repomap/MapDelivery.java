package dev.lungo.context.repomap;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds a map of the repository to each conversation. The map is a note, not part of the system
 * prompt, so no request waits for it and the provider's cache stays valid. It is built while lungo
 * is idle: while the user types or the model thinks.
 */
final class MapDelivery implements Supervisor, Interceptor, AutoCloseable {
  private static final String HEADING = "Repository map, from lungo. ";
  private static final String LEGEND =
      "Folders (file counts), then the most used declarations by line:\n";
  private static final long IDLE_MILLIS = 400;

  /** With less code than this, a listing and a few reads tell more than a map. */
  private static final int MIN_FILES = 12;

  /** The map takes at most one token per this many bytes of code. */
  private static final int CODE_BYTES_PER_TOKEN = 80;

  private static final int MIN_TOKENS = 200;

  private final Path root;
  private final Supplier<MapBuilder> builder;
  private final IntSupplier tokens;
  private final Cancellation closed = new Cancellation();
  private final AtomicInteger runningCalls = new AtomicInteger();
  private volatile long lastBusy = System.nanoTime();
  private @Nullable CompletableFuture<String> pending;

  /** Whether a conversation has had its map. */
  private static final class Delivered {
    boolean already;

    Delivered(List<Message> earlier) {
      for (Message message : earlier) {
        already |= message instanceof Message.User note && note.text().startsWith(HEADING);
      }
    }
  }

  MapDelivery(Path root, Supplier<MapBuilder> builder, IntSupplier tokens) {
    this.root = root;
    this.builder = builder;
    this.tokens = tokens;
  }

  /** Starts building a map once lungo is idle, unless the conversation has one. */
  void prepare(Transcript transcript) {
    if (pending == null && !delivered(transcript).already) {
      pending = BackgroundThreads.call("map", this::draw);
    }
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    deliver(turn);
  }

  @Override
  public void whileWaiting(Turn turn) {
    lastBusy = System.nanoTime();
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    if (!reply.calls().isEmpty()) {
      deliver(turn);
    }
    return false;
  }

  /** Pauses the work on the map while a tool call runs. */
  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    runningCalls.incrementAndGet();
    try {
      return next.proceed();
    } finally {
      lastBusy = System.nanoTime();
      runningCalls.decrementAndGet();
    }
  }

  @Override
  public void close() {
    closed.cancel(new Outcome.Interrupted());
  }

  private void deliver(Turn turn) {
    lastBusy = System.nanoTime();
    prepare(turn.transcript());
    Delivered delivered = delivered(turn.transcript());
    if (!delivered.already && pending != null && pending.isDone()) {
      // A failure gives no map. The file tools will report the same problem if it matters.
      String map = pending.exceptionally(failure -> "").join();
      if (!map.isEmpty()) {
        turn.add(Message.User.note(HEADING + LEGEND + map.stripTrailing()));
      }
      delivered.already = true;
      pending = null;
    }
  }

  private String draw() throws IOException, InterruptedException {
    awaitIdle();
    closed.check();
    MapBuilder.Survey survey = builder.get().survey(root, this::awaitIdle, closed);
    long bytes = survey.code().stream().mapToLong(FileTree.Entry::size).sum();
    long usefulTokens = bytes / CODE_BYTES_PER_TOKEN;
    return survey.code().size() < MIN_FILES || usefulTokens < MIN_TOKENS
        ? ""
        : builder
            .get()
            .draw(survey, (int) Math.min(tokens.getAsInt(), usefulTokens), this::awaitIdle, closed);
  }

  private void awaitIdle() {
    long idle = TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS);
    while (!closed.isCancelled()) {
      long left = runningCalls.get() > 0 ? idle : lastBusy + idle - System.nanoTime();
      if (left <= 0) {
        return;
      }
      LockSupport.parkNanos(left);
    }
  }

  private static Delivered delivered(Transcript transcript) {
    return transcript.state(Delivered.class, () -> new Delivered(transcript.messages()));
  }
}
