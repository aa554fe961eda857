package dev.lungo.context.repomap;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.FileTree;
import dev.lungo.platform.process.BackgroundThreads;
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
 * Gives each conversation a map of the repository, as a note, so that no request waits for it and
 * none changes. It is drawn in the lulls: while the user types, or the model thinks.
 */
final class MapDelivery implements Supervisor, Interceptor, AutoCloseable {
  private static final String HEADING = "Repository map, from lungo. ";
  private static final String LEGEND =
      "Folders (file counts), then the most used declarations by line:\n";
  private static final long LULL_MILLIS = 400;

  /** With less code than this, a listing and a few reads tell more than a map. */
  private static final int FEWEST_FILES = 12;

  /** The map takes at most one token for so many bytes of code. */
  private static final int BYTES_A_TOKEN = 80;

  private static final int FEWEST_TOKENS = 200;

  private final Path root;
  private final Supplier<MapBuilder> mapper;
  private final IntSupplier tokens;
  private final Cancellation closed = new Cancellation();
  private final AtomicInteger runningCalls = new AtomicInteger();
  private volatile long lastBusy = System.nanoTime();
  private @Nullable CompletableFuture<String> drawing;

  /** Whether a conversation has had its map. */
  private static final class Given {
    boolean already;

    Given(List<Message> earlier) {
      for (Message message : earlier) {
        already |= message instanceof Message.User note && note.text().startsWith(HEADING);
      }
    }
  }

  public MapDelivery(Path root, Supplier<MapBuilder> mapper, IntSupplier tokens) {
    this.root = root;
    this.mapper = mapper;
    this.tokens = tokens;
  }

  /** Starts on a map, at the next lull, unless the conversation has one. */
  public void prepare(Transcript transcript) {
    if (drawing == null && !given(transcript).already) {
      drawing = BackgroundThreads.call("map", this::draw);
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

  /** Keeps the drawing out of the way of the model's calls. */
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
    Given given = given(turn.transcript());
    if (!given.already && drawing != null && drawing.isDone()) {
      String map = drawing.exceptionally(failure -> "").join(); // The tools will say what is wrong.
      if (!map.isEmpty()) {
        turn.add(Message.User.note(HEADING + LEGEND + map.stripTrailing()));
      }
      given.already = true;
      drawing = null;
    }
  }

  private String draw() throws IOException, InterruptedException {
    awaitLull();
    closed.check();
    MapBuilder.Survey survey = mapper.get().survey(root, this::awaitLull, closed);
    long bytes = survey.code().stream().mapToLong(FileTree.Entry::size).sum();
    long worth = bytes / BYTES_A_TOKEN;
    return survey.code().size() < FEWEST_FILES || worth < FEWEST_TOKENS
        ? ""
        : mapper
            .get()
            .draw(survey, (int) Math.min(tokens.getAsInt(), worth), this::awaitLull, closed);
  }

  private void awaitLull() {
    long lull = TimeUnit.MILLISECONDS.toNanos(LULL_MILLIS);
    while (!closed.isCancelled()) {
      long left = runningCalls.get() > 0 ? lull : lastBusy + lull - System.nanoTime();
      if (left <= 0) {
        return;
      }
      LockSupport.parkNanos(left);
    }
  }

  private static Given given(Transcript transcript) {
    return transcript.state(Given.class, () -> new Given(transcript.messages()));
  }
}
