package dev.lungo.extension.skill;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.subagent.Subagents;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.NamedVariables;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.PermissionRule;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.ToolRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Puts a skill or a custom command to work: applies its rules and hooks, and fills in its text.
 *
 * @param session gives the variables of the session, such as its id
 */
record SkillRunner(
    Settings settings,
    Workspace workspace,
    SkillCatalog catalog,
    Providers providers,
    Permissions permissions,
    Hooks hooks,
    Supplier<Map<String, String>> session,
    Supplier<ToolRegistry> tools) {
  private static final String HOOKS_NOTE = "The hooks of /";

  /**
   * Returns the text for the model.
   *
   * @param typed whether the user ran it. A command in it that is refused then ends it.
   */
  String activate(MarkdownDefinition definition, String arguments, boolean typed, Turn turn)
      throws IOException, InterruptedException {
    Map<String, String> variables = definition.variables();
    variables.putAll(session.get());
    FrontMatter fields = definition.content();
    String origin = "/" + definition.name();
    permissions.addForTurn(
        PermissionRule.Kind.DENY, rules(fields, "disallowed-tools", variables), origin);
    String footer = "";
    if (catalog.isNested(definition) || !settings.trusts(definition)) {
      String why =
          catalog.isNested(definition) ? "it is in a subfolder" : "you have not trusted that";
      nameUnused(
          definition,
          modelOf(definition).isEmpty()
              ? List.of("allowed-tools", "hooks", "model")
              : List.of("allowed-tools", "hooks"),
          why,
          turn);
    } else {
      permissions.addForTurn(
          PermissionRule.Kind.ALLOW, rules(fields, "allowed-tools", variables), origin);
      if (!fields.text("hooks").isEmpty()) {
        hooks.addFrom(definition, turn);
        turn.root().transcript().pin(hooksNote(definition));
        footer = "\n\n" + hooksNote(definition);
      }
    }
    String model = modelOf(definition);
    if (!(forks(definition) && turn == turn.root()) && !(model + fields.text("effort")).isEmpty()) {
      SkillModel.of(turn).choose(providers.model(model, fields.text("effort")));
    }
    String text =
        new CommandTemplate(
                FrontMatter.read(definition.file()).body(),
                arguments,
                fields.list("arguments"),
                variables)
            .expand(sources(definition, typed, turn));
    return (catalog.isSkill(definition) || !typed ? heading(definition) : "") + text + footer;
  }

  /** Empty for the one in use. A name can choose an endpoint, so it needs trust. */
  private String modelOf(MarkdownDefinition definition) {
    String name = definition.content().text("model");
    boolean kept =
        name.equals("inherit")
            || catalog.isNested(definition)
            || (definition.fromProject() && !settings.trusted())
            // One of Anthropic's names means nothing to other endpoints.
            || (name.startsWith("claude-") && !providers.model().name().startsWith("claude-"));
    return kept ? "" : name;
  }

  /** Adds the hooks of the skills that a conversation used before it was resumed or reloaded. */
  void restoreHooks(Turn turn) {
    List<String> pinned = turn.transcript().pinned();
    if (pinned.stream().anyMatch(text -> text.startsWith(HOOKS_NOTE))) {
      for (MarkdownDefinition definition : catalog.all()) {
        if (!catalog.isNested(definition) && pinned.contains(hooksNote(definition))) {
          hooks.addFrom(definition, turn);
        }
      }
    }
  }

  /** It is pinned, and so is saved with the session. */
  private static String hooksNote(MarkdownDefinition definition) {
    return HOOKS_NOTE + definition.name() + " are in force.";
  }

  private static void nameUnused(
      MarkdownDefinition definition, List<String> fields, String why, Turn turn) {
    List<String> given =
        fields.stream()
            .filter(name -> !definition.content().text(name).matches("|inherit"))
            .toList();
    if (!given.isEmpty()) {
      turn.notice(
          "Not used: "
              + String.join(" and ", given)
              + " of /"
              + definition.name()
              + ", since "
              + why
              + ".");
    }
  }

  /** Names the folder that a skill's relative paths start from. */
  private static String heading(MarkdownDefinition skill) {
    return "Skill " + skill.name() + " (its files are in " + skill.file().getParent() + "):\n";
  }

  static boolean forks(MarkdownDefinition definition) {
    return definition.content().text("context").equals("fork");
  }

  /** Gives the text to a subagent as its whole task, and returns the report. */
  ToolOutput fork(MarkdownDefinition definition, String text, Turn turn) {
    String role = definition.content().text("agent");
    ObjectNode task =
        Json.object().put("agent", role.isEmpty() ? "implementer" : role).put("prompt", text);
    return Subagents.withModel(
        modelOf(definition),
        definition.content().text("effort"),
        turn,
        () -> tools.get().call("subagent", task, turn));
  }

  private static List<String> rules(
      FrontMatter fields, String name, Map<String, String> variables) {
    return fields.list(name).stream()
        .map(rule -> NamedVariables.fill(rule, variables::get))
        .toList();
  }

  private CommandTemplate.Sources sources(MarkdownDefinition definition, boolean typed, Turn turn) {
    return new CommandTemplate.Sources() {
      @Override
      public String run(String command) throws InterruptedException {
        if (settings.get(Skills.NO_SHELL)) {
          return "[shell command execution disabled by policy]";
        } else if (definition.fromProject() && !settings.trusted() && !approved(command, turn)) {
          if (!typed) {
            return "[not run, since the project is not trusted: " + command + "]";
          }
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
        return settings.directories().resolve(workspace.root(), path).toFile().isFile()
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
