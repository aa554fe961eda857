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

/**
 * Holds the session's mode, and carries plan mode's side of the conversation. The model hears of it
 * in a message, so the system prompt, and the provider's cache of it, stay as they are.
 */
public final class ModeSwitch {
  private static final String PLANNING =
      "Plan mode: only read. Study the task, then answer with a plan for the user to approve.";
  private static final String WORKING = "Plan mode is over: you may make changes.";

  private volatile Mode current;

  /** The mode that an approved plan is carried out in: the last in which a turn began. */
  private volatile Mode working;

  public ModeSwitch(Mode first) {
    current = first;
    working = first == Mode.PLAN ? Mode.AUTO : first;
  }

  public Mode current() {
    return current;
  }

  public void set(Mode next) {
    current = next;
  }

  /** Tells the model when plan mode begins or ends, and asks the user about a finished plan. */
  public Supervisor supervisor(PermissionGate gate) {
    return new Supervisor() {
      private boolean toldToPlan;

      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        working = current == Mode.PLAN ? working : current;
        toldToPlan = wasToldToPlan(turn);
        tell(turn);
      }

      @Override
      public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
        if (!reply.calls().isEmpty()) {
          tell(turn);
          return false;
        } else if (current != Mode.PLAN || !toldToPlan || reply.text().isBlank()) {
          return false;
        }
        Approval approval = gate.ask(question(), turn);
        if (approval.granted()) {
          current = working;
          tell(turn);
          turn.add(Message.User.note("The user approved the plan. Carry it out."));
        } else if (!approval.message().isBlank()) {
          turn.add(Message.User.note("The user wants the plan changed: " + approval.message()));
        }
        return approval.granted() || !approval.message().isBlank();
      }

      private void tell(Turn turn) {
        if (toldToPlan != (current == Mode.PLAN)) {
          toldToPlan = !toldToPlan;
          turn.add(Message.User.note(toldToPlan ? PLANNING : WORKING));
        }
      }
    };
  }

  private Approver.Request question() {
    return new Approver.Request(
        new ToolCall(Ids.next(), "exit_plan_mode", "{}"),
        new Effect.Internal("carry out the plan above"),
        "the plan is ready, and a yes starts it in " + working.label() + " mode",
        "",
        "--mode " + working.label());
  }

  /** Read from the conversation itself, which may have been resumed, rewound or compacted. */
  private static boolean wasToldToPlan(Turn turn) {
    boolean told = false;
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.User user && !user.typed()) {
        told = user.text().equals(PLANNING) || (told && !user.text().equals(WORKING));
      }
    }
    return told;
  }
}
