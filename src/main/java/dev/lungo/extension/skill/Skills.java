package dev.lungo.extension.skill;

import dev.lungo.config.Key;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Plugin;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Skills and custom commands, both defined by Markdown files ({@link SkillCatalog}). The model sees
 * only each skill's name and description, and loads its text through {@link SkillTool} when a task
 * fits. The user can run a skill or a custom command as a slash command. Either way {@link
 * SkillRunner} applies its rules until the turn ends, adds its hooks, and has {@link
 * CommandTemplate} fill in arguments, files and the output of commands. Those commands pass the
 * usual permission check.
 */
public final class Skills implements Feature {
  private static final int MAX_STACKED = 6;

  static final Key<List<SettingValue>> OVERRIDES = Key.table("skillOverrides").needsNoTrust();
  static final Key<Boolean> NO_SHELL =
      Key.toggle("disableSkillShellExecution", false).needsTrustToWiden(Comparator.reverseOrder());

  public static final List<Key<?>> KEYS = List.of(OVERRIDES, NO_SHELL);

  private final Settings settings;
  private final Workspace workspace;
  private final Permissions permissions;

  private final Hooks hooks;
  private final Secrets secrets;
  private final Notices notices;
  private final SkillCatalog catalog;
  private final SkillRunner runner;
  private volatile Runnable offerTool = () -> {};

  /** The command that the user has just run, whose turn is next or under way. */
  private volatile @Nullable Typed typed;

  private record Typed(MarkdownDefinition definition, String text) {}

  /**
   * {@code tools} reads the files, runs the commands and starts the subagents that a skill names.
   */
  public Skills(
      Settings settings,
      Workspace workspace,
      Sessions sessions,
      Providers providers,
      Permissions permissions,
      Hooks hooks,
      Secrets secrets,
      Supplier<ToolRegistry> tools,
      Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.permissions = permissions;

    this.hooks = hooks;
    this.secrets = secrets;
    this.notices = notices;
    catalog = new SkillCatalog(settings, workspace, notices);
    Supplier<Map<String, String>> session =
        () ->
            Map.of(
                "CLAUDE_PROJECT_DIR",
                workspace.root().toString(),
                "CLAUDE_SESSION_ID",
                sessions.id(),
                "CLAUDE_EFFORT",
                providers.reasoning());
    runner =
        new SkillRunner(
            settings, workspace, catalog, providers, permissions, hooks, session, tools);
  }

  @Override
  public void start(Toolbox toolbox) {
    Runnable addTool = () -> toolbox.add(new SkillTool(catalog, runner).tool(secrets::mask));
    offerTool =
        () -> {
          if (!toolbox.has("skill")) {
            addTool.run();
          }
        };
    load(offerTool);
    hooks.onReloadSkills(() -> load(addTool)); // A new tool, since its description lists them.
  }

  private void load(Runnable offer) {
    catalog.load();
    List<String> forPowerShell = new ArrayList<>();
    List<String> inBackground = new ArrayList<>();
    for (MarkdownDefinition definition : catalog.all()) {
      if (catalog.isSkill(definition) && catalog.isListed(definition)) {
        offer.run();
      }
      if (definition.content().text("shell").equals("powershell") && !HostShell.WINDOWS) {
        forPowerShell.add("/" + definition.name());
      }
      if (definition.content().flag("background", false)) {
        inBackground.add("/" + definition.name());
      }
    }
    nameUnused("shell: powershell", forPowerShell);
    nameUnused("background: true", inBackground);
  }

  private void nameUnused(String field, List<String> commands) {
    if (!commands.isEmpty()) {
      notices.once(
          "Not used: \""
              + field
              + "\" in "
              + PlainText.line(String.join(", ", commands), 300)
              + ".");
    }
  }

  /**
   * Asks {@code usual}, until the turn's conversation uses a skill that names a model or an effort.
   */
  public Model modelOfTurn(Model usual, Turn turn) {
    return SkillModel.of(turn).or(usual);
  }

  /** Names a skill in the result of the first call that touches a file which it is meant for. */
  public Interceptor suggestions() {
    return (invocation, next) -> {
      ToolOutput output = next.proceed();
      Effect effect = invocation.plannedEffect().orElse(null);
      Path file =
          effect instanceof Effect.Edit edit
              ? edit.path()
              : effect instanceof Effect.Read read ? read.path() : null;
      if (file != null && file.startsWith(workspace.root())) {
        invocation.awaitConfirmation();
        for (MarkdownDefinition skill :
            catalog.newlyFitting(file, invocation.turn().transcript())) {
          offerTool.run();
          output =
              output.withNote(
                  "[A skill for this file, to load with the skill tool] "
                      + catalog.line(skill, 500));
        }
      }
      return output;
    };
  }

  /** Runs a typed command's subagent within the turn, and ends a skill's rules with the turn. */
  public Supervisor turns() {
    return new Supervisor() {
      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        runner.restoreHooks(turn);
        Typed command = typed;
        if (command != null && SkillRunner.forks(command.definition())) {
          String report = runner.fork(command.definition(), command.text(), turn).text();
          turn.add(
              Message.User.note(
                  "A subagent has run /"
                      + command.definition().name()
                      + ". Its report:\n"
                      + report));
        }
      }

      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        endTurn(turn);
      }
    };
  }

  @Override
  public List<SlashCommand> commands() {
    List<SlashCommand> commands = new ArrayList<>();
    List<MarkdownDefinition> all = catalog.all().stream().filter(catalog::isForUser).toList();
    all.forEach(definition -> commands.add(command(definition.name(), definition)));
    commands.add(
        new SlashCommand(
                "skills",
                "",
                "List the skills and custom commands",
                true,
                (words, turn) -> new SlashCommand.Text(list()))
            .replaceable());
    for (MarkdownDefinition definition : all) {
      if (definition.plugin() != null) {
        commands.add(command(SkillCatalog.shortName(definition), definition));
      }
    }
    return commands;
  }

  @Override
  public List<StatusEntry> status() {
    List<StatusEntry> lines = new ArrayList<>();
    for (Plugin plugin : settings.plugins()) {
      lines.add(StatusEntry.ok("plugin", plugin.id() + " (" + plugin.root() + ")"));
    }
    for (MarkdownDefinition definition : catalog.all()) {
      if (catalog.isForUser(definition) || catalog.isForModel(definition)) {
        lines.add(
            StatusEntry.ok(
                catalog.isSkill(definition) ? "skill" : "command",
                definition.name() + " (" + origin(definition) + ")"));
      }
    }
    return lines;
  }

  private void endTurn(Turn turn) {
    typed = null;
    permissions.dropTurnRules();
    SkillModel.of(turn).choose(null);
  }

  private SlashCommand command(String name, MarkdownDefinition definition) {
    return new SlashCommand(
        name,
        PlainText.line(definition.content().text("argument-hint"), 60),
        definition.description(),
        false,
        (words, turn) -> {
          boolean expanded = false;
          try {
            SlashCommand.Prompt prompt = new SlashCommand.Prompt(expand(definition, words, turn));
            expanded = true;
            return prompt;
          } finally {
            if (!expanded) {
              endTurn(turn);
            }
          }
        });
  }

  /** In {@code /a /b 12} both skills are loaded, and each gets {@code 12}. */
  private String expand(MarkdownDefinition first, String words, Turn turn)
      throws IOException, InterruptedException {
    List<MarkdownDefinition> stacked = new ArrayList<>(List.of(first));
    String arguments = words;
    while (arguments.startsWith("/") && stacked.size() < MAX_STACKED && !SkillRunner.forks(first)) {
      String[] parts = (arguments + " ").split("\\s+", 2);
      Optional<MarkdownDefinition> next =
          catalog
              .find(parts[0].substring(1))
              .filter(one -> catalog.isForUser(one) && !SkillRunner.forks(one));
      if (next.isEmpty()) {
        break;
      }
      stacked.add(next.get());
      arguments = parts[1].strip();
    }
    StringJoiner prompt = new StringJoiner("\n\n");
    for (MarkdownDefinition definition : stacked) {
      String context = hooks.beforeCommand(definition, arguments, turn);
      String text = runner.activate(definition, arguments, true, turn);
      if (catalog.isSkill(definition) && !SkillRunner.forks(definition)) {
        turn.transcript().pin(text);
      }
      prompt.add(context.isEmpty() ? text : text + "\n\n" + context);
    }
    typed = new Typed(first, prompt.toString());
    return SkillRunner.forks(first)
        ? "Give me the result of /" + (first.name() + " " + arguments).strip() + "."
        : prompt.toString();
  }

  private String list() {
    StringJoiner lines = new StringJoiner("\n");
    lines.setEmptyValue(
        "There is no skill or custom command. Write one in .lungo/skills/NAME/SKILL.md.");
    for (MarkdownDefinition one : catalog.all()) {
      boolean forModel = catalog.isSkill(one) && catalog.isForModel(one);
      String who =
          catalog.isForUser(one)
              ? (forModel ? "" : ", only for you")
              : forModel ? ", only for the model" : ", off";
      String paths =
          one.content().text("paths").isEmpty()
              ? ""
              : ", for " + String.join(" ", one.content().list("paths"));
      lines.add("/" + one.name() + "  (" + origin(one) + who + paths + ")");
      lines.add("  " + PlainText.line(one.description(), 76));
    }
    return secrets.mask(lines.toString());
  }

  private String origin(MarkdownDefinition definition) {
    Plugin plugin = definition.plugin();
    return plugin != null
        ? "the plugin " + plugin.name()
        : settings.directories().shorten(workspace.display(definition.file()));
  }
}
