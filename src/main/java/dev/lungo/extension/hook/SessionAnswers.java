package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.PermissionRule;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.Feature;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Acts on the fields of a hook's answer that change the session, and not the action at hand. */
final class SessionAnswers implements Supervisor {
  private final Sessions sessions;
  private final Permissions permissions;
  private final Runnable reloadSkills;
  private final Notices notices;

  /** The rules that hooks have added for one conversation. */
  private static final class AddedRules {
    final Set<Rule> all = new CopyOnWriteArraySet<>();
  }

  private record Rule(PermissionRule.Kind kind, String text) {}

  SessionAnswers(
      Sessions sessions, Permissions permissions, Runnable reloadSkills, Notices notices) {
    this.sessions = sessions;
    this.permissions = permissions;
    this.reloadSkills = reloadSkills;
    this.notices = notices;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    added(turn).forEach(this::addForTurn);
  }

  /** Only the REPL acts on the event, and it checks what the sequence holds. */
  static void signalTerminal(JsonNode answer, Turn turn) {
    String codes = answer.path("terminalSequence").asText("");
    if (!codes.isEmpty()) {
      turn.root().emit(new AgentEvent.TerminalSequence(codes));
    }
  }

  void apply(HookDefinition hook, JsonNode input, JsonNode answer, Turn turn)
      throws IOException, InterruptedException {
    signalTerminal(answer, turn);
    JsonNode own = answer.path("hookSpecificOutput");
    if (!own.path("sessionTitle").asText("").isBlank()
        && !input.path("source").asText().matches("clear|compact")) {
      run(sessions, "title", own.path("sessionTitle").asText(), turn);
    }
    if (own.path("reloadSkills").asBoolean()) {
      reloadSkills.run();
    }
    if (hook.event() == HookEvent.PERMISSION_REQUEST
        && own.at("/decision/behavior").asText().equals("allow")) {
      for (JsonNode update : own.at("/decision/updatedPermissions")) {
        try {
          updatePermissions(update, turn);
        } catch (UsageException wrong) {
          notices.once("Not used, in the answer of a hook: " + wrong.getMessage());
        }
      }
    }
    if (own.has("classifierContext")) {
      notices.once("Not used: classifierContext in the answer of a hook.");
    }
  }

  private void updatePermissions(JsonNode update, Turn turn)
      throws IOException, InterruptedException {
    String type = update.path("type").asText();
    switch (type) {
      case "addRules" -> addRules(update, turn);
      case "setMode" -> {
        Mode mode = Mode.parse(update.path("mode").asText());
        if (mode == Mode.BYPASS) {
          throw new UsageException("only you can enter bypass mode.");
        }
        permissions.setMode(mode);
      }
      default -> throw new UsageException(PlainText.line(type, 40) + " in updatedPermissions.");
    }
  }

  /** A rule for any settings file is saved as {@code /permissions} saves it. */
  private void addRules(JsonNode update, Turn turn) throws IOException, InterruptedException {
    String behavior = update.path("behavior").asText();
    if (!behavior.matches("allow|ask|deny")) {
      throw new UsageException("the behavior of addRules must be allow, ask or deny.");
    }
    String destination = update.path("destination").asText("session");
    for (JsonNode entry : update.path("rules")) {
      String content = entry.path("ruleContent").asText("");
      String text =
          entry.path("toolName").asText() + (content.isEmpty() ? "" : "(" + content + ")");
      if (destination.endsWith("Settings")) {
        String scope = destination.equals("userSettings") ? " --all-projects" : "";
        run(permissions, "permissions", behavior + " " + text + scope, turn);
      } else {
        Rule rule = new Rule(PermissionRule.Kind.valueOf(behavior.toUpperCase(Locale.ROOT)), text);
        if (added(turn).add(rule)) {
          addForTurn(rule);
        }
      }
    }
  }

  private void addForTurn(Rule rule) {
    permissions.addForTurn(rule.kind(), List.of(rule.text()), "a hook");
  }

  private static Set<Rule> added(Turn turn) {
    return turn.root().transcript().state(AddedRules.class, AddedRules::new).all;
  }

  private static void run(Feature owner, String command, String arguments, Turn turn)
      throws IOException, InterruptedException {
    SlashCommand.find(owner.commands(), command).orElseThrow().handler().run(arguments, turn);
  }
}
