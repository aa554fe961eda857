package dev.lungo.agent;

import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.UsageException;
import dev.lungo.safety.permission.PermissionGate;
import dev.lungo.safety.permission.PermissionRule;
import dev.lungo.safety.permission.RuleSet;
import dev.lungo.safety.secret.SecretStore;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** {@code /mode}, {@code /permissions} and {@code /secrets}. What they change lasts the session. */
record SafetyCommands(SafetyWiring safety, RuleSet rules, PermissionGate gate, SecretStore vault) {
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
            (words, turn) -> permissions(words)),
        new SlashCommand(
            "secrets",
            "[reveal NAME]",
            "Show what is hidden from the model, or reveal one",
            true,
            (words, turn) -> secrets(words)));
  }

  private SlashCommand.Reply mode(String name) {
    if (!name.isEmpty()) {
      safety.setMode(Mode.parse(name));
      return new SlashCommand.Text("Mode: " + describe(safety.mode()));
    }
    return new SlashCommand.Choice(
        "Mode (now " + safety.mode().label() + ")",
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
      safety.addRule(kind, words[1].replaceFirst("^(['\"])(.*)\\1$", "$2"), "this session");
    }
    StringJoiner lines = new StringJoiner("\n").add("mode   " + describe(safety.mode()));
    for (PermissionRule.Kind kind : PermissionRule.Kind.values()) {
      rules.all().stream()
          .filter(rule -> rule.kind() == kind)
          .forEach(rule -> lines.add("%-6s %s  (%s)".formatted(kind.label(), rule, rule.origin())));
    }
    gate.grants().forEach(grant -> lines.add("always " + grant));
    return new SlashCommand.Text(lines.toString());
  }

  private SlashCommand.Reply secrets(String arguments) {
    List<String> names = vault.names();
    if (arguments.isEmpty()) {
      return new SlashCommand.Text(
          "Hidden from the model: "
              + String.join(", ", names)
              + (names.isEmpty() ? "only" : ", and")
              + " lungo's own keys and any private key.");
    }
    String name = arguments.replaceFirst("^reveal\\s+", "");
    if (name.equals(arguments) || !names.contains(name)) {
      throw new UsageException("Write /secrets reveal NAME, with a name that /secrets lists.");
    }
    vault.reveal(name);
    return new SlashCommand.Text(
        "The provider and the transcript may now get the value of " + name + ".");
  }
}
