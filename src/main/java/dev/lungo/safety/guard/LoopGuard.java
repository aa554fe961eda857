package dev.lungo.safety.guard;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Nudges, then stops, a model that goes round the same steps with the same results. A new argument
 * or a new result is progress, and so is waiting for a job.
 */
public final class LoopGuard implements Supervisor {
  private static final int LONGEST_CYCLE = 6;

  /** Rounds until the nudge; the stop comes after as many again. */
  private static final int FAILING_ROUNDS = 3;

  private static final int SUCCEEDING_ROUNDS = 5;

  /** The latest steps of one conversation, since the user last spoke. */
  private static final class Trail {
    final List<StepFingerprint> steps = new ArrayList<>();

    /** For each length of cycle, how many steps in a row have repeated the one so far back. */
    final int[] runs = new int[LONGEST_CYCLE + 1];

    void add(StepFingerprint step) {
      for (int cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
        boolean again = cycle <= steps.size() && step.repeats(steps.get(cycle - 1));
        runs[cycle] = again ? runs[cycle] + 1 : 0;
      }
      steps.add(0, step);
      steps.subList(Math.min(steps.size(), LONGEST_CYCLE), steps.size()).clear();
    }
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    if (reply.calls().isEmpty()) {
      return false;
    }
    Trail trail = turn.transcript().state(Trail.class, Trail::new);
    List<Message> messages = turn.transcript().messages();
    int at = messages.size() - 1;
    List<Message.ToolResult> results = new ArrayList<>();
    for (; at > 0 && !(messages.get(at) instanceof Message.Assistant); at--) {
      if (messages.get(at) instanceof Message.ToolResult result) {
        results.add(0, result);
      }
    }
    if (followsTheUser(messages, at)) {
      trail.steps.clear();
    }
    trail.add(new StepFingerprint(reply.calls(), results));
    for (int cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
      if (trail.runs[cycle] >= cycle
          && judge(trail.steps.subList(0, cycle), trail.runs[cycle], turn)) {
        break;
      }
    }
    return false; // The model has results to answer in any case, and other news need not wait.
  }

  /** Acts on a cycle that has been repeated for {@code run} steps. Says whether it is a loop. */
  private static boolean judge(List<StepFingerprint> cycle, int run, Turn turn) {
    int patience =
        cycle.stream().anyMatch(StepFingerprint::failed) ? FAILING_ROUNDS : SUCCEEDING_ROUNDS;
    int rounds = 1 + run / cycle.size();
    if (rounds < patience || cycle.stream().anyMatch(StepFingerprint::waits)) {
      return false;
    }
    String tools =
        cycle.stream().flatMap(StepFingerprint::tools).distinct().collect(Collectors.joining(", "));
    String what = "the same calls (" + tools + ") " + rounds + " times with the same results";
    if (rounds >= 2 * patience) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "Stopped: the model made " + what + ". Give it a hint, or another model."));
    } else if (rounds == patience && run % cycle.size() == 0) {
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
