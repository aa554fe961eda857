package dev.lungo.builtin.shell;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to stop waiting for a command that keeps running, such as a server or a watcher. It
 * also knows whether a command is still at work when its time is up. It judges by the command's
 * ports, CPU time and output, never by its name.
 */
final class JobReadiness {
  /** The first ephemeral port. The system assigns these to tests and build daemons. */
  private static final int EPHEMERAL = 32_768;

  private static final Duration SETTLED = Duration.ofSeconds(2);
  private static final Duration SETTLED_BUT_PRINTING = Duration.ofSeconds(10);
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration MAX_START = Duration.ofSeconds(15);

  /** Work counts as progress for half the timeout, but for no longer than this. */
  private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

  /** CPU time cannot be judged over less than this. */
  private static final Duration SHORTEST_SAMPLE = Duration.ofMillis(150);

  private final Job job;
  private final boolean background;
  private boolean ready;
  private Duration sampled = Duration.ZERO;
  private Duration idleSince = Duration.ZERO;
  private Duration quietSince = Duration.ZERO;
  private Duration busyAt = Duration.ZERO;
  private long printed;
  private @Nullable ProcessActivity latest;

  JobReadiness(Job job, boolean background) {
    this.job = job;
    this.background = background;
  }

  /** Samples the command if a sample is due, and says whether it is ready. */
  boolean check() {
    ProcessActivity now = sample(Duration.ofMillis(background ? 200 : 700));
    ready = now != null && (background ? hasStarted(now) : waitsForever(now));
    return ready;
  }

  boolean isReady() {
    return ready;
  }

  /**
   * Whether it has lately printed, computed, written or started a process. One that has not is
   * asleep or blocked, and more time would not help it.
   */
  boolean makesProgress(Duration timeout) {
    sample(SHORTEST_SAMPLE);
    Duration pause = Collections.min(List.of(timeout.dividedBy(2), MAX_PAUSE));
    // A program that has only started up and then blocked was busy, so that must be more recent.
    return silence().compareTo(pause) < 0 || !lasted(busyAt, pause.dividedBy(2));
  }

  /** How long it has printed nothing. */
  Duration silence() {
    return job.age().minus(quietSince);
  }

  private boolean hasStarted(ProcessActivity now) {
    return serves(now)
        || (lasted(quietSince, QUIET) && lasted(idleSince, QUIET))
        || lasted(Duration.ZERO, MAX_START);
  }

  /** Whether it does nothing but wait for requests or for changes. */
  private boolean waitsForever(ProcessActivity now) {
    return (serves(now) || now.watching())
        && !now.pausing()
        && lasted(idleSince, SETTLED)
        && (lasted(quietSince, SETTLED) || lasted(idleSince, SETTLED_BUT_PRINTING));
  }

  /** A server either listens on a fixed port or prints the port that it got. */
  private boolean serves(ProcessActivity now) {
    return now.ports().stream()
        .anyMatch(port -> port < EPHEMERAL || job.log.since(0).contains(port.toString()));
  }

  private boolean lasted(Duration since, Duration min) {
    return sampled.minus(since).compareTo(min) >= 0;
  }

  /** Null if it is too soon to look again. */
  private @Nullable ProcessActivity sample(Duration interval) {
    Duration age = job.age();
    Duration passed = age.minus(sampled);
    if (job.log.size() != printed) {
      printed = job.log.size();
      quietSince = age;
    }
    if (passed.compareTo(interval) < 0) {
      return null;
    }
    ProcessActivity now = job.activity();
    if (latest == null || !now.idleSince(latest, passed)) {
      idleSince = age;
    }
    if (latest != null && (idleSince.equals(age) || now.wroteSince(latest))) {
      busyAt = age;
    }
    sampled = age;
    latest = now;
    return now;
  }
}
