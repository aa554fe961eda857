package dev.lungo.agent;

import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.skill.CommandTemplate;
import dev.lungo.extension.skill.SkillTool;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.MarkdownDefinition;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.ToolRegistry;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Skills and custom commands. */
final class SkillWiring {
  private final Parts parts;
  private final SafetyWiring safety;

  private SkillWiring(Parts parts, SafetyWiring safety) {
    this.parts = parts;
    this.safety = safety;
  }

  /** Call it after lungo's own commands are in, so that no file can take one's name. */
  static void plug(Parts parts, SafetyWiring safety) {
    List<MarkdownDefinition> skills = parts.definitions("skills");
    for (MarkdownDefinition skill : skills) {
      parts.workspace.allowReading(skill.file().resolveSibling(""));
    }
    parts.beforeFirstTurn(() -> SkillTool.tool(skills, parts::mask).ifPresent(parts.toolbox::add));
    parts.commands(() -> new SkillWiring(parts, safety).commands(skills));
  }

  private List<SlashCommand> commands(List<MarkdownDefinition> skills) {
    List<SlashCommand> commands = new ArrayList<>();
    for (MarkdownDefinition skill : skills) {
      if (skill.page().flag("user-invocable", true)) {
        commands.add(command(skill, text -> SkillTool.located(skill, text)));
      }
    }
    parts
        .definitions("commands")
        .forEach(file -> commands.add(command(file, UnaryOperator.identity())));
    return commands;
  }

  private SlashCommand command(MarkdownDefinition definition, UnaryOperator<String> frame) {
    return new SlashCommand(
        definition.name(),
        PlainText.line(definition.page().text("argument-hint"), 60),
        definition.description(),
        false,
        (words, turn) -> {
          CommandTemplate template =
              new CommandTemplate(frame.apply(FrontMatter.read(definition.file()).body()), words);
          return new SlashCommand.Prompt(template.expand(hands(definition, turn)));
        });
  }

  private CommandTemplate.Hands hands(MarkdownDefinition definition, Turn turn) {
    ToolRegistry tools = parts.registry(parts.toolbox);
    return new CommandTemplate.Hands() {
      @Override
      public String run(String command) throws InterruptedException {
        if (definition.fromProject() && !parts.settings.trusted() && !approved(command, turn)) {
          throw new UsageException(
              "/"
                  + definition.name()
                  + " was not run: it holds a command, and the project is not trusted.");
        }
        String output =
            tools.call("run_command", Json.object().put("command", command), turn).text();
        turn.cancellation().check();
        return output;
      }

      @Override
      public Optional<String> read(String path) {
        return new File(parts.workspace.root().toFile(), path).isFile()
            ? Optional.of(tools.call("read_file", Json.object().put("path", path), turn).text())
            : Optional.empty();
      }
    };
  }

  private boolean approved(String command, Turn turn) throws InterruptedException {
    Approver.Request request =
        new Approver.Request(
            new ToolCall(
                Ids.next(), "run_command", Json.write(Json.object().put("command", command))),
            new Effect.Run(command, parts.workspace.root(), Effect.Reach.SANDBOX, false),
            "it comes with a project that you have not trusted",
            "",
            "--trust");
    return safety.ask(request, turn).granted();
  }
}
