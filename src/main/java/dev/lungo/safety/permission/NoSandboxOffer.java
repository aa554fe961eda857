package dev.lungo.safety.permission;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Turn;
import dev.lungo.safety.permission.Concern.Severity;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Where there is no sandbox, auto mode would ask about nearly every command. So the first such
 * question offers to run them all, as the rule {@code Bash} would: what is dangerous still asks. If
 * the user does not take the offer, that is saved too, and later questions are about one command.
 *
 * @param applies whether there is no sandbox and undo is on, as the offer says
 */
record NoSandboxOffer(PermissionJudge judge, SavedAnswers answers, BooleanSupplier applies) {
  private static final String RULE = "Bash";

  private static final Concern CONCERN =
      Concern.ordinary(
          "there is no sandbox, so commands have the same access as you", RULE, Grant.NO_SANDBOX);

  private static final Concern DECLINED =
      Concern.ordinary("", RULE, "ask about each command where there is no sandbox");

  /** Replaces those of the open concerns that the offer would settle. */
  List<Concern> replace(
      List<Concern> open, String tool, List<Effect> effects, Mode mode, Cancellation cancellation)
      throws InterruptedException {
    if (open.isEmpty()
        || mode != Mode.AUTO
        || effects.stream().noneMatch(Effect.Run.class::isInstance)
        || !applies.getAsBoolean()
        || (answers.settle(DECLINED) && !answers.settle(CONCERN))) {
      return open;
    }
    List<Concern> left = judge.allowing(RULE).concerns(tool, effects, mode, cancellation);
    if (!left.containsAll(open)) {
      left.add(CONCERN);
    }
    left.removeIf(answers::settle);
    return left;
  }

  /** Saves that the user has seen the offer and not taken it. Stopping the turn is no answer. */
  void noteAnswer(Approver.Request request, Approval approval, Turn turn) {
    boolean declined =
        approval.kind() == Approval.Kind.ONCE || approval.kind() == Approval.Kind.DENY;
    if (declined
        && request.always().contains(CONCERN.grant().label())
        && !turn.cancellation().isCancelled()) {
      answers.add(SavedAnswers.Scope.PROJECT, DECLINED.grant(), Severity.ORDINARY);
      turn.notice(
          "lungo will ask about each command in this project. To run them unasked: /permissions allow "
              + RULE);
    }
  }
}
