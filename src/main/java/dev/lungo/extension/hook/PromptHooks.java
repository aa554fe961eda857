package dev.lungo.extension.hook;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import java.util.List;

/** The hooks before a turn: the start of a conversation, and each prompt. */
public final class PromptHooks implements Supervisor {
  private final HookDispatcher hooks;
  private boolean begun;

  /** Dropped with the conversation, so a cleared or resumed one starts anew. */
  private static final class Greeted {
    boolean yet;
  }

  public PromptHooks(HookDispatcher hooks) {
    this.hooks = hooks;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
    Greeted greeted = turn.transcript().state(Greeted.class, Greeted::new);
    if (!greeted.yet) {
      String source =
          !turn.transcript().messages().isEmpty() ? "resume" : begun ? "clear" : "startup";
      greeted.yet = true;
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
  public boolean hasBegun() {
    return begun;
  }
}
