package dev.lungo.history.receipt;

import dev.lungo.conversation.Receipt;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellScript.Step;
import dev.lungo.platform.text.PlainText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notes the commands of a turn, to tell which of them were checks and how those ended. */
public final class CheckTracker {
  private final Parsers parsers;
  private final List<Noted> noted = new ArrayList<>();

  /** {@code sure} says that the command as a whole is a check, whatever it looks like. */
  private record Noted(Shell.Ran ran, boolean sure) {}

  /** A check within a command. It has no status if that is hidden, or it did not finish. */
  private record Result(Step step, @Nullable Integer status, Shell.Ran ran, String folder) {
    /** A line that goes to its own folder runs in the same one each time. */
    boolean covers(Result other) {
      boolean sameLine = ran.command().equals(other.ran.command()) && ran.command().contains("cd ");
      return CheckCommands.covers(step, other.step) && (sameLine || folder.equals(other.folder));
    }

    boolean failed() {
      return status != null && status != 0;
    }
  }

  /**
   * What the commands showed.
   *
   * @param last the last that looks like a test or a build, else the last of all
   * @param warnings of other checks that failed
   */
  public record Verdict(Receipt.@Nullable Check last, List<String> warnings) {}

  CheckTracker(Parsers parsers) {
    this.parsers = parsers;
  }

  public synchronized void add(Shell.Ran ran) {
    noted.add(new Noted(ran, false));
  }

  synchronized void addVerification(String command, @Nullable Integer status, Instant began) {
    Shell.Exit exit = status == null ? null : new Shell.Exit(status, "", false);
    noted.add(new Noted(new Shell.Ran(command, exit, began, Instant.now()), true));
  }

  /** Forgets the commands. An edit outdates even a check that was under way; its own output not. */
  public synchronized Verdict take(Instant lastChange, Instant lastEdit) {
    if (noted.isEmpty()) {
      return new Verdict(null, List.of());
    }
    Shell.Ran last = noted.get(noted.size() - 1).ran;
    Integer status = last.exit() == null ? null : last.exit().worst();
    List<Result> failures = new ArrayList<>();
    Deque<String> folder = new ArrayDeque<>();
    for (Noted one : noted) {
      List<Result> results = results(one, folder);
      for (Result result : results) {
        if (result.status != null) {
          failures.removeIf(failure -> result.covers(failure));
        }
      }
      results.stream().filter(Result::failed).forEach(failures::add);
      if (!results.isEmpty()) {
        last = one.ran;
        status = worst(results);
      }
    }
    noted.clear();
    Set<String> warnings = new LinkedHashSet<>();
    for (Result failure : failures) {
      if (!failure.ran.began().equals(last.began())) {
        String command = PlainText.line(failure.ran.command(), 80);
        warnings.add("failed, and not seen to pass since: " + command + "  exit " + failure.status);
      }
    }
    boolean hidden = status == null && last.exit() != null;
    boolean stale = lastChange.isAfter(last.ended()) || lastEdit.isAfter(last.began());
    Duration took = Duration.between(last.began(), last.ended());
    return new Verdict(
        new Receipt.Check(last.command(), status, hidden, took, stale), List.copyOf(warnings));
  }

  /** Follows each {@code cd} in {@code folder}, whose names lead there from the turn's start. */
  private List<Result> results(Noted one, Deque<String> folder) {
    Shell.Exit exit = one.ran.exit();
    List<Step> steps = ShellScript.read(one.ran.command(), Map.of(), parsers).steps();
    List<Result> results = new ArrayList<>();
    for (int at = 0; at < steps.size(); at++) {
      followCd(CheckCommands.words(steps.get(at)), folder);
      if (CheckCommands.isCheck(steps.get(at)) || (one.sure && at == 0)) {
        Integer status = null;
        if (exit != null) {
          status = one.sure ? Integer.valueOf(exit.status()) : status(steps, at, exit);
        }
        results.add(new Result(steps.get(at), status, one.ran, String.join("/", folder)));
      }
    }
    return results;
  }

  /** If the words are a {@code cd}, applies it to a path that is held as a list of names. */
  private static void followCd(List<String> words, Deque<String> folder) {
    if (words.size() == 2 && words.get(0).equals("cd")) {
      if (words.get(1).startsWith("/")) {
        folder.clear();
      }
      for (String name : words.get(1).split("/")) {
        if (name.equals("..")) {
          folder.pollLast();
        } else if (!name.equals(".")) {
          folder.add(name);
        }
      }
    }
  }

  /** A failure if there is one, else unknown if any is, else a pass. */
  private static @Nullable Integer worst(List<Result> results) {
    Integer worst = 0;
    for (Result result : results) {
      if (result.failed()) {
        return result.status;
      } else if (result.status == null) {
        worst = null;
      }
    }
    return worst;
  }

  /** The status of one call of a line. It is 0 only if the line's end proves that. */
  private static @Nullable Integer status(List<Step> steps, int at, Shell.Exit exit) {
    int last = steps.size() - 1;
    int pipeline = last;
    while (pipeline > 0 && steps.get(pipeline - 1).isPiped()) {
      pipeline--;
    }
    // If the last pipeline may have been skipped, the stages may be those of an earlier one.
    boolean doubtful =
        pipeline > 0
            && steps.get(pipeline - 1).operator().equals(exit.status() == 0 ? "||" : "&&")
            && steps.subList(0, pipeline).stream().anyMatch(Step::isPiped);
    boolean staged = !doubtful && exit.stages().size() == steps.size() - pipeline;
    if (steps.get(last).operator().equals("&")) {
      return null;
    } else if (at >= pipeline && at < last && staged) {
      int own = exit.stages().get(at - pipeline);
      return own == Shell.Exit.BROKEN_PIPE ? null : own;
    }
    boolean decisive = at == 0 || !steps.get(at - 1).operator().equals("||") || exit.status() != 0;
    for (int next = at; next < last; next++) {
      decisive &= steps.get(next).operator().equals("&&") || (next >= pipeline && staged);
    }
    return decisive ? Integer.valueOf(at < pipeline ? exit.status() : exit.worst()) : null;
  }
}
