package dev.lungo.safety.permission;

import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.UsageException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** {@code /mode} and {@code /permissions}. What they change lasts the session. */
record PermissionCommands(Permissions permissions, RuleSet rules, PermissionGate gate) {
  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
            "mode",
            "[MODE]",
            "Choose how much lungo does unasked",
            true,
            (name, turn) -> mode(name)),
        new SlashCommand(
            "permissions",
            "[allow|ask|deny RULE | forget]",
            "Show the rules, add one, or forget what you allowed always",
            true,
            (words, turn) -> permissions(words)));
  }

  private SlashCommand.Reply mode(String name) {
    if (!name.isEmpty()) {
      permissions.setMode(Mode.parse(name));
      return new SlashCommand.Text("Mode: " + describe(permissions.mode()));
    }
    return new SlashCommand.Choice(
        "Mode (now " + permissions.mode().label() + ")",
        Stream.of(Mode.AUTO, Mode.ACCEPT_EDITS, Mode.ASK, Mode.PLAN, Mode.DONT_ASK, Mode.BYPASS)
            .map(
                mode -> new SlashCommand.Option(describe(mode), (none, turn) -> mode(mode.label())))
            .toList());
  }

  private static String describe(Mode mode) {
    return mode.label()
        + switch (mode) {
          case PLAN -> " (reads only, and ends with a plan to approve)";
          case DONT_ASK -> " (reads and does what rules allow; refuses the rest)";
          case ASK -> " (reads; asks for the rest)";
          case ACCEPT_EDITS -> " (edits the workspace; asks for commands)";
          case AUTO -> " (edits the workspace and runs sandboxed commands; asks for the rest)";
          case BYPASS -> " (does all that no rule restricts, even what undo cannot bring back)";
        };
  }

  private SlashCommand.Reply permissions(String arguments) {
    String[] words = arguments.split("\\s+", 2);
    if (arguments.equalsIgnoreCase("forget")) {
      gate.forgetGrants();
    } else if (!arguments.isEmpty()) {
      PermissionRule.Kind kind =
          Stream.of(PermissionRule.Kind.values())
              .filter(one -> words.length == 2 && one.label().equalsIgnoreCase(words[0]))
              .findFirst()
              .orElseThrow(
                  () ->
                      new UsageException(
                          "Write allow, ask or deny and a rule, as in /permissions allow Bash(npm test *)."));
      permissions.addRule(kind, words[1].replaceFirst("^(['\"])(.*)\\1$", "$2"), "this session");
    }
    StringJoiner lines = new StringJoiner("\n").add("mode   " + describe(permissions.mode()));
    for (PermissionRule.Kind kind : PermissionRule.Kind.values()) {
      rules.all().stream()
          .filter(rule -> rule.kind() == kind)
          .forEach(rule -> lines.add("%-6s %s  (%s)".formatted(kind.label(), rule, rule.origin())));
    }
    gate.grants().forEach(grant -> lines.add("always " + grant));
    return new SlashCommand.Text(lines.toString());
  }
}
