package dev.lungo.safety.sandbox;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A command that runs in the sandbox. */
final class SandboxedCommand implements Shell.Running {
  private static final String READ_ONLY_SIGNS =
      "(?i)read-?only (file system|database)|erofs|ebusy|resource busy|cross-device"
          + (Seatbelt.MAC ? "|operation not permitted|eperm" : "");

  private static final long TICK_MILLIS = 100;

  private final Shell.Running running;
  private final String command;
  private final GuardedPaths guarded;
  private final SandboxBackend backend;
  private final boolean network;
  private final ReadOnlyPaths readOnly;
  private final List<PortRelay> relays = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Shell.Exit> exit;
  private volatile boolean stopped;

  SandboxedCommand(
      Shell.Running running,
      String command,
      GuardedPaths guarded,
      SandboxBackend backend,
      boolean network,
      ReadOnlyPaths readOnly) {
    this.running = running;
    this.command = command;
    this.guarded = guarded;
    this.backend = backend;
    this.network = network;
    this.readOnly = readOnly;
    List<GitMirror> mirrors = guarded.mirrors();
    mirrors.forEach(GitMirror::commandStarted);
    exit =
        running
            .exit()
            .whenComplete(
                (ended, failure) -> {
                  mirrors.forEach(GitMirror::commandEnded);
                  guarded.copies().forEach(CheckedOutSettings::publish);
                });
    if (!mirrors.isEmpty()) {
      // Most commands end before this, and so need no thread.
      exit.handle((ended, failure) -> isOver())
          .completeOnTimeout(false, TICK_MILLIS, TimeUnit.MILLISECONDS)
          .thenAccept(
              over -> {
                if (!over) {
                  BackgroundThreads.run("git", this::publishWhileRunning);
                }
              });
    }
  }

  @Override
  public CompletableFuture<Shell.Exit> exit() {
    return exit;
  }

  @Override
  public List<ProcessHandle> processes() {
    return running.processes();
  }

  @Override
  public void stop() {
    relays.forEach(PortRelay::close);
    running.stop();
    if (!stopped && !isOver()) {
      sync(true);
    }
    stopped = true;
  }

  @Override
  public String sandboxNote(String errorOutput) {
    boolean failed = exit.isDone() && !exit.isCompletedExceptionally() && exit.join().status() != 0;
    List<String> notes = new ArrayList<>(List.of(guarded.setAside()));
    guarded.mirrors().forEach(mirror -> notes.add(mirror.takeNotes()));
    guarded.copies().forEach(copy -> notes.add(copy.note()));
    notes.add(GitHints.of(errorOutput));
    if (pointsAt(readOnly.during(command), errorOutput, failed)) {
      notes.add(readOnly.explainFailure(command));
    }
    notes.removeIf(String::isEmpty);
    return String.join(" ", notes);
  }

  @Override
  public boolean lostChanges() {
    boolean lost = guarded.copies().stream().anyMatch(copy -> !copy.note().isEmpty());
    for (GitMirror mirror : guarded.mirrors()) {
      lost |= mirror.takeUnsaved();
    }
    return lost;
  }

  @Override
  public int forwardPort(int port) throws IOException {
    PortRelay relay = network ? null : backend.relay(port);
    if (relay == null) {
      return port;
    }
    relays.add(relay);
    return relay.port();
  }

  /**
   * So a job's commits appear as it makes them, it sees the user's, and a crash loses little. This
   * syncs as soon as git has come to rest, and at least once a second.
   */
  private void publishWhileRunning() {
    String synced = "";
    String previous = "";
    for (int tick = 1; ; tick++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      if (stopped || isOver()) {
        return;
      }
      String now = guarded.mirrors().stream().map(GitMirror::stamp).collect(Collectors.joining());
      if (now.equals(previous) && !now.equals(synced)) {
        sync(false);
        synced = now;
      } else if (tick % 10 == 0) {
        guarded.mirrors().forEach(mirror -> mirror.sync(false));
      }
      previous = now;
    }
  }

  private void sync(boolean settled) {
    guarded.mirrors().forEach(mirror -> mirror.sync(settled));
    guarded.copies().forEach(CheckedOutSettings::publish);
  }

  /**
   * Whether the output suggests that a command could not write some read-only paths. Programs word
   * that in many ways, so a failure that names one of the paths counts too.
   */
  private static boolean pointsAt(List<Path> paths, String output, boolean failed) {
    return !paths.isEmpty()
        && (Pattern.compile(READ_ONLY_SIGNS).matcher(output).find()
            || (failed
                && paths.stream()
                    .anyMatch(path -> output.contains(String.valueOf(path.getFileName())))));
  }

  private boolean isOver() {
    return exit.isCompletedExceptionally() || (exit.isDone() && !exit.join().survivors());
  }
}
