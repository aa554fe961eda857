package dev.lungo.builtin.shell;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to stop waiting for a command that keeps running, such as a server or a watcher. It
 * judges by the command's ports, CPU time and output, never by its name.
 */
final class JobReadiness {
  /** The first ephemeral port. The system assigns these to tests and build daemons. */
  private static final int EPHEMERAL = 32_768;

  private static final Duration SETTLED = Duration.ofSeconds(2);
  private static final Duration SETTLED_BUT_PRINTING = Duration.ofSeconds(10);
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration MAX_START = Duration.ofSeconds(15);

  private final Job job;
  private final boolean background;
  private boolean ready;
  private Duration sampled = Duration.ZERO;
  private Duration idleSince = Duration.ZERO;
  private Duration quietSince = Duration.ZERO;
  private long printed;
  private @Nullable ProcessActivity latest;

  JobReadiness(Job job, boolean background) {
    this.job = job;
    this.background = background;
  }

  /** Samples the command if a sample is due, and says whether it is ready. */
  boolean check() {
    ProcessActivity now = sample();
    ready = now != null && (background ? hasStarted(now) : waitsForever(now));
    return ready;
  }

  boolean isReady() {
    return ready;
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
  private @Nullable ProcessActivity sample() {
    Duration age = job.age();
    Duration passed = age.minus(sampled);
    if (passed.toMillis() < (background ? 200 : 700)) {
      return null;
    }
    ProcessActivity now = job.activity();
    if (latest == null || !now.idleSince(latest, passed)) {
      idleSince = age;
    }
    if (job.log.size() != printed) {
      printed = job.log.size();
      quietSince = age;
    }
    sampled = age;
    latest = now;
    return now;
  }
}
