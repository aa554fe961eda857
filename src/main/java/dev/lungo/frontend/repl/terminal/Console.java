package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lungo.frontend.repl.text.Palette;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs the one thread that owns the terminal. Keys, signals and updates from other threads reach it
 * as tasks, and it draws a frame after each batch of them. Only {@link #post}, {@link #room} and
 * {@link #close} may be called from another thread.
 */
public final class Console implements AutoCloseable {

  private static final int FRAME_MILLIS = 20;

  /** How long a terminal may take to answer a query. Some never do. */
  private static final int REPLY_MILLIS = 1000;

  /** After so long without a key, the terminal may have switched between light and dark. */
  private static final int THEME_MILLIS = 60_000;

  private final TerminalDevice device;
  private final DivertedInput input;
  private final KeyReader keys;
  private final PasteDetector pastes;
  private final KeyClock clock = new KeyClock();
  private final TerminalOutput output;
  private final ResizeHandler resizes;
  private final Map<String, String> environment;
  private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
  private final Queue<Task> awaitingKeyboard = new ArrayDeque<>();
  private volatile boolean childHasTerminal;
  private @Nullable PseudoTerminal lent;
  private boolean running = true;
  private long earliestFrame;
  private long nextFrame;
  private long lastKey;

  /** The application that the console draws and passes keys to. */
  public interface App {
    void press(KeyPress key) throws IOException;

    /** Called after each batch of keys and tasks, before the next frame. */
    default void afterTasks() {}

    LiveFrame frame(LiveFrame.Room room);
  }

  /** Work for the console's thread. If it throws, {@link #run} does. */
  @FunctionalInterface
  public interface Task {
    void run() throws IOException;
  }

  public Console(
      TerminalDevice device, InputStream in, OutputStream out, Map<String, String> environment)
      throws IOException {
    this.device = device;
    this.input = new DivertedInput(in);
    this.keys = new KeyReader(input, clock);
    this.pastes = new PasteDetector(keys);
    this.output = new TerminalOutput(device, out, environment);
    this.resizes = new ResizeHandler(output);
    this.environment = environment;
  }

  /**
   * Shows the app until {@link #stop}.
   *
   * @param whenShown runs once the first frame is on the screen
   */
  public void run(App app, Runnable whenShown) throws IOException, InterruptedException {
    output.acquire();
    BackgroundThreads.run("keys", () -> readKeys(app));
    output.show(app.frame(room()));
    whenShown.run();
    output.askBackground();
    BackgroundThreads.run("signals", () -> listen(app));
    while (running) {
      nextFrame = resizes.check(now());
      output.show(app.frame(room()));
      runTasks();
      app.afterTasks();
    }
  }

  /** Waits for a task or for the next frame. Tasks that arrive close together share one frame. */
  private void runTasks() throws IOException, InterruptedException {
    earliestFrame = now() + FRAME_MILLIS;
    Task task =
        nextFrame == ResizeHandler.NEVER
            ? tasks.take()
            : tasks.poll(nextFrame - now(), MILLISECONDS);
    long latest = now() + 2 * FRAME_MILLIS;
    while (task != null) {
      task.run();
      task = running && now() < latest ? tasks.poll(earliestFrame - now(), MILLISECONDS) : null;
    }
  }

  public void post(Task task) {
    tasks.add(task);
  }

  public void stop() {
    running = false;
  }

  /** Milliseconds since the console was opened. */
  public long now() {
    return clock.millis();
  }

  /**
   * Asks for another frame within this time, even if nothing happens. Call it while making a frame.
   */
  public void redrawIn(long millis) {
    nextFrame = Math.min(nextFrame, now() + millis);
  }

  public LiveFrame.Room room() {
    return output.room();
  }

  /** The terminal's height. */
  public int screenRows() {
    return output.size().getRows();
  }

  public Palette palette() {
    return output.palette();
  }

  /** How long ago the last key was pressed. */
  public long idleMillis() {
    return now() - lastKey;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** Adds a line to the scrollback, where it can no longer be changed. */
  public void print(StyledLine line) {
    output.print(line);
  }

  public void bell() throws IOException {
    output.control("\u0007");
  }

  /**
   * Writes a hook's sequences, and returns true, if they only ring the bell, set the title (OSC 0
   * to 2) or post a notification (OSC 9, 99 and 777). ConEmu can run a program by other numbers
   * after 9.
   */
  public boolean signal(String codes) throws IOException {
    String allowed =
        "\u001b](?:[012];|9;(?:4;|(?!\\d+(?:;|\\p{Cc})))|99;|777;notify;)\\P{Cc}*+(?:\u0007|\u001b\\\\)|\u0007";
    boolean harmless = codes.replaceAll(allowed, "").isEmpty();
    if (harmless) {
      output.control(codes);
    }
    return harmless;
  }

  /** Asks the terminal to put this text on its clipboard (OSC 52). Not every terminal does. */
  public void setClipboard(String text) throws IOException {
    output.control(
        "\u001b]52;c;" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "\u0007");
  }

  /** Clears the screen. What was on it is still in the scrollback. */
  public void scrollAway() throws IOException {
    output.scrollAway();
  }

  /** Keeps what is typed off a plain screen, where the terminal would show it. */
  public void hideTyping(boolean hidden) throws IOException {
    output.hideTyping(hidden);
  }

  /**
   * Runs a task while no thread reads keys, so that it can {@link #runInForeground}. A read cannot
   * be interrupted, so the terminal is asked a question, and the reading stops at its answer.
   */
  public void withKeyboard(Task task) throws IOException {
    awaitingKeyboard.add(task);
    output.askCursor();
    CompletableFuture.delayedExecutor(REPLY_MILLIS, MILLISECONDS)
        .execute(() -> post(this::handOverKeyboard));
  }

  private void handOverKeyboard() throws IOException {
    while (!awaitingKeyboard.isEmpty()) {
      awaitingKeyboard.remove().run();
    }
  }

  /**
   * Lets a shell command have the terminal until it ends, and returns whether it succeeded. Call it
   * from {@link #withKeyboard}, or for a key that {@link KeyPress#mayStartProgram}.
   */
  public boolean runInForeground(String script, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", script, "sh").inheritIO();
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    childHasTerminal = true;
    output.release();
    try {
      return builder.start().onExit().join().exitValue() == 0;
    } finally {
      output.acquire();
      childHasTerminal = false;
    }
  }

  /**
   * Gives the keys and the screen to a new pseudo-terminal until {@link #takeBack}. It is empty on
   * a plain screen, and without the native library.
   */
  public Optional<PseudoTerminal> lend() throws IOException {
    lent = output.lend().orElse(null);
    input.divertTo(lent);
    return Optional.ofNullable(lent);
  }

  public void takeBack() throws IOException {
    PseudoTerminal ended = lent;
    if (ended != null) {
      lent = null;
      input.divertTo(null);
      ended.finish();
      output.takeBack(ended);
    }
  }

  private void resized() throws IOException {
    PseudoTerminal command = lent;
    if (command == null) {
      resizes.begin(now());
    } else {
      output.measureScreen();
      command.resize(output.size());
    }
  }

  /** Restores the terminal to its original modes. */
  @Override
  public void close() {
    output.close();
  }

  private void readKeys(App app) {
    boolean plain = room().plain();
    Semaphore handled = new Semaphore(0);
    try {
      for (KeyPress key = read(plain); key.name() != KeyPress.Name.CLOSED; key = read(plain)) {
        KeyPress pressed = key;
        post(() -> dispatch(pressed, app));
        if (key.mayStartProgram() || key.name() == KeyPress.Name.CURSOR_REPORT) {
          post(handled::release);
          handled.acquire();
        }
      }
    } catch (IOException | InterruptedException hungUp) {
      // The same as the end of input.
    }
    post(() -> app.press(new KeyPress(KeyPress.Name.CLOSED)));
  }

  private KeyPress read(boolean plain) throws IOException, InterruptedException {
    if (!plain) {
      return pastes.next();
    }
    KeyPress line = keys.line();
    if (line.name() == KeyPress.Name.CLOSED) {
      return line;
    }
    output.editLines(false); // Otherwise the terminal would hold back a paste's last line.
    try {
      return keys.withRest(line);
    } finally {
      output.editLines(true);
    }
  }

  private void dispatch(KeyPress key, App app) throws IOException {
    if (key.name() == KeyPress.Name.CURSOR_REPORT) {
      resizes.report(CursorPosition.parse(key.text()), now());
      handOverKeyboard();
    } else if (key.name() == KeyPress.Name.BACKGROUND_REPORT) {
      output.setBackground(key.text());
    } else {
      if (key.name() == KeyPress.Name.TEXT && idleMillis() > THEME_MILLIS) {
        output.askBackground();
      }
      lastKey = now();
      earliestFrame = 0; // What is typed shows at once.
      resizes.hurry();
      if (key.name() != KeyPress.Name.PASTE || key.text().endsWith("\n")) {
        output.lineEntered();
      }
      app.press(key);
    }
  }

  /**
   * Handles signals. Ctrl-C arrives as a signal on a plain screen. It also does while another
   * program has the terminal, and is then ignored, as it is meant for that program.
   */
  private void listen(App app) {
    device.on("WINCH", () -> post(this::resized));
    device.on(
        "INT",
        () ->
            post(
                childHasTerminal ? () -> {} : () -> app.press(new KeyPress(KeyPress.Name.CTRL_C))));
  }
}
