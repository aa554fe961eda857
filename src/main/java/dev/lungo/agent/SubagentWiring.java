package dev.lungo.agent;

import dev.lungo.builtin.checklist.Checklist;
import dev.lungo.builtin.subagent.SubagentRole;
import dev.lungo.builtin.subagent.SubagentTool;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.MarkdownDefinition;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Subagents: the same loop, with the parent's interceptors and guards and fewer tools. */
final class SubagentWiring {
  private SubagentWiring() {}

  static void plug(Assembly assembly) {
    Parts parts = assembly.parts;
    List<SubagentRole> roles = new ArrayList<>();
    StringJoiner topic = new StringJoiner(", ", "subagent (", ")").setEmptyValue("subagent");
    for (MarkdownDefinition definition : parts.definitions("agents")) {
      try {
        SubagentRole role = SubagentRole.of(definition, parts.settings.trusted(), parts::mask);
        roles.add(role);
        topic.add(role.name());
      } catch (UsageException wrong) {
        parts.notice(definition.file() + " is left out. " + wrong.getMessage());
      }
    }
    parts.toolbox.shelve(
        new SubagentTool(roles, role -> loop(assembly, role)).tool(), topic.toString());
  }

  private static SubagentTool.Loop loop(Assembly assembly, SubagentRole role) {
    Parts parts = assembly.parts;
    Set<String> parentsOnly = Set.of(SubagentTool.TOOL, Checklist.TOOL, "remember");
    Toolbox toolbox =
        parts.toolbox.subset(
            tool ->
                tool.equals(Toolbox.LOADER)
                    || (role.tools().test(tool) && !parentsOnly.contains(tool)));
    ToolRegistry tools = parts.registry(toolbox);
    return (prompt, turn) -> {
      Model model =
          role.model().isEmpty()
              ? assembly.provider.model()
              : assembly.provider.model(role.model());
      Supervisor overseer =
          Supervisor.all(List.of(parts.supervisor(Parts.Rank.GUARD), assembly.hooks.forSubagent()));
      return assembly.loop(model, prompt, tools, overseer, turn);
    };
  }
}
