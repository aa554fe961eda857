package dev.lungo.history.receipt;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Knows whether the last change or command that the model tried was refused. Subagents that work
 * side by side each have a last call, so the success of one does not make up for another's refusal.
 */
final class Refusals {
  private final List<Refusal> standing = new ArrayList<>();

  /** {@code step} is the reply of the main conversation that led to the call. */
  private record Refusal(Transcript conversation, int step, String description) {}

  synchronized void add(Invocation call, ToolOutput output) {
    Turn turn = call.turn();
    // A command may do its work without a connection, such as a tool's check for updates.
    boolean failed = output.status() != ToolOutput.Status.OK || !output.hiddenFailure().isEmpty();
    boolean refused = output.status() == ToolOutput.Status.NOT_RUN || (call.wasRefused() && failed);
    // A patch changes files through calls of its own, unless it is refused before it makes any.
    boolean refusedPatch =
        refused && standing.isEmpty() && call.call().name().equals("apply_patch");
    // A call with wrong arguments has no plan, and has tried nothing.
    if ((!refused && call.plannedEffect().isEmpty())
        || !(refusedPatch || isChangeOrCommand(call))) {
      return;
    }
    int step = turn.root().steps();
    standing.removeIf(
        earlier ->
            turn.equals(turn.root())
                || earlier.step < step
                || earlier.conversation.equals(turn.transcript()));
    if (refused) {
      standing.add(new Refusal(turn.transcript(), step, describe(call)));
    }
  }

  /**
   * The refused call, such as "write_file /etc/hosts", or an empty string. It is then forgotten.
   */
  synchronized String take() {
    String description = standing.isEmpty() ? "" : standing.get(standing.size() - 1).description;
    standing.clear();
    return description;
  }

  private static boolean isChangeOrCommand(Invocation call) {
    Optional<Effect> planned = call.plannedEffect();
    if (planned.isEmpty()) {
      // A hook or a rule refused it before it was planned. Planning a file tool would read the
      // file.
      ToolTraits tool = ToolTraits.of(call.call().name());
      return switch (tool.kind()) {
        case READ, SEARCH, FETCH, PLAN, SWITCH_MODE -> false;
        case EDIT, EXECUTE -> true;
        case OTHER -> plansChange(call);
      };
    }
    return changes(planned.get());
  }

  private static boolean plansChange(Invocation call) {
    try {
      return changes(call.action().effect());
    } catch (ToolException | IOException malformed) {
      return false;
    }
  }

  private static boolean changes(Effect effect) {
    return effect instanceof Effect.Edit
        || effect instanceof Effect.Run
        || (effect instanceof Effect.External external && !external.readOnly());
  }

  private static String describe(Invocation call) {
    String subject =
        call.arguments().path("command").asText(call.arguments().path("path").asText());
    return (call.call().name() + " " + subject).strip();
  }
}
