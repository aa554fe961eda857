package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.PermissionRule;
import dev.lungo.safety.permission.Permissions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Claude Code's entries that change permissions: those that lungo suggests to a {@code
 * PermissionRequest} hook, and those that the hook answers with.
 */
final class PermissionUpdates implements Supervisor {
  /** A flag with its rule quoted for a shell. */
  private static final String ALLOW_FLAG = "--allow '((?:[^']++|'\\\\'')*+)' ?";

  private final Permissions permissions;

  /** The rules that hooks have added for one conversation. */
  private static final class AddedRules {
    final Set<Rule> all = new CopyOnWriteArraySet<>();
  }

  private record Rule(PermissionRule.Kind kind, String text) {}

  PermissionUpdates(Permissions permissions) {
    this.permissions = permissions;
  }

  /** The rules that would allow the call. Empty if no rule would, or "always" is not offered. */
  static ArrayNode suggestions(Approver.Request request) {
    ArrayNode entries = Json.array();
    if (!request.always().isEmpty() && request.flag().matches("(?:" + ALLOW_FLAG + ")+")) {
      ArrayNode rules =
          entries
              .addObject()
              .put("type", "addRules")
              .put("behavior", "allow")
              .put("destination", "session")
              .putArray("rules");
      for (Matcher flag = Pattern.compile(ALLOW_FLAG).matcher(request.flag()); flag.find(); ) {
        String[] parts = flag.group(1).replace("'\\''", "'").split("\\(", 2);
        ObjectNode rule = rules.addObject().put("toolName", parts[0]);
        if (parts.length == 2) {
          rule.put("ruleContent", parts[1].substring(0, parts[1].length() - 1));
        }
      }
    }
    return entries;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    added(turn).forEach(this::addForTurn);
  }

  /** Throws {@link UsageException} for an entry that lungo does not follow. */
  void apply(JsonNode update, Turn turn) throws IOException, InterruptedException {
    String type = update.path("type").asText();
    String destination = update.path("destination").asText("session");
    switch (type) {
      case "addRules" -> add(rules(update), destination, turn);
      case "removeRules", "replaceRules" -> {
        if (!destination.equals("session")) {
          throw new UsageException(type + " for saved rules. Remove them with /permissions.");
        }
        List<Rule> given = rules(update);
        if (type.equals("removeRules")) {
          remove(given, turn);
        } else {
          PermissionRule.Kind kind = kind(update);
          remove(
              added(turn).stream()
                  .filter(old -> old.kind() == kind && !given.contains(old))
                  .toList(),
              turn);
          add(given, destination, turn);
        }
      }
      case "setMode" -> {
        Mode mode = Mode.parse(update.path("mode").asText());
        if (mode == Mode.BYPASS) {
          throw new UsageException("only you can enter bypass mode.");
        }
        permissions.setMode(mode);
      }
      case "addDirectories", "removeDirectories" ->
          throw new UsageException(type + ". Only you can change the folders, as with /add-dir.");
      default -> throw new UsageException(PlainText.line(type, 40) + " in updatedPermissions.");
    }
  }

  /** A rule for any settings file is saved as {@code /permissions} saves it. */
  private void add(List<Rule> rules, String destination, Turn turn)
      throws IOException, InterruptedException {
    for (Rule rule : rules) {
      if (destination.endsWith("Settings")) {
        String scope = destination.equals("userSettings") ? " --all-projects" : "";
        String behavior = rule.kind().name().toLowerCase(Locale.ROOT);
        SessionAnswers.run(permissions, "permissions", behavior + " " + rule.text() + scope, turn);
      } else if (added(turn).add(rule)) {
        addForTurn(rule);
      }
    }
  }

  /** A rule lasts until the turn ends, so until then an ask rule outranks a removed allow rule. */
  private void remove(List<Rule> rules, Turn turn) {
    StringJoiner foreign = new StringJoiner(", ");
    for (Rule rule : rules) {
      if (!added(turn).remove(rule)) {
        foreign.add(rule.text());
      } else if (rule.kind() == PermissionRule.Kind.ALLOW) {
        addForTurn(new Rule(PermissionRule.Kind.ASK, rule.text()));
      }
    }
    if (foreign.length() > 0) {
      throw new UsageException(
          "removeRules for "
              + PlainText.line(foreign.toString(), 200)
              + ", which no hook has added.");
    }
  }

  private static List<Rule> rules(JsonNode update) {
    List<Rule> rules = new ArrayList<>();
    for (JsonNode entry : update.path("rules")) {
      String content = entry.path("ruleContent").asText("");
      rules.add(
          new Rule(
              kind(update),
              entry.path("toolName").asText() + (content.isEmpty() ? "" : "(" + content + ")")));
    }
    return rules;
  }

  private static PermissionRule.Kind kind(JsonNode update) {
    String behavior = update.path("behavior").asText();
    if (!behavior.matches("allow|ask|deny")) {
      throw new UsageException("the behavior of rules must be allow, ask or deny.");
    }
    return PermissionRule.Kind.valueOf(behavior.toUpperCase(Locale.ROOT));
  }

  private void addForTurn(Rule rule) {
    permissions.addForTurn(rule.kind(), List.of(rule.text()), "a hook");
  }

  private static Set<Rule> added(Turn turn) {
    return turn.root().transcript().state(AddedRules.class, AddedRules::new).all;
  }
}
