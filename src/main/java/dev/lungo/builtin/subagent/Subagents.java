package dev.lungo.builtin.subagent;

import dev.lungo.config.Definitions;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Workspace;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.ToolTraits;
import dev.lungo.tool.Toolbox;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Lets the model hand a task to another agent with a fresh context. A subagent is the same loop
 * with a transcript of its own, its parent's interceptors, and the tools and model of its {@link
 * SubagentRole}. It works within its parent's turn, so cancelling, cost and undo cover it, and only
 * its last reply goes back to the parent. The user's Markdown files can define more roles.
 */
public final class Subagents implements Feature {

  private final Settings settings;
  private final Definitions definitions;
  private final Secrets secrets;
  private final Runner runner;
  private final Notices notices;

  /** Runs the agent loop for a subagent. */
  public interface Runner {
    /** An empty {@code model} means the parent's. {@code role} is added to the system prompt. */
    Outcome run(String model, String role, Toolbox tools, Turn turn);
  }

  public Subagents(
      Settings settings, Workspace workspace, Secrets secrets, Runner runner, Notices notices) {
    this.settings = settings;
    this.definitions = new Definitions(settings.directories(), workspace, notices);
    this.secrets = secrets;
    this.runner = runner;
    this.notices = notices;
  }

  @Override
  public void start(Toolbox toolbox) {
    List<SubagentRole> roles = new ArrayList<>();
    StringJoiner topic = new StringJoiner(", ", "subagent (", ")").setEmptyValue("subagent");
    for (MarkdownDefinition definition : definitions.find("agents")) {
      try {
        SubagentRole role = SubagentRole.of(definition, settings.trusted());
        roles.add(role);
        topic.add(role.name());
      } catch (UsageException wrong) {
        notices.accept(definition.file() + " is left out. " + wrong.getMessage());
      }
    }
    toolbox.defer(
        new SubagentTool(roles, role -> loop(role, toolbox)).tool(secrets::mask), topic.toString());
  }

  private SubagentTool.Loop loop(SubagentRole role, Toolbox parents) {
    Toolbox own =
        parents.subset(
            tool ->
                tool.equals(Toolbox.LOADER)
                    || (role.tools().test(tool) && !ToolTraits.of(tool).isParentOnly()));
    return (prompt, turn) -> runner.run(role.model(), prompt, own, turn);
  }
}
