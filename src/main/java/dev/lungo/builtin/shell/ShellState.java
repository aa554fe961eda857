package dev.lungo.builtin.shell;

import dev.lungo.builtin.shell.ShellDefinition.Kind;
import dev.lungo.platform.process.Shell;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The variables and functions that a conversation's commands have set or unset. They are kept as
 * changes to the user's environment, since that differs a little from one sandbox to the next.
 */
final class ShellState {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_EACH = 200_000;

  private final Map<String, ShellDefinition> definitions = new LinkedHashMap<>();

  /** The keys of those definitions that replace one of the user's environment. */
  private final Set<String> replaced = new HashSet<>();

  /** Whether anything is set that could change what a later program does. */
  synchronized boolean canRedirect() {
    return !definitions.values().stream().allMatch(ShellState::isHarmless);
  }

  synchronized boolean hasFunction(String name) {
    return definitions.containsKey(ShellDefinition.functionKey(name));
  }

  /** The {@code PATH}, if a command has changed it. */
  synchronized Map<String, String> path() {
    ShellDefinition path = definitions.get("PATH");
    return path == null ? Map.of() : Map.of("PATH", path.text());
  }

  /** Bash code that restores everything. */
  synchronized String restore() {
    StringBuilder code = new StringBuilder();
    definitions.values().forEach(one -> code.append(one.code()));
    // A function may have been defined while extended patterns were on.
    return code.isEmpty() ? "" : "shopt -s extglob\n" + code + "shopt -u extglob\n";
  }

  /**
   * Bash code that cannot change what a command's programs do. It gives values to the variables
   * that the command expands, but exports none of them and overrides none of the user's.
   */
  synchronized String restoreValues(CommandWords words) {
    StringBuilder code = new StringBuilder();
    for (ShellDefinition one : definitions.values()) {
      if (isHarmless(one)) {
        code.append(one.code());
      } else if (hasValue(one) && words.expands(one.name())) {
        code.append("[ \"${" + one.name() + "+set}\" ] || " + one.name() + "=");
        code.append(Shell.quote(one.text())).append('\n');
      }
    }
    return code.toString();
  }

  /** Whether a command that only reads could show something else with {@link #restoreValues}. */
  synchronized boolean affects(CommandWords words) {
    for (ShellDefinition one : definitions.values()) {
      String name = one.name();
      boolean used =
          one.isFunction()
              ? words.programs().contains(name)
              : name.equals("HOME")
                  || words.programs().contains(programOf(name))
                  || (words.expands(name) && (replaced.contains(name) || !hasValue(one)));
      if (!isHarmless(one) && (used || words.asksAboutPrograms())) {
        return true;
      }
    }
    return false;
  }

  /**
   * The variables that the command expands, and whose value could be an option, a path or several
   * words.
   */
  synchronized List<String> unsafeToExpand(CommandWords words) {
    return names(
        one ->
            !one.isFunction()
                && !replaced.contains(one.key())
                && words.expands(one.name())
                && !one.text().matches("\\w[\\w.+-]*"));
  }

  /** What a command misses with {@link #restoreValues} alone. */
  synchronized List<String> missedBy(CommandWords words) {
    return names(
        one ->
            one.isFunction()
                ? words.programs().contains(one.name())
                : (one.kind() == Kind.EXPORTED || replaced.contains(one.key()))
                    && !isHarmless(one));
  }

  /** Adds what the user's start-up files define, where a command has not defined it otherwise. */
  synchronized void addMissing(List<ShellDefinition> startUp) {
    startUp.forEach(one -> definitions.putIfAbsent(one.key(), one));
  }

  /**
   * Keeps a command's changes. A variable that is not exported is kept only if it comes with
   * functions, which may need it, as {@code deactivate} does.
   *
   * @return the names of those that were refused, or for which there is no room
   */
  synchronized List<String> keep(ShellChanges changes, Predicate<ShellDefinition> refused) {
    List<ShellDefinition> all = changes.list();
    boolean withFunctions = all.stream().anyMatch(ShellDefinition::isFunction);
    int room =
        MAX_CHARACTERS - definitions.values().stream().mapToInt(d -> d.text().length()).sum();
    List<String> dropped = new ArrayList<>();
    for (ShellDefinition one : all) {
      boolean existed = changes.existedBefore(one.key());
      boolean local = one.kind() == Kind.VARIABLE || one.kind() == Kind.ARRAY;
      if (existed && !definitions.containsKey(one.key())) {
        replaced.add(one.key());
      }
      definitions.remove(one.key());
      if (local && !existed && !withFunctions) {
        continue;
      }
      if (one.text().length() > Math.min(room, MAX_EACH) || refused.test(one)) {
        dropped.add(one.name());
      } else if (!one.equals(one.unset()) || replaced.contains(one.key())) {
        definitions.put(one.key(), one);
        room -= one.text().length();
      }
    }
    return dropped;
  }

  private List<String> names(Predicate<ShellDefinition> test) {
    return definitions.values().stream().filter(test).map(ShellDefinition::name).toList();
  }

  private static boolean hasValue(ShellDefinition one) {
    return one.kind() == Kind.VARIABLE || one.kind() == Kind.EXPORTED;
  }

  private static boolean isHarmless(ShellDefinition one) {
    return !one.isFunction()
        && one.kind() != Kind.ARRAY
        && Shell.HARMLESS_VARIABLES.contains(one.name())
        // The user does not see the value again, and a locale can be a path.
        && one.text().matches("[\\w ,:=@+-][\\w ,:=@+./*-]*|")
        && !one.text().contains("..");
  }

  /** Such as "git" for {@code GIT_DIR}. */
  private static String programOf(String variable) {
    return variable.split("_", 2)[0].toLowerCase(Locale.ROOT);
  }
}
