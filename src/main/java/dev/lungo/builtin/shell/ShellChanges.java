package dev.lungo.builtin.shell;

import dev.lungo.builtin.shell.ShellDefinition.Kind;
import dev.lungo.conversation.Ids;
import dev.lungo.platform.process.ShellReports;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds what one command did to its shell's variables and functions. The shell reports them all
 * before the command and again when it exits. A command can forge these reports, so they are
 * trusted no more than the command.
 */
final class ShellChanges {
  private static final String REPORTING =
      """
      lungo_report() {
        local lungo_one lungo_name IFS=$'\\n'
        for lungo_one in $(compgen -Pv -v; compgen -Px -e; compgen -Pa -A arrayvar; compgen -Pf -A function); do
          lungo_name=${lungo_one:1}
          case $lungo_one in
            ?lungo_* | ?BASH*) ;;
            [vx]*) printf '\\036TOKEN%s=%.250000s\\0' "$lungo_one" "${!lungo_name}" ;;
            a*) printf '\\036TOKEN%s=' "$lungo_one"; declare -p "$lungo_name"; printf '\\0' ;;
            f*) printf '\\036TOKEN%s=' "$lungo_one"; declare -pf "$lungo_name" || declare -f "$lungo_name"; printf '\\0' ;;
          esac
        done
        printf '\\036TOKEN.\\0'
      }
      lungo_at_exit() { lungo_report; lungo_at_exit() { :; }; }
      lungo_report >&87
      """;

  /** A variable that can last: it is not one of bash's own, which change how a line is run. */
  private static final Pattern LASTING =
      Pattern.compile(
          "(?!(BASH.*|(?i:lungo)_.*|_|(OLD)?PWD|SHLVL|S?RANDOM|SECONDS|LINENO|EPOCH.*|PPID|E?UID|GROUPS"
              + "|FUNC(NAME|NEST)|PIPESTATUS|DIRSTACK|HIST.*|COMP_.*|OPT(IND|ERR|ARG)|IFS|SHELLOPTS|PS\\d"
              + "|PROMPT_COMMAND|MAILCHECK|CDPATH|(GLOB|EXEC)IGNORE|POSIXLY_CORRECT)$)[A-Za-z_]\\w*");

  private static final Map<Character, Kind> KINDS =
      Map.of('v', Kind.VARIABLE, 'x', Kind.EXPORTED, 'a', Kind.ARRAY, 'f', Kind.FUNCTION);

  private final String token = Ids.next();
  private final Map<String, ShellDefinition> before = new LinkedHashMap<>();
  private final Map<String, ShellDefinition> after = new LinkedHashMap<>();
  private int finishedReports;

  /** The code with which the command's setup must end. */
  String setup() {
    return REPORTING.replace("TOKEN", token);
  }

  /** Takes the reports out of the command's output. */
  OutputStream around(OutputStream output) {
    return new ShellReports(token, () -> output, this::accept);
  }

  synchronized boolean existedBefore(String key) {
    return before.containsKey(key);
  }

  /** What was defined, changed or unset. Nothing, if the shell ended without its second report. */
  synchronized List<ShellDefinition> list() {
    List<ShellDefinition> changes = new ArrayList<>();
    if (finishedReports == 2) {
      after.values().stream()
          .filter(one -> !one.equals(before.get(one.key())))
          .forEach(changes::add);
      before.values().stream()
          .filter(one -> !after.containsKey(one.key()))
          .forEach(one -> changes.add(one.unset()));
    }
    return changes;
  }

  private synchronized void accept(String report) {
    int equals = report.indexOf('=');
    Kind kind = equals > 1 ? KINDS.get(report.charAt(0)) : null;
    if (report.equals(".")) {
      finishedReports++;
    } else if (kind != null) {
      var one =
          new ShellDefinition(kind, report.substring(1, equals), report.substring(equals + 1));
      if (one.isFunction() || LASTING.matcher(one.name()).matches()) {
        (finishedReports == 0 ? before : after).put(one.key(), one);
      }
    }
  }
}
