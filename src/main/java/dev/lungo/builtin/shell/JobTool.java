package dev.lungo.builtin.shell;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.safety.sandbox.network.NetworkPolicy.WaitingCall;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import java.time.Duration;
import java.util.Locale;
import java.util.SortedSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code job} tool, with which the model lists, reads, waits for, stops or shares its
 * background jobs.
 */
final class JobTool {
  private final BackgroundJobs jobs;

  enum Verb {
    LIST,
    READ,
    WAIT,
    STOP,
    SHARE
  }

  record Args(
      Verb action,
      @Nullable Integer id,
      @Doc("For wait: a regex to await in unread output.") @Nullable String pattern,
      @Doc("For wait: seconds, default 120.") @Nullable Integer timeout) {}

  JobTool(BackgroundJobs jobs) {
    this.jobs = jobs;
  }

  Tool tool() {
    return Tool.of(
        "job",
        "Background jobs: list; read new output; wait for the end or a pattern; stop;"
            + " share a server with the user's browser. You are told when one ends.",
        Args.class,
        (args, turn) -> plan(args));
  }

  private Action plan(Args args) throws ToolException {
    if (args.action() == Verb.LIST) {
      return new Action(new Effect.Internal("list"), call -> ToolOutput.ok(jobs.list()));
    }
    Job job = jobs.find(args.id());
    if (args.action() == Verb.SHARE) {
      return share(job);
    }
    Pattern pattern = compile(args.pattern());
    Duration timeout = RunCommandTool.timeout(args.timeout());
    return new Action(
        new Effect.Internal(args.action().name().toLowerCase(Locale.ROOT) + " " + job.title()),
        call -> {
          if (args.action() == Verb.STOP) {
            job.stop();
          } else if (args.action() == Verb.WAIT || pattern != null) {
            return await(job, pattern, timeout, call);
          }
          return report(job);
        });
  }

  private ToolOutput report(Job job) {
    ToolOutput output = ToolOutput.ok(jobs.report(job));
    String network = job.connections.takeNotes();
    return network.isEmpty() ? output : output.withNote("[" + network + "]");
  }

  private Action share(Job job) {
    SortedSet<Integer> ports = jobs.ports(job);
    String numbers = ports.stream().map(String::valueOf).collect(Collectors.joining(","));
    String description = "let this machine's browser reach port " + numbers + " of " + job.title();
    return new Action(
        new Effect.External("share:" + numbers, description, false, ""),
        call -> ToolOutput.ok(jobs.share(job, ports)));
  }

  private ToolOutput await(Job job, @Nullable Pattern pattern, Duration timeout, Invocation call)
      throws InterruptedException {
    LiveOutput progress = new LiveOutput(job.log, job.log.size(), call::progress);
    if (pattern != null && job.log.hasShown(pattern)) {
      return report(job)
          .withNote(
              "[The pattern is in output that you already have. Wait again for a new match.]");
    }
    job.log.lookFor(pattern);
    job.await(
        () -> job.hasEnded() || job.log.hasMatched(), timeout, progress, WaitingCall.of(call));
    boolean missed = pattern != null && !job.log.hasMatched();
    job.log.lookFor(null);
    call.turn().cancellation().check();
    ToolOutput output = report(job);
    return missed ? output.withNote("[The pattern did not appear.]") : output;
  }

  private static @Nullable Pattern compile(@Nullable String pattern) throws ToolException {
    if (pattern == null || pattern.isEmpty()) {
      return null;
    } else if (pattern.length() > 500 || pattern.matches("(?s).*\\{\\d.*\\).*\\{\\d.*")) {
      throw new ToolException("The pattern is too large. Wait for a few plain words.");
    }
    try {
      return Pattern.compile(pattern, Pattern.MULTILINE);
    } catch (PatternSyntaxException invalid) {
      throw new ToolException(
          "The pattern is no regex: " + invalid.getDescription() + ".", invalid);
    }
  }
}
