package dev.lungo.builtin.shell;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The commands that go on in the background. As a supervisor, it tells the model when one ends. */
final class BackgroundJobs implements Supervisor {
  private static final int MAX_RUNNING = 32;
  private static final int MAX_ENDED = 32;

  private final Consumer<String> notices;
  private final Runnable onStart;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final Set<Job> unreported = ConcurrentHashMap.newKeySet();
  private int count;

  /** Those that a reload has spared, which run in an earlier sandbox. */
  private volatile List<Job> inherited = List.of();

  private volatile boolean toldOfInherited;

  /** {@code notices} go to the user; {@code onStart} runs whenever a command becomes a job. */
  BackgroundJobs(Consumer<String> notices, Runnable onStart) {
    this.notices = notices;
    this.onStart = onStart;
  }

  /** The tool with which the model looks after its jobs. */
  Tool tool() {
    return new JobTool(this).tool();
  }

  /** A line for each job that still runs. */
  List<String> running() {
    return jobs.stream().filter(job -> !job.hasEnded()).map(Job::title).toList();
  }

  /** Carries out the user's {@code /jobs}: nothing, {@code N}, {@code stop N} or {@code open N}. */
  String command(String arguments) throws IOException {
    List<String> words = List.of(arguments.toLowerCase(Locale.ROOT).split("\\s+", -1));
    String last = words.get(words.size() - 1);
    if (arguments.isEmpty()) {
      return list();
    } else if (words.size() > 2 || !last.matches("\\d{1,9}")) {
      throw usage();
    }
    Job job = find(Integer.valueOf(last));
    return switch (words.size() == 1 ? "show" : words.get(0)) {
      case "show" -> line(job) + "\n" + PlainText.strip(job.log.since(job.log.size() - 4000));
      case "open" -> share(job, ports(job));
      case "stop" -> {
        job.stop();
        yield line(job);
      }
      default -> throw usage();
    };
  }

  /** Stops all jobs in parallel, so that each gets its grace period to exit. */
  void close() {
    List<CompletableFuture<Job>> stopping = new ArrayList<>();
    for (Job job : jobs) {
      stopping.add(
          BackgroundThreads.call(
              "stop",
              () -> {
                job.stop();
                return job;
              }));
    }
    stopping.forEach(CompletableFuture::join);
  }

  /** Completes when those that were started here have ended. */
  CompletableFuture<Void> ownHaveEnded() {
    return CompletableFuture.allOf(
        jobs.stream()
            .filter(job -> !inherited.contains(job))
            .map(job -> job.end)
            .toArray(CompletableFuture<?>[]::new));
  }

  synchronized void takeOver(BackgroundJobs earlier) {
    inherited = List.copyOf(earlier.jobs);
    jobs.addAll(inherited);
    unreported.addAll(earlier.unreported);
    count = earlier.count;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    if (!toldOfInherited && !inherited.stream().allMatch(Job::hasEnded)) {
      toldOfInherited = true;
      turn.add(
          Message.User.note(
              "Still running in the earlier sandbox: "
                  + String.join(", ", running())
                  + ". If a new command cannot reach a job's port, stop the job and start it again."));
    }
    reportEnded(turn);
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    return reportEnded(turn) && reply.calls().isEmpty();
  }

  boolean isFull() {
    return running().size() >= MAX_RUNNING;
  }

  synchronized void add(Job job) {
    List<Job> old =
        jobs.stream().filter(one -> one.hasEnded() && !unreported.contains(one)).toList();
    jobs.removeAll(old.subList(0, Math.max(0, old.size() - MAX_ENDED)));
    unreported.add(job);
    job.detach(
        ++count,
        () -> {
          if (!job.wasStopped()) {
            notices.accept(line(job));
          }
        });
    jobs.add(job);
    onStart.run();
  }

  /** With no number, the only job that runs, or else the only one there is. */
  Job find(@Nullable Integer number) {
    List<Job> matching =
        jobs.stream()
            .filter(
                job ->
                    number == null ? jobs.size() == 1 || !job.hasEnded() : job.number() == number)
            .toList();
    if (matching.size() != 1) {
      throw new UsageException(
          (number == null ? "Say which job. " : "There is no job " + number + ". ") + list());
    }
    return matching.get(0);
  }

  String list() {
    return jobs.isEmpty()
        ? "No jobs."
        : String.join("\n", jobs.stream().map(BackgroundJobs::line).toList());
  }

  /** The job's new output and its state, for the model. */
  String report(Job job) {
    boolean justEnded = job.hasEnded() && unreported.remove(job);
    String output = job.read();
    String note =
        justEnded ? job.running.sandboxNote(Truncation.tail(output, CommandResults.END_CHARS)) : "";
    return (output.isBlank() ? "" : output.stripTrailing() + "\n")
        + (note.isEmpty() ? "" : "[" + note + "]\n")
        + ("[" + line(job) + "]");
  }

  SortedSet<Integer> ports(Job job) {
    SortedSet<Integer> ports = job.activity().ports();
    if (ports.isEmpty()) {
      throw new UsageException("Job " + job.number() + " listens on no port.");
    }
    return ports;
  }

  String share(Job job, Set<Integer> ports) throws IOException {
    StringJoiner addresses = new StringJoiner(" and ", "Job " + job.number() + " is at ", "");
    for (int port : ports) {
      addresses.add(job.share(port));
    }
    return addresses.toString();
  }

  private boolean reportEnded(Turn turn) {
    boolean reported = false;
    for (Job job : jobs) {
      if (job.hasEnded() && unreported.contains(job)) {
        turn.add(Message.User.note("A background job has ended.\n" + report(job)));
        reported = true;
      }
    }
    return reported;
  }

  private static String line(Job job) {
    return job.title() + ": " + job.state();
  }

  private static UsageException usage() {
    return new UsageException("Use /jobs, /jobs N, /jobs stop N or /jobs open N.");
  }
}
