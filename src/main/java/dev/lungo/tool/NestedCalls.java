package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lets a tool do its work by calling other tools, as a patch does for each of its files. Every such
 * call passes all the interceptors, so permissions, hooks and undo need not know the outer tool.
 */
public final class NestedCalls {
  private final Invocation outer;
  private final Toolbox toolbox;
  private final List<Interceptor> interceptors;
  private int count;

  /** One call to make. */
  public record Part(String tool, ObjectNode arguments) {}

  /**
   * How a group of edits ended.
   *
   * @param failed the index of the edit that stopped them all, or -1 if all were made
   * @param outputs the result of each edit, in order, or else of the failed one alone
   */
  public record Edits(int failed, List<ToolOutput> outputs) {}

  NestedCalls(Invocation outer, Toolbox toolbox, List<Interceptor> interceptors) {
    this.outer = outer;
    this.toolbox = toolbox;
    this.interceptors = interceptors;
  }

  public ToolOutput run(Part part) {
    try {
      Part meant = ArgumentHabits.redirect(part).orElse(part);
      return new ToolExecution(invocation(meant), interceptors).runAlone();
    } catch (ToolException malformed) {
      return ToolOutput.failed("Error: " + ErrorMessages.describe(malformed));
    }
  }

  /** What a call would do. Nothing runs. */
  public Effect effectOf(Part part) throws ToolException, IOException {
    return toolbox.use(part.tool()).plan(part.arguments(), outer.turn()).effect();
  }

  /** Makes all of some edits, or none. No file is written until every edit has been allowed. */
  public Edits editAll(List<Part> parts) throws ToolException {
    EditGroup group = new EditGroup();
    for (Part part : parts) {
      group.order.add(0, group.edits.size());
      group.edits.add(invocation(part));
    }
    // An edit that cannot be planned goes first, so the user is not asked about the rest in vain.
    for (int at = 0; at < parts.size() && parts.size() > 1; at++) {
      if (!canBePlanned(parts.get(at))) {
        group.order.remove(Integer.valueOf(at));
        group.order.add(0, at);
        break;
      }
    }
    return group.run();
  }

  private boolean canBePlanned(Part part) {
    try {
      return effectOf(part) instanceof Effect.Edit;
    } catch (ToolException | IOException failure) {
      return false;
    }
  }

  private Invocation invocation(Part part) throws ToolException {
    Tool tool = toolbox.use(part.tool());
    ToolCall call =
        new ToolCall(outer.call().id() + "_" + ++count, part.tool(), Json.write(part.arguments()));
    return new Invocation(call, tool, part.arguments(), outer.turn(), toolbox, interceptors);
  }

  /**
   * Each edit goes through the interceptors as far as {@link Interceptor#ALLOWED}, and there starts
   * the next one. The last to arrive lets them all go on. They start in reverse order, so that they
   * finish, and are shown, in the order given.
   */
  private final class EditGroup {
    final List<Invocation> edits = new ArrayList<>();
    final List<Integer> order = new ArrayList<>();
    private final int allowed = interceptors.indexOf(Interceptor.ALLOWED);
    private final Map<Integer, Interceptor.Next> waiting = new HashMap<>();
    private final Map<Integer, ToolOutput> outputs = new HashMap<>();
    private int failed = -1;

    Edits run() {
      start(0);
      List<Integer> shown = failed < 0 ? order.stream().sorted().toList() : List.of(failed);
      return new Edits(failed, shown.stream().map(outputs::get).toList());
    }

    private void start(int position) {
      int at = order.get(position);
      List<Interceptor> chain = new ArrayList<>(interceptors);
      chain.set(allowed, (edit, next) -> waitForOthers(position, edit, next));
      ToolExecution execution = new ToolExecution(edits.get(at), chain);
      if (position > 0) {
        execution.start(); // On its own thread, since one stack cannot hold all that are waiting.
      }
      ToolOutput output = execution.runAlone();
      outputs.put(at, output);
      failed = failed < 0 && output.status() != ToolOutput.Status.OK ? at : failed;
    }

    private ToolOutput waitForOthers(int position, Invocation edit, Interceptor.Next next)
        throws ToolException, IOException, InterruptedException {
      if (!(edit.action().effect() instanceof Effect.Edit)) {
        return next.proceed(); // It reports why its text does not match.
      }
      waiting.put(order.get(position), next);
      if (position + 1 < order.size()) {
        start(position + 1);
      } else {
        writeAll();
      }
      ToolOutput own = outputs.get(order.get(position));
      // It takes the status of the edit that stopped it, since only a refusal counts as one.
      return own != null
          ? own
          : new ToolOutput(
              Objects.requireNonNull(outputs.get(failed)).status(),
              "Not run: another file could not be changed.");
    }

    private void writeAll() {
      for (int at = 0; at < edits.size() && failed < 0; at++) {
        ToolOutput output;
        try {
          output = waiting.getOrDefault(at, () -> ToolOutput.failed("")).proceed();
        } catch (InterruptedException cancelled) {
          output = ToolOutput.notRun("Not run: the turn was interrupted.");
        }
        if (output.status() != ToolOutput.Status.OK) {
          failed = at;
          for (int done = at - 1; done >= 0; done--) {
            ToolOutput reversed = reverse(edits.get(done), allowed + 1);
            if (reversed.status() == ToolOutput.Status.OK) {
              outputs.put(
                  done, ToolOutput.failed("Taken back: another file could not be changed."));
            } else {
              output =
                  output.withNote(
                      "Except for one that could not be taken back: " + reversed.text());
            }
          }
        }
        outputs.put(at, output);
      }
    }

    /**
     * Takes an edit back, through the interceptors that record it. Cancelling does not stop this.
     */
    private ToolOutput reverse(Invocation edit, int stage) {
      try {
        if (stage == allowed + 1) {
          edit.reverse();
        }
        return stage < interceptors.size()
            ? interceptors.get(stage).intercept(edit, () -> reverse(edit, stage + 1))
            : edit.action().body().run(edit);
      } catch (ToolException | IOException | InterruptedException failure) {
        return ToolOutput.failed(ErrorMessages.describe(failure));
      }
    }
  }
}
