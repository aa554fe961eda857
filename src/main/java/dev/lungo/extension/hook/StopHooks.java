package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import java.util.List;
import java.util.Optional;

/** Runs the hooks that can make the model continue when it is about to end its turn. */
final class StopHooks implements Supervisor {
  private static final int MAX_BLOCKS = 8;

  private final HookDispatcher hooks;
  private final String event;
  private int blocks;

  /** {@code event} is {@code Stop} or {@code SubagentStop}. */
  StopHooks(HookDispatcher hooks, String event) {
    this.hooks = hooks;
    this.event = event;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    blocks = 0;
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    if (!reply.calls().isEmpty()) {
      return false;
    }
    ObjectNode fields =
        Json.object()
            .put("stop_hook_active", blocks > 0)
            .put("last_assistant_message", reply.text());
    Optional<String> objection = hooks.fire(event, List.of(), fields, turn).objection();
    if (objection.isEmpty()) {
      return false;
    } else if (++blocks > MAX_BLOCKS) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "A " + event + " hook still objects after 8 rounds: " + objection.get()));
      return false;
    }
    turn.add(Message.User.note("A hook says that you are not done: " + objection.get()));
    return true;
  }
}
