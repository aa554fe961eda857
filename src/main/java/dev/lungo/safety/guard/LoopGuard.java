package dev.lungo.safety.guard;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.tool.IndirectCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Warns and then stops a model that repeats the same steps with the same results. A new argument or
 * a new result counts as progress, and so does waiting for a job.
 */
final class LoopGuard implements Supervisor {
  private static final int MAX_CYCLE = 6;

  /** How many rounds cause the warning. Twice as many stop the turn. */
  private static final int FAILING_ROUNDS = 3;

  private static final int SUCCEEDING_ROUNDS = 5;

  /** The latest steps of one conversation, since the user last spoke. */
  private static final class RecentSteps {
    final List<StepFingerprint> steps = new ArrayList<>();

    /** For each cycle length n, how many steps in a row have repeated the step n places earlier. */
    final int[] runs = new int[MAX_CYCLE + 1];

    void add(StepFingerprint step) {
      for (int cycle = 1; cycle <= MAX_CYCLE; cycle++) {
        boolean again = cycle <= steps.size() && step.repeats(steps.get(cycle - 1));
        runs[cycle] = again ? runs[cycle] + 1 : 0;
      }
      steps.add(0, step);
      steps.subList(Math.min(steps.size(), MAX_CYCLE), steps.size()).clear();
    }
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    if (reply.calls().isEmpty()) {
      return false;
    }
    RecentSteps recent = turn.transcript().state(RecentSteps.class, RecentSteps::new);
    List<Message> messages = turn.transcript().messages();
    int at = messages.size() - 1;
    List<Message.ToolResult> results = new ArrayList<>();
    for (; at > 0 && !(messages.get(at) instanceof Message.Assistant); at--) {
      if (messages.get(at) instanceof Message.ToolResult result) {
        results.add(0, result);
      }
    }
    if (followsTheUser(messages, at)) {
      recent.steps.clear();
    }
    recent.add(new StepFingerprint(IndirectCall.unwrapped(reply), results));
    for (int cycle = 1; cycle <= MAX_CYCLE; cycle++) {
      if (recent.runs[cycle] >= cycle
          && handleCycle(recent.steps.subList(0, cycle), recent.runs[cycle], turn)) {
        break;
      }
    }
    return false; // The model must answer the results anyway, so other supervisors need not wait.
  }

  /** Handles a cycle that has been repeated for {@code run} steps. Returns whether it is a loop. */
  private static boolean handleCycle(List<StepFingerprint> cycle, int run, Turn turn) {
    int allowedRounds =
        cycle.stream().anyMatch(StepFingerprint::failed) ? FAILING_ROUNDS : SUCCEEDING_ROUNDS;
    int rounds = 1 + run / cycle.size();
    if (rounds < allowedRounds || cycle.stream().anyMatch(StepFingerprint::waits)) {
      return false;
    }
    String tools =
        cycle.stream().flatMap(StepFingerprint::tools).distinct().collect(Collectors.joining(", "));
    String what = "the same calls (" + tools + ") " + rounds + " times with the same results";
    if (rounds >= 2 * allowedRounds) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "Stopped: the model made " + what + ". Give it a hint, or another model."));
    } else if (rounds == allowedRounds && run % cycle.size() == 0) {
      turn.add(
          Message.User.note(
              "You have made "
                  + what
                  + ". Try another way, or say what blocks you; more repeats end the turn. To"
                  + " wait or repeat on purpose, use sleep or a shell loop."));
      turn.notice("The model is repeating itself, and has been told so.");
    }
    return true;
  }

  private static boolean followsTheUser(List<Message> messages, int reply) {
    for (int at = reply - 1; at >= 0 && messages.get(at) instanceof Message.User user; at--) {
      if (user.typed()) {
        return true;
      }
    }
    return false;
  }
}
