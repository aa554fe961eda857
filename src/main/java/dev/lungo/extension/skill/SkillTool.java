package dev.lungo.extension.skill;

import dev.lungo.config.MarkdownDefinition;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Action;
import dev.lungo.tool.RecordTool;
import dev.lungo.tool.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The {@code skill} tool, which loads a skill's text. Until then, requests carry only each skill's
 * name and description.
 */
final class SkillTool {
  private static final int CATALOGUE_CHARACTERS = 8000;

  private record Args(String name) {}

  private SkillTool() {}

  /** Empty if there is no skill that the model may use. */
  static Optional<Tool> tool(List<MarkdownDefinition> all, UnaryOperator<String> mask) {
    Map<String, MarkdownDefinition> skills = new LinkedHashMap<>();
    for (MarkdownDefinition skill : all) {
      if (!skill.content().flag("disable-model-invocation", false)) {
        skills.put(skill.name(), skill);
      }
    }
    if (skills.isEmpty()) {
      return Optional.empty();
    }
    StringBuilder about =
        new StringBuilder("Load a skill's instructions before a task that it fits.");
    int each = Math.max(40, CATALOGUE_CHARACTERS / skills.size());
    skills.forEach(
        (name, skill) ->
            about.append("\n" + name + ": " + PlainText.line(skill.description(), each)));
    return Optional.of(
        new RecordTool<>(
            "skill",
            () -> mask.apply(about.toString()),
            Args.class,
            Tool.Scheduling.PARALLEL,
            (args, turn) -> {
              MarkdownDefinition skill = skills.get(args.name());
              if (skill == null) {
                throw new ToolException(
                    "There is no such skill. Use one of: "
                        + String.join(", ", skills.keySet())
                        + ".");
              }
              return new Action(
                  new Effect.Internal(skill.name()),
                  call -> ToolOutput.ok(withFolder(skill, FrontMatter.read(skill.file()).body())));
            }));
  }

  /** A skill's text with the folder that its relative paths start from. */
  static String withFolder(MarkdownDefinition skill, String text) {
    String folder = String.valueOf(skill.file().getParent());
    return "Skill "
        + skill.name()
        + " (its files are in "
        + folder
        + "):\n"
        + text.replace("${CLAUDE_SKILL_DIR}", folder);
  }
}
