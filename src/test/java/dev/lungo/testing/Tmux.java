package dev.lungo.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real terminal with a shell in it, on a tmux server of its own. */
public final class Tmux implements AutoCloseable {
  public static final String ENTER = "\r";
  public static final String ESC = "\u001b";
  public static final String UP = ESC + "[A";
  public static final String DOWN = ESC + "[B";
  public static final String LEFT = ESC + "[D";
  public static final String BACKSPACE = "\u007f";

  private static final String OPTIONS =
      """
      set -g status off
      set -g history-limit 50000
      set -g default-terminal screen-256color
      """;

  private final Project project;
  private final Path folder;

  /** Starts in the project's root, with the project's environment and the prompt "$ ". */
  public Tmux(Project project, int columns, int rows) throws Exception {
    this.project = project;
    folder = Files.createTempDirectory(project.home.getParent(), "t");
    Path options = Files.writeString(folder.resolve("conf"), OPTIONS);
    tmux("-f", options, "new-session", "-d", "-x", columns, "-y", rows, "env", "PS1=$ ", "sh");
    tmux("pipe-pane", "cat > '" + folder.resolve("raw") + "'");
    await("$");
  }

  public static String ctrl(char letter) {
    return Character.toString(letter ^ 0x40);
  }

  public static String paste(String text) {
    return ESC + "[200~" + text + ESC + "[201~";
  }

  /** Sends these very bytes, in one write. */
  public void type(String keys) throws Exception {
    if (!keys.isEmpty()) { // Given no bytes, tmux would paste the previous ones again.
      tmux(
          "load-buffer",
          Files.writeString(folder.resolve("keys"), keys),
          ";",
          "paste-buffer",
          "-r");
    }
  }

  public void enter(String line) throws Exception {
    if (line.startsWith("/")) {
      confirm(line);
    } else {
      type(line + ENTER);
    }
  }

  /** Types after a pause, so that the keys are neither part of a paste nor a key's repeat. */
  public void press(String keys) throws Exception {
    Thread.sleep(800);
    type(keys);
  }

  /** Types a line and then presses Enter, as a person does. Only that can approve anything. */
  public void confirm(String line) throws Exception {
    type(line);
    press(ENTER);
  }

  /** Types each character by itself, with a pause after it. */
  public void typeSlowly(String keys, int millis) throws Exception {
    for (int at = 0; at < keys.length(); at++) {
      type(keys.substring(at, at + 1));
      Thread.sleep(millis);
    }
  }

  /**
   * Presses a key, named as in tmux, ten times a second, until the process that is returned is
   * destroyed.
   */
  public Process holdDown(String key) throws IOException {
    String loop = "while tmux -S \"$0\" send-keys " + key + "; do sleep 0.1; done";
    return new ProcessBuilder("sh", "-c", loop, folder.resolve("s").toString()).start();
  }

  /** Resizes the window, and waits until the program in it has been told. */
  public void resize(int columns, int rows) throws Exception {
    tmux("resize-window", "-x", columns, "-y", rows);
    Project.await("the new size", () -> stty("size").equals(rows + " " + columns));
  }

  public String stty(String arguments) throws Exception {
    return project.sh("stty " + arguments + " < " + variable("pane_tty")).strip();
  }

  /** The scrollback and the screen, with rows that the terminal wrapped joined again. */
  public String text() throws Exception {
    return tmux("capture-pane", "-p", "-J", "-S", "-").replaceAll("(?m) +$", "").stripTrailing();
  }

  /** The screen with its colours. */
  public String coloured() throws Exception {
    return tmux("capture-pane", "-p", "-e");
  }

  /** Every byte that has been written to the terminal. */
  public String raw() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("raw")), UTF_8);
  }

  /** The row that the cursor is on. */
  public String cursorRow() throws Exception {
    List<String> lines =
        tmux("display", "-p", "#{cursor_y}", ";", "capture-pane", "-p").lines().toList();
    return lines.get(1 + Integer.parseInt(lines.get(0)));
  }

  /** One of tmux's format variables, such as {@code cursor_x}. */
  public String variable(String name) throws Exception {
    return tmux("display", "-p", "#{" + name + "}").strip();
  }

  /** The JVM that the shell has started. */
  public ProcessHandle java() throws Exception {
    return shell()
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .findFirst()
        .orElseThrow();
  }

  /** The CPU time of all that runs in the shell. */
  public Duration cpu() throws Exception {
    return shell()
        .descendants()
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  /** How many lines hold this text. */
  public long count(String part) throws Exception {
    return text().lines().filter(line -> line.contains(part)).count();
  }

  public void await(String part) throws Exception {
    await("'" + part + "'", () -> text().contains(part));
  }

  public void awaitCursorRow(String row) throws Exception {
    await("the cursor on '" + row + "'", () -> cursorRow().equals(row));
  }

  /** As {@link Project#await}, but a failure shows the screen. */
  public void await(String what, Callable<Boolean> condition) throws Exception {
    try {
      Project.await(what, condition);
    } catch (AssertionError late) {
      throw new AssertionError("Waited for " + what + " in:\n" + text(), late);
    }
  }

  private ProcessHandle shell() throws Exception {
    return ProcessHandle.of(Long.parseLong(variable("pane_pid"))).orElseThrow();
  }

  private String tmux(Object... arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("tmux", "-u", "-S", folder.resolve("s").toString());
    Stream.of(arguments).forEach(word -> builder.command().add(word.toString()));
    builder.directory(project.root.toFile()).environment().clear();
    builder.environment().putAll(project.environment);
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  /** Ends what runs in the terminal first, so that nothing writes to the project afterwards. */
  @Override
  public void close() throws IOException {
    try {
      List<ProcessHandle> running = shell().descendants().toList();
      shell().children().forEach(ProcessHandle::destroy);
      running.forEach(
          process ->
              process
                  .onExit()
                  .completeOnTimeout(process, 5, TimeUnit.SECONDS)
                  .join()
                  .destroyForcibly());
      tmux("kill-server");
    } catch (Exception failure) {
      throw new IOException(failure);
    }
  }
}
