package dev.lungo.extension.hook;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import java.util.List;

/** Runs the hooks that come before a turn: at the start of a conversation, and for each prompt. */
final class PromptHooks implements Supervisor {
  private final HookDispatcher hooks;
  private boolean begun;

  /**
   * Whether {@code SessionStart} has fired. It is dropped with the conversation, so the event fires
   * again after a clear or a resume.
   */
  private static final class SessionStart {
    boolean fired;
  }

  PromptHooks(HookDispatcher hooks) {
    this.hooks = hooks;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
    SessionStart sessionStart = turn.transcript().state(SessionStart.class, SessionStart::new);
    if (!sessionStart.fired) {
      String source =
          !turn.transcript().messages().isEmpty() ? "resume" : begun ? "clear" : "startup";
      sessionStart.fired = true;
      begun = true;
      HookVerdict start =
          hooks.fire("SessionStart", List.of(source), Json.object().put("source", source), turn);
      start.objection().ifPresent(turn::notice);
      start.context().ifPresent(text -> turn.add(Message.User.note(text)));
    }
    HookVerdict verdict =
        hooks.fire("UserPromptSubmit", List.of(), Json.object().put("prompt", prompt.text()), turn);
    if (verdict.objection().isPresent()) {
      turn.cancellation()
          .cancel(new Outcome.Stopped("A hook refused the prompt: " + verdict.objection().get()));
    } else {
      verdict.context().ifPresent(text -> turn.add(Message.User.note(text)));
    }
  }

  /** Whether any conversation has started, and so has an end to announce. */
  boolean hasBegun() {
    return begun;
  }
}
