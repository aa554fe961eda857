package dev.lungo.safety.permission;

import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.SavedAnswers.Entry;
import dev.lungo.safety.permission.SavedAnswers.Scope;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * {@code /mode}, {@code /plan} and {@code /permissions}. The mode lasts the session; rules are
 * saved.
 */
record PermissionCommands(Permissions permissions, RuleSet rules, SavedAnswers answers) {
  private static final String ALL_PROJECTS = "--all-projects";

  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
            "mode",
            "[MODE]",
            "Choose how much lungo does unasked",
            true,
            (name, turn) -> mode(name)),
        new SlashCommand(
                "plan",
                "[TASK]",
                "Plan first, and change nothing until you approve",
                false,
                (task, turn) -> plan(task))
            .replaceable(),
        new SlashCommand(
            "permissions",
            "[allow|ask|deny RULE | remove]",
            "Show the rules and saved answers; add or remove one",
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

  private SlashCommand.Reply plan(String task) {
    permissions.setMode(Mode.PLAN);
    return task.isEmpty()
        ? new SlashCommand.Text("Mode: " + describe(Mode.PLAN) + ". /mode leaves it.")
        : new SlashCommand.Prompt(task);
  }

  private static String describe(Mode mode) {
    return mode.label()
        + switch (mode) {
          case PLAN -> " (changes nothing, and ends with a plan to approve)";
          case DONT_ASK -> " (reads and does what rules allow; refuses the rest)";
          case ASK -> " (reads; asks for the rest)";
          case ACCEPT_EDITS -> " (edits the workspace; asks for commands)";
          case AUTO -> " (edits the workspace and runs sandboxed commands; asks for the rest)";
          case BYPASS -> " (does all that no rule restricts, even what undo cannot bring back)";
        };
  }

  private SlashCommand.Reply permissions(String arguments) throws IOException {
    answers.refresh();
    String[] words = (arguments + " ").split("\\s+", 2);
    String verb = words[0].toLowerCase(Locale.ROOT);
    String rest = words[1].strip();
    if (verb.equals("forget") && rest.isEmpty()) {
      for (Entry entry : saved()) {
        if (entry.rule() == null) {
          answers.remove(entry);
        }
      }
    } else if (verb.equals("remove") || verb.equals("forget")) {
      return rest.isEmpty() ? chooseWhatToRemove() : remove(find(unquoted(rest)));
    } else if (!verb.isEmpty()) {
      addRule(verb, rest);
    }
    return new SlashCommand.Text(listing());
  }

  private void addRule(String verb, String text) {
    String rule = text.replaceFirst("^" + ALL_PROJECTS + "\\b|\\s" + ALL_PROJECTS + "$", "");
    PermissionRule.Kind kind =
        Stream.of(PermissionRule.Kind.values())
            .filter(one -> !rule.isBlank() && one.label().equals(verb))
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "Write allow, ask or deny and a rule, as in /permissions allow Bash(npm test *)."));
    answers.addRule(
        rule.equals(text) ? Scope.PROJECT : Scope.ALL_PROJECTS, kind, unquoted(rule.strip()));
  }

  private SlashCommand.Reply chooseWhatToRemove() {
    return saved().isEmpty()
        ? new SlashCommand.Text("No answer or rule is saved here.")
        : new SlashCommand.Choice(
            "Remove a permission",
            saved().stream()
                .map(entry -> new SlashCommand.Option(line(entry), (none, turn) -> remove(entry)))
                .toList());
  }

  /** The entry with this number in the listing, or this rule. */
  private Entry find(String name) {
    List<Entry> saved = saved();
    for (int at = 0; at < saved.size(); at++) {
      PermissionRule rule = saved.get(at).rule();
      if (name.equals("" + (at + 1)) || (rule != null && name.equals(rule.toString()))) {
        return saved.get(at);
      }
    }
    throw new UsageException(
        "Nothing is saved as '"
            + name
            + "'. Give a number that /permissions shows. A rule from a flag or a settings file is removed there.");
  }

  private SlashCommand.Reply remove(Entry entry) throws IOException {
    answers.remove(entry);
    return new SlashCommand.Text("Removed: " + line(entry) + "\n" + listing());
  }

  private String listing() {
    StringJoiner lines = new StringJoiner("\n").add("mode   " + describe(permissions.mode()));
    for (PermissionRule.Kind kind : PermissionRule.Kind.values()) {
      rules.configured().stream()
          .filter(rule -> rule.kind() == kind)
          .forEach(rule -> lines.add("%-6s %s  (%s)".formatted(kind.label(), rule, rule.origin())));
    }
    List<Entry> saved = saved();
    if (!saved.isEmpty()) {
      lines.add("Saved (/permissions remove N takes one back):");
    }
    for (int at = 0; at < saved.size(); at++) {
      lines.add("%2d  %s".formatted(at + 1, line(saved.get(at))));
    }
    return lines.toString();
  }

  private List<Entry> saved() {
    return answers.entries().stream()
        .sorted(Comparator.comparing(Entry::scope).thenComparing(Entry::label))
        .toList();
  }

  private static String line(Entry entry) {
    return PlainText.reveal(entry.label()).replace("\n", "\\n") + "  (" + entry.scope().label + ")";
  }

  private static String unquoted(String rule) {
    return rule.replaceFirst("^(['\"])(.*)\\1$", "$2");
  }
}
