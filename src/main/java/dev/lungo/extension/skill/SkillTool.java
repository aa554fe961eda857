package dev.lungo.extension.skill;

import dev.lungo.config.MarkdownDefinition;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.tool.Action;
import dev.lungo.tool.RecordTool;
import dev.lungo.tool.Tool;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@code skill} tool, which loads a skill's text. Until then, requests carry only each skill's
 * name and description.
 */
record SkillTool(SkillCatalog catalog, SkillRunner runner) {
  private static final int CATALOGUE_CHARACTERS = 8000;

  private record Args(String name, @Nullable String args) {}

  /** It runs in order, since a skill's rules and hooks must cover the calls that follow it. */
  Tool tool(UnaryOperator<String> mask) {
    return new RecordTool<>(
        "skill", () -> mask.apply(describe()), Args.class, Tool.Scheduling.IN_ORDER, this::plan);
  }

  private String describe() {
    List<MarkdownDefinition> listed = catalog.skills().stream().filter(catalog::isListed).toList();
    StringBuilder about =
        new StringBuilder("Load a skill's instructions before a task that it fits.");
    for (MarkdownDefinition skill : listed) {
      about
          .append('\n')
          .append(catalog.line(skill, Math.max(40, CATALOGUE_CHARACTERS / listed.size())));
    }
    return about.toString();
  }

  private Action plan(Args args, Turn turn) throws ToolException {
    MarkdownDefinition skill = catalog.find(args.name().replaceFirst("^/", "")).orElse(null);
    if (skill == null) {
      List<String> names =
          catalog.skills().stream()
              .filter(catalog::isForModel)
              .map(MarkdownDefinition::name)
              .toList();
      throw new ToolException(
          "There is no such skill. Use one of: " + String.join(", ", names) + ".");
    } else if (!catalog.isForModel(skill)) {
      throw new ToolException(
          "Only the user can run /" + skill.name() + ". Do not do its steps in another way.");
    }
    String arguments = Objects.requireNonNullElse(args.args(), "");
    return new Action(
        new Effect.Internal(skill.name()),
        call -> {
          String text = runner.activate(skill, arguments, false, turn);
          // A subagent cannot start another, and has a context of its own already.
          return SkillRunner.forks(skill) && turn == turn.root()
              ? runner.fork(skill, text, turn)
              : ToolOutput.ok(text);
        });
  }
}
