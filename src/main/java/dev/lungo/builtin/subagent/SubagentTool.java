package dev.lungo.builtin.subagent;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Spelling;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.RecordTool;
import dev.lungo.tool.Tool;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Starts subagents, and keeps their conversations for a follow-up. */
final class SubagentTool {

  private static final int MAX_KEPT = 16;

  /** What Claude Code and opencode call the built-in roles. */
  private static final Map<String, String> OTHER_NAMES =
      Map.of(
          "explore",
          "explorer",
          "plan",
          "explorer",
          "general-purpose",
          "implementer",
          "general",
          "implementer");

  private final Map<String, SubagentRole> roles;
  private final Function<SubagentRole, Loop> loops;

  /** The agent loop, set up with one role's model and tools. */
  interface Loop {
    Outcome run(Turn turn);
  }

  private record Args(
      @Doc("A role to start one, or an earlier one's id to follow up.") String agent,
      @Doc("The whole task: it sees nothing of this conversation.") String prompt) {}

  private record Child(
      String id, SubagentRole role, Loop loop, Transcript transcript, ReentrantLock busy) {}

  /** The subagents of one conversation, ordered by when they were last used. */
  private static final class Children {
    final Map<String, Child> byId = new LinkedHashMap<>();
    int count;
    volatile UnaryOperator<SubagentRole> change = UnaryOperator.identity();
  }

  SubagentTool(Map<String, SubagentRole> roles, Function<SubagentRole, Loop> loops) {
    this.roles = roles;
    this.loops = loops;
  }

  Tool tool(UnaryOperator<String> mask) {
    return new RecordTool<>(
        "subagent", () -> describe(mask), Args.class, Tool.Scheduling.PARALLEL, this::plan);
  }

  /** Changes the role of each subagent that the turn starts during {@code call}. */
  static ToolOutput changingRoles(
      UnaryOperator<SubagentRole> change, Turn turn, Supplier<ToolOutput> call) {
    Children started = turn.transcript().state(Children.class, Children::new);
    started.change = change;
    try {
      return call.get();
    } finally {
      started.change = UnaryOperator.identity();
    }
  }

  private String describe(UnaryOperator<String> mask) {
    StringBuilder about =
        new StringBuilder(
            "Hand a task to an agent with a fresh context, and get its report. Calls in one reply run in parallel. Roles:");
    roles.forEach(
        (name, role) ->
            about.append("\n" + name + ": " + PlainText.line(mask.apply(role.description()), 300)));
    return about.toString();
  }

  /** The effect names the role itself, so that a rule matches however the model has written it. */
  private Action plan(Args args, Turn turn) throws ToolException {
    Children started = turn.transcript().state(Children.class, Children::new);
    SubagentRole role = role(args.agent(), started);
    return new Action(
        new Effect.Internal(role.name() + ": " + args.prompt()),
        call -> run(child(args.agent(), role, started), args.prompt(), turn));
  }

  private SubagentRole role(String name, Children started) throws ToolException {
    synchronized (started) {
      Child earlier = started.byId.get(name);
      if (earlier != null) {
        return earlier.role();
      }
      SubagentRole role =
          roles.get(
              roles.containsKey(name)
                  ? name
                  : Spelling.same(name, roles.keySet())
                      .orElse(OTHER_NAMES.getOrDefault(name.toLowerCase(Locale.ROOT), "")));
      if (role == null) {
        Set<String> known = new LinkedHashSet<>(roles.keySet());
        known.addAll(started.byId.keySet());
        throw new ToolException(
            "There is no agent '" + name + "'. Use one of: " + String.join(", ", known) + ".");
      }
      return role;
    }
  }

  private Child child(String name, SubagentRole role, Children started) {
    synchronized (started) {
      Child child = started.byId.remove(name);
      if (child == null) {
        child =
            new Child(
                role.name() + "-" + ++started.count,
                role,
                loops.apply(started.change.apply(role)),
                new Transcript(),
                new ReentrantLock());
      }
      started.byId.put(child.id(), child);
      if (started.byId.size() > MAX_KEPT) {
        started.byId.remove(started.byId.keySet().iterator().next());
      }
      return child;
    }
  }

  private static ToolOutput run(Child child, String prompt, Turn parent)
      throws InterruptedException {
    child.busy().lock(); // Two follow-ups in one reply run one after the other.
    try {
      Turn turn = parent.delegate(child.id(), child.transcript(), child.role().mode());
      turn.add(Message.User.of(prompt));
      Outcome outcome = child.loop().run(turn);
      parent.cancellation().check();
      String signature = "[" + child.id() + "]";
      if (outcome instanceof Outcome.Answered answered) {
        return ToolOutput.ok(answered.text()).withNote(signature);
      }
      String why =
          outcome instanceof Outcome.Failed failed
              ? failed.reason()
              : outcome instanceof Outcome.Stopped stopped
                  ? stopped.reason()
                  : "It ran out of steps.";
      return ToolOutput.failed(signature + " did not finish: " + why)
          .withNote(
              "What it changed stays changed. Follow up to have it go on, or report what it has.");
    } finally {
      child.busy().unlock();
    }
  }
}
