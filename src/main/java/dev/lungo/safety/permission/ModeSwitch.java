package dev.lungo.safety.permission;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.safety.sandbox.Sandbox;
import java.util.function.Predicate;

/**
 * Holds the session's permission mode, and runs plan mode. The model is told about plan mode in a
 * message, so that the system prompt does not change and the provider's prompt cache stays valid.
 */
final class ModeSwitch {
  private static final String PLAN_MODE_BEGINS = "Plan mode: ";
  private static final String ONLY_READ = "only read.";
  private static final String MAY_RUN =
      "edit nothing. You may run commands, such as tests; what they write in the workspace is discarded.";
  private static final String TASK =
      " Study the task, then answer with a plan for the user to approve.";
  private static final String PLAN_MODE_ENDS = "Plan mode is over: you may make changes.";

  private final Sandbox sandbox;
  private final Mode first;
  private volatile Mode current;

  /** The mode in which an approved plan runs: the last other mode in which a turn began. */
  private volatile Mode modeAfterPlan;

  ModeSwitch(Mode first, Sandbox sandbox) {
    this.sandbox = sandbox;
    this.first = first;
    current = first;
    sandbox.discardWrites(first == Mode.PLAN);
    modeAfterPlan = first == Mode.PLAN ? Mode.AUTO : first;
  }

  Mode current() {
    return current;
  }

  /** The sandbox follows, so that no command is judged for a protection that it does not have. */
  synchronized void set(Mode next) {
    if (next == Mode.PLAN) {
      sandbox.discardWrites(true);
      if (current == Mode.ASK || current == Mode.ACCEPT_EDITS) {
        modeAfterPlan = current; // It may have been chosen since the last turn.
      }
    }
    current = next;
    sandbox.discardWrites(next == Mode.PLAN);
  }

  /**
   * Goes on in the modes of the switch that this replaces, as far as they are {@code allowed},
   * unless the settings have newly asked for a stricter one.
   */
  synchronized void continueFrom(ModeSwitch earlier, Predicate<Mode> allowed) {
    Predicate<Mode> kept =
        allowed.and(mode -> first == earlier.first || mode.compareTo(first) <= 0);
    set(kept.test(earlier.current) ? earlier.current : first);
    if (kept.test(earlier.modeAfterPlan) || earlier.modeAfterPlan.compareTo(modeAfterPlan) < 0) {
      modeAfterPlan = earlier.modeAfterPlan;
    }
  }

  /** Tells the model when plan mode begins or ends, and asks the user about a finished plan. */
  Supervisor supervisor(PermissionGate gate) {
    return new Supervisor() {
      private boolean toldToPlan;

      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        modeAfterPlan = current == Mode.PLAN ? modeAfterPlan : current;
        toldToPlan = wasToldToPlan(turn);
        announceChange(turn);
      }

      @Override
      public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
        if (!reply.calls().isEmpty()) {
          announceChange(turn);
          return false;
        } else if (current != Mode.PLAN || !toldToPlan || reply.text().isBlank()) {
          return false;
        }
        Approval approval = gate.ask(question(), turn);
        if (approval.granted()) {
          set(modeAfterPlan);
          announceChange(turn);
          turn.add(Message.User.note("The user approved the plan. Carry it out."));
        } else if (!approval.message().isBlank()) {
          turn.add(Message.User.note("The user wants the plan changed: " + approval.message()));
        }
        return approval.granted() || !approval.message().isBlank();
      }

      private void announceChange(Turn turn) {
        if (toldToPlan != (current == Mode.PLAN)) {
          toldToPlan = !toldToPlan;
          turn.add(Message.User.note(toldToPlan ? instructions() : PLAN_MODE_ENDS));
        }
      }
    };
  }

  private String instructions() {
    boolean confined = !sandbox.describe().matches("off|unavailable");
    return PLAN_MODE_BEGINS + (confined ? MAY_RUN : ONLY_READ) + TASK;
  }

  private Approver.Request question() {
    return new Approver.Request(
        new ToolCall(Ids.next(), "exit_plan_mode", "{}"),
        new Effect.Internal("carry out the plan above"),
        "the plan is ready, and a yes starts it in " + modeAfterPlan.label() + " mode",
        "",
        "--mode " + modeAfterPlan.label());
  }

  /** Read from the conversation itself, which may have been resumed, rewound or compacted. */
  private static boolean wasToldToPlan(Turn turn) {
    boolean told = false;
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.User user && !user.typed()) {
        told =
            user.text().startsWith(PLAN_MODE_BEGINS)
                || (told && !user.text().equals(PLAN_MODE_ENDS));
      }
    }
    return told;
  }
}
