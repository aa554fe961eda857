package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@code MessageDisplay} hooks, which change how a reply is shown and not what is stored.
 * While there is one, a reply's text is held back until a line is complete.
 */
final class DisplayHooks implements Supervisor {
  private final HookDispatcher hooks;
  private volatile @Nullable Reply reply;

  /** The reply that streams now. */
  private static final class Reply {
    final Turn turn;
    final String id = Ids.next();
    final StringBuilder held = new StringBuilder();
    int batches;

    Reply(Turn turn) {
      this.turn = turn;
    }
  }

  DisplayHooks(HookDispatcher hooks) {
    this.hooks = hooks;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    reply = new Reply(turn);
  }

  void pass(AgentEvent event, Consumer<AgentEvent> listener) {
    Reply open = reply;
    if (open == null) {
      listener.accept(event);
      return;
    } else if (event instanceof AgentEvent.Text text && !matching(open).isEmpty()) {
      open.held.append(text.delta());
      if (text.delta().contains("\n")) {
        show(open, open.held.lastIndexOf("\n") + 1, false, listener);
      }
      return;
    } else if (endsReply(event)) {
      if (open.batches > 0 || !open.held.isEmpty()) {
        show(open, open.held.length(), true, listener);
      }
      reply = event instanceof AgentEvent.TurnEnded ? null : new Reply(open.turn);
    }
    listener.accept(event);
  }

  private static boolean endsReply(AgentEvent event) {
    return (event instanceof AgentEvent.Added added && added.message() instanceof Message.Assistant)
        || event instanceof AgentEvent.Retrying
        || event instanceof AgentEvent.TurnEnded;
  }

  private void show(Reply open, int length, boolean last, Consumer<AgentEvent> listener) {
    String lines = open.held.substring(0, length);
    open.held.delete(0, length);
    ObjectNode fields =
        Json.object()
            .put("turn_id", open.turn.id())
            .put("message_id", open.id)
            .put("index", open.batches++)
            .put("final", last)
            .put("delta", lines);
    try {
      String shown =
          hooks.run(matching(open), fields, open.turn).field("displayContent").asText(lines);
      if (!shown.isEmpty()) {
        listener.accept(new AgentEvent.Text(shown));
      }
    } catch (InterruptedException stopped) {
      // The lines are left out, since the hook may be there to hide something in them.
      open.turn.cancellation().cancel(new Outcome.Interrupted());
    }
  }

  private List<HookDefinition> matching(Reply open) {
    return hooks.matching(HookEvent.MESSAGE_DISPLAY, List.of(), open.turn);
  }
}
