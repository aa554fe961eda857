package dev.lungo.agent;

import dev.lungo.config.SettingValue;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.AgentLoop;
import dev.lungo.loop.Context;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.tool.Tool;
import dev.lungo.tool.ToolRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every feature of an agent, put together. The order is that of the system prompt and tools. */
final class Assembly {
  final Parts parts;
  final ProviderWiring provider;
  final SessionWiring sessions;
  final ShellWiring shell;
  final SafetyWiring safety;
  final HookWiring hooks;
  final UndoWiring undo;
  final CompactionWiring compaction;
  final Steering steering = new Steering();
  final Supervisor supervisor;
  final ToolRegistry tools;
  private final int maxSteps;

  /** With no {@code model}, the settings name the endpoint. */
  Assembly(Parts parts, @Nullable Model model, List<Tool> own, List<Supervisor> judges) {
    this.parts = parts;
    maxSteps = parts.settings.find("maxSteps").map(SettingValue::count).orElse(100);
    provider = new ProviderWiring(parts, model);
    sessions = new SessionWiring(parts, provider);
    PromptWiring.plug(parts, provider);
    FileWiring.plug(parts, provider);
    shell = new ShellWiring(parts, provider);
    safety = new SafetyWiring(parts, provider, shell);
    undo = new UndoWiring(parts, sessions, shell, safety);
    hooks = new HookWiring(parts, sessions, safety, shell, undo);
    compaction = new CompactionWiring(parts, provider, sessions, hooks);
    RepoMapWiring.plug(parts, provider);
    RemoteWiring.plug(parts, provider, safety);
    McpWiring.plug(parts, provider, shell);
    parts.beforeFirstTurn(() -> SubagentWiring.plug(this));
    SkillWiring.plug(parts, safety);
    parts.supervise(Parts.Rank.NEWS, steering);
    own.forEach(parts.toolbox::add);
    judges.forEach(judge -> parts.supervise(Parts.Rank.VERDICT, judge));
    supervisor = parts.supervisor(Parts.Rank.values());
    tools = parts.registry(parts.toolbox);
  }

  /** Runs the one loop, for the user's conversation or a subagent's. */
  Outcome loop(Model model, String role, ToolRegistry registry, Supervisor overseer, Turn turn) {
    Context context = compaction.context(new FullContext(parts, role, registry, overseer), model);
    try {
      return new AgentLoop(
              compaction.recovering(model, context), context, registry, overseer, maxSteps)
          .run(turn);
    } finally {
      registry.discardEarly();
    }
  }
}
