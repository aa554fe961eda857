package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.ShellTools;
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
  private final ShellTools shell;
  private int blocks;

  StopHooks(HookDispatcher hooks, ShellTools shell) {
    this.shell = shell;
    this.hooks = hooks;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    blocks = 0;
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    boolean subagent = turn != turn.root();
    if (!reply.calls().isEmpty()) {
      return false;
    } else if (!subagent && hooks.deliverReports(true, turn)) {
      return true;
    }
    HookEvent event = subagent ? HookEvent.SUBAGENT_STOP : HookEvent.STOP;
    ObjectNode fields =
        Json.object()
            .put("stop_hook_active", blocks > 0)
            .put("last_assistant_message", reply.text());
    fields.putArray("session_crons");
    ArrayNode tasks = fields.putArray("background_tasks");
    for (String job : shell.runningJobs()) {
      String[] words = job.split(" ", 3); // Such as "job 1 npm run dev".
      tasks
          .addObject()
          .put("id", words[1])
          .put("type", "shell")
          .put("status", "running")
          .put("description", words[2]);
    }
    HookVerdict verdict =
        hooks.run(
            hooks.matching(event, subagent ? Hooks.agentTypes(turn) : List.of(), turn),
            fields,
            turn);
    Optional<String> objection = verdict.objection().or(verdict::context);
    if (objection.isEmpty() || turn.cancellation().isCancelled()) {
      return false;
    } else if (++blocks > MAX_BLOCKS) {
      turn.cancellation()
          .cancel(
              new Outcome.Stopped(
                  "A "
                      + event.label
                      + " hook still objects after "
                      + MAX_BLOCKS
                      + " rounds: "
                      + objection.get()));
      return false;
    }
    turn.add(Message.User.note("A hook says that you are not done: " + objection.get()));
    return true;
  }
}
