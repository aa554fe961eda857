package dev.lungo.extension.skill;

import dev.lungo.config.Definitions;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Skills and custom commands, both defined by Markdown files. The model sees only each skill's name
 * and description, and loads its text through {@link SkillTool} when a task fits. The user can run
 * a skill or a custom command as a slash command, whose {@link CommandTemplate} may fill in
 * arguments, files and the output of commands. Those commands pass the usual permission check.
 */
public final class Skills implements Feature {
  private final Settings settings;
  private final Workspace workspace;
  private final Definitions definitions;
  private final Permissions permissions;
  private final Secrets secrets;
  private final Supplier<ToolRegistry> tools;
  private volatile List<MarkdownDefinition> skills = List.of();

  /** {@code tools} reads the files and runs the commands that a template names. */
  public Skills(
      Settings settings,
      Workspace workspace,
      Permissions permissions,
      Secrets secrets,
      Supplier<ToolRegistry> tools,
      Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.definitions = new Definitions(settings.directories(), workspace, notices);
    this.permissions = permissions;
    this.secrets = secrets;
    this.tools = tools;
  }

  @Override
  public void start(Toolbox toolbox) {
    skills = definitions.find("skills");
    for (MarkdownDefinition skill : skills) {
      workspace.allowReading(skill.file().resolveSibling(""));
    }
    SkillTool.tool(skills, secrets::mask).ifPresent(toolbox::add);
  }

  @Override
  public List<SlashCommand> commands() {
    List<SlashCommand> commands = new ArrayList<>();
    for (MarkdownDefinition skill : skills) {
      if (skill.content().flag("user-invocable", true)) {
        commands.add(command(skill, true));
      }
    }
    definitions.find("commands").forEach(file -> commands.add(command(file, false)));
    return commands;
  }

  private SlashCommand command(MarkdownDefinition definition, boolean isSkill) {
    return new SlashCommand(
        definition.name(),
        PlainText.line(definition.content().text("argument-hint"), 60),
        definition.description(),
        false,
        (words, turn) -> {
          String body = FrontMatter.read(definition.file()).body();
          String prompt =
              new CommandTemplate(isSkill ? SkillTool.withFolder(definition, body) : body, words)
                  .expand(sources(definition, turn));
          if (isSkill) {
            turn.transcript().pin(prompt);
          }
          return new SlashCommand.Prompt(prompt);
        });
  }

  private CommandTemplate.Sources sources(MarkdownDefinition definition, Turn turn) {
    return new CommandTemplate.Sources() {
      @Override
      public String run(String command) throws InterruptedException {
        if (definition.fromProject() && !settings.trusted() && !approved(command, turn)) {
          throw new UsageException(
              "/"
                  + definition.name()
                  + " was not run: it holds a command, and the project is not trusted.");
        }
        String output =
            tools.get().call("run_command", Json.object().put("command", command), turn).text();
        turn.cancellation().check();
        return output;
      }

      @Override
      public Optional<String> read(String path) {
        return new File(workspace.root().toFile(), path).isFile()
            ? Optional.of(
                tools.get().call("read_file", Json.object().put("path", path), turn).text())
            : Optional.empty();
      }
    };
  }

  private boolean approved(String command, Turn turn) throws InterruptedException {
    Approver.Request request =
        new Approver.Request(
            new ToolCall(
                Ids.next(), "run_command", Json.write(Json.object().put("command", command))),
            new Effect.Run(command, workspace.root(), Effect.Reach.SANDBOX, false),
            "it comes with a project that you have not trusted",
            "",
            "--trust");
    return permissions.ask(request, turn).granted();
  }
}
