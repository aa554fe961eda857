package dev.lungo.builtin.shell;

import dev.lungo.platform.process.Shell;
import java.io.File;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The environment variables that lungo's child processes get. */
final class ChildEnvironment {
  private static final Set<String> SECRET_WORDS =
      Set.of("TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "CREDENTIALS");
  private static final Set<String> SECRET_ENDINGS =
      Set.of("KEY", "PAT", "PASS", "PWD", "AUTH", "JWT");

  /** Such a variable says something about a secret, and holds none. */
  private static final Set<String> HARMLESS_ENDINGS =
      Set.of("FILE", "PATH", "DIR", "HELPER", "COMMAND", "LIMIT", "TTL", "LENGTH", "ENABLED");

  /** The launcher joins bash's exported functions in this variable, since dash would drop them. */
  private static final String FUNCTIONS = "LUNGO_SHELL_FUNCTIONS";

  private final Map<String, String> kept = new HashMap<>();
  private final Set<String> withheld = new TreeSet<>();
  private final Set<String> keyNames;
  private final Set<String> keys;
  private final Collection<String> passed;
  private final Map<String, String> added = new LinkedHashMap<>();

  /**
   * Keeps the user's variables, except those that clearly hold a credential.
   *
   * @param keyNames variables that hold a provider's key, whatever they are called
   * @param keys the keys themselves, which are removed under any name
   * @param passed names that the user wants kept anyway
   */
  ChildEnvironment(
      Map<String, String> user, Set<String> keyNames, Set<String> keys, Collection<String> passed) {
    this.keyNames = keyNames;
    this.keys = keys;
    this.passed = passed;
    keep(user, kept);
    kept.remove(FUNCTIONS);
    String functions = user.get(FUNCTIONS);
    if (functions != null) {
      for (String function : functions.split("(?=BASH_FUNC_[^\\s=]+=\\(\\) )", -1)) {
        String[] parts = function.split("=", 2);
        if (parts.length == 2) {
          kept.putIfAbsent(parts[0], parts[1]);
        }
      }
    }
  }

  /** Gives later commands more variables, such as those that a hook has exported. */
  synchronized void add(Map<String, String> variables) {
    keep(variables, added);
  }

  /** Shell code that exports what {@link #add} was given. A shell may have started before that. */
  synchronized String exports() {
    StringBuilder code = new StringBuilder();
    added.forEach((name, value) -> code.append("export " + name + "=" + Shell.quote(value) + "\n"));
    return code.toString();
  }

  private void keep(Map<String, String> variables, Map<String, String> into) {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String name = variable.getKey();
      String value = variable.getValue();
      // A local server's key may be a word such as "ollama", which other variables hold too.
      boolean isKey = keyNames.contains(name) || (value.length() >= 12 && keys.contains(value));
      if (passed.contains(name) || !(isKey || namesCredential(name, value))) {
        into.put(name, value);
      } else {
        withheld.add(name);
      }
    }
  }

  Map<String, String> variables() {
    return Collections.unmodifiableMap(kept);
  }

  /** What to tell the model if a failure names a variable that was taken out; else nothing. */
  synchronized String explain(String failure) {
    for (String name : withheld) {
      if (failure.contains(name)) {
        return name
            + " is kept from commands. The user can list it in the setting sandbox.passEnv.";
      }
    }
    return "";
  }

  /** Whether a variable is named like one that holds a credential. */
  static boolean namesCredential(String name, String value) {
    List<String> words = List.of(name.toUpperCase(Locale.ROOT).split("_", -1));
    String last = words.get(words.size() - 1);
    if (HARMLESS_ENDINGS.contains(last)
        || name.startsWith("BASH_FUNC_")
        || (value.startsWith("/") && new File(value).exists())) {
      return false;
    }
    return !Collections.disjoint(words, SECRET_WORDS)
        || (words.size() > 1 && SECRET_ENDINGS.contains(last) && !words.contains("PUBLIC"))
        || last.endsWith("PASSWORD")
        || last.endsWith("TOKEN");
  }
}
