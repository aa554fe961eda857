package dev.lungo.history.receipt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellScript.Step;
import dev.lungo.platform.syntax.ShellWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the checks in a command line, and has the shell report how each of them ends. A line's exit
 * status is not always the check's: {@code make | tail} ends with 0 either way. So it runs as
 *
 * <pre>{ mark begin; make; mark end; } | tail</pre>
 *
 * <p>where each mark reports {@code $?} and the working directory, and leaves {@code $?} as it was.
 * The script of a {@code bash -c} is marked in the same way. A line that the parser does not fully
 * understand runs unchanged.
 */
final class CheckScript {
  private static final int MAX_DEPTH = 3;

  /** The last command's argument, and a trap for each failure, would be those of a mark. */
  private static final Pattern SEES_MARKS = Pattern.compile("\\$\\{?_\\b|\\btrap .* ERR\\b");

  private static final Pattern TIME = Pattern.compile("time ++(?:-p ++)?+(?!-)");

  private final Parsers parsers;
  private final String token;
  private final List<Check> checks = new ArrayList<>();
  private final List<String> logs = new ArrayList<>();
  private final List<List<String>> otherSteps = new ArrayList<>();
  private final String text;

  /** How the exit status of a check becomes known. */
  enum Evidence {
    /** The shell reports it. */
    MARKS,
    /** The line ends with 0 only if the check did, as in {@code cd app && make}. */
    LINE_STATUS,
    NONE
  }

  /**
   * One check. Its index in {@link #checks} is the number in its marks.
   *
   * @param setup the earlier steps that may change what it does, such as {@code export SKIP=1}
   * @param mayFail whether the line expects that it can fail, as in {@code lint || true}
   */
  record Check(List<String> words, List<String> setup, Evidence evidence, boolean mayFail) {}

  private record Replacement(int end, String text) {}

  /** Marks begin with {@code token}. If that is empty, the line is left as it is. */
  CheckScript(String line, String token, Parsers parsers) {
    this.parsers = parsers;
    this.token = token;
    // Parsing every line would slow down the commands that only read.
    String marked =
        CheckCommands.mayHaveCheck(line) ? new Level(line, 0, List.of(), false).mark() : line;
    if (marked.getBytes(UTF_8).length > Shell.LONGEST) {
      checks.replaceAll(check -> new Check(check.words, check.setup, Evidence.NONE, check.mayFail));
      marked = line;
    }
    text = marked;
  }

  /** What to run in place of the line. */
  String text() {
    return text;
  }

  List<Check> checks() {
    return checks;
  }

  /** The words of the steps that may print text of their own, in pipelines without a check. */
  List<List<String>> otherSteps() {
    return otherSteps;
  }

  /** The files that checks write their output to, as in {@code pytest > log}. */
  List<String> logs() {
    return logs;
  }

  /** The line itself, at depth 0, or the script of a shell that it starts. */
  private final class Level {
    final String source;
    final int depth;
    final List<String> setup;
    final boolean allMayFail;
    final ShellScript script;

    /** The new text of each marked step, by where the step begins. */
    final NavigableMap<Integer, Replacement> replacements = new TreeMap<>();

    Level(String source, int depth, List<String> setup, boolean allMayFail) {
      this.source = source;
      this.depth = depth;
      this.setup = new ArrayList<>(setup);
      this.allMayFail = allMayFail;
      this.script = ShellScript.read(source, Map.of(), parsers);
    }

    /** Adds this level's checks, and returns its text with their marks. */
    String mark() {
      List<List<String>> pipeline = new ArrayList<>();
      int earlierChecks = checks.size();
      for (int at = 0; at < script.steps().size(); at++) {
        markStep(at);
        Step step = script.steps().get(at);
        pipeline.add(CheckCommands.words(step));
        if (!step.operator().matches("\\|&?")) {
          if (checks.size() == earlierChecks) {
            pipeline.stream().filter(CheckCommands::mayPrintMuch).forEach(otherSteps::add);
          }
          pipeline.clear();
          earlierChecks = checks.size();
        }
      }
      for (Step step : script.innerSteps()) {
        if (canMark(step) && CheckCommands.isCheck(CheckCommands.words(step))) {
          addMarked(step, allMayFail);
        }
      }
      if (!source.contains(">>")) { // A log that is appended to also holds earlier reports.
        script.commands().forEach(this::noteLogs);
      }
      StringBuilder marked = new StringBuilder(source);
      replacements
          .descendingMap()
          .forEach((start, with) -> marked.replace(start, with.end, with.text));
      // A plain sh cannot name a file descriptor above 9.
      return replacements.isEmpty()
          ? source
          : markFunction(depth == 0 ? "&87" : "/dev/fd/87") + marked;
    }

    void noteLogs(ShellScript.Command command) {
      for (ShellScript.Redirect redirect : command.redirects()) {
        if (redirect.writes()
            && redirect.file().isKnown()
            && CheckCommands.isCheck(command.words().stream().map(ShellWord::value).toList())) {
          logs.add(redirect.file().value());
        }
      }
    }

    void markStep(int at) {
      Step step = script.steps().get(at);
      List<String> words = CheckCommands.words(step);
      int inner = depth < MAX_DEPTH ? CheckCommands.nestedScript(words) : -1;
      if (inner >= 0 && canRewrite(step, inner)) {
        markNested(step, inner, mayFail(at));
      } else if (inner >= 0) {
        List<Check> nested = unmarkedChecks(step.words().get(inner));
        if (!nested.isEmpty()) {
          add(at, nested.stream().anyMatch(check -> check.evidence == Evidence.NONE));
        }
      } else if (CheckCommands.isCheck(words)) {
        add(at, false);
      } else if (CheckCommands.isSetup(words)) {
        setup.add(String.join(" ", words));
      }
    }

    /**
     * {@code hides} says that the step's own status proves nothing. A line of one step needs no
     * marks.
     */
    void add(int at, boolean hides) {
      List<Step> steps = script.steps();
      if (!hides && canMark(steps.get(at)) && (steps.size() > 1 || depth > 0)) {
        addMarked(steps.get(at), mayFail(at));
        return;
      }
      // Without marks the folder after a cd is not known, so only the same line is the same check.
      boolean moved =
          steps.subList(0, at).stream()
              .anyMatch(step -> CheckCommands.changesFolder(CheckCommands.words(step)));
      boolean proved = !hides && depth == 0 && decidesStatus(steps, at);
      checks.add(
          new Check(
              CheckCommands.words(steps.get(at)),
              moved ? List.of(source) : List.copyOf(setup),
              proved ? Evidence.LINE_STATUS : Evidence.NONE,
              mayFail(at)));
    }

    void addMarked(Step step, boolean mayFail) {
      int start = step.start() + timing(step).length();
      String marked = withMarks(source.substring(start, step.end()), checks.size());
      replacements.put(start, new Replacement(step.end(), marked));
      checks.add(new Check(CheckCommands.words(step), List.copyOf(setup), Evidence.MARKS, mayFail));
    }

    /** Bash's keyword stays before the marks, or the check's redirections would take its report. */
    String timing(Step step) {
      Matcher time = TIME.matcher(textOf(step));
      // After a pipe, and in a plain sh, time is a program.
      return depth == 0
              && time.lookingAt()
              && !source.substring(0, step.start()).matches("(?s).*[^|]\\|&?[\\s\\\\]*")
          ? time.group()
          : "";
    }

    /**
     * Marks the script that is word number {@code inner} of a step such as {@code sh -c SCRIPT}.
     */
    void markNested(Step step, int inner, boolean mayFail) {
      List<String> words = CheckCommands.words(step);
      List<String> innerSetup = new ArrayList<>(setup);
      words.subList(0, inner).stream().filter(word -> word.contains("=")).forEach(innerSetup::add);
      innerSetup.addAll(words.subList(inner + 1, words.size()));
      ShellWord word = step.words().get(inner);
      String marked = new Level(word.value(), depth + 1, innerSetup, mayFail).mark();
      if (!marked.equals(word.value())) {
        String command = textOf(step).replace(word.source(), Shell.quote(marked));
        replacements.put(step.start(), new Replacement(step.end(), command));
      }
    }

    /** Braces around a background command would change the process that {@code $!} names. */
    boolean canMark(Step step) {
      Map.Entry<Integer, Replacement> earlier = replacements.lowerEntry(step.end());
      return !token.isEmpty()
          && script.uncertainty().isEmpty()
          && !SEES_MARKS.matcher(source).find()
          && step.start() >= 0
          && (earlier == null || earlier.getValue().end <= step.start())
          && !step.operator().equals("&");
    }

    boolean canRewrite(Step step, int inner) {
      ShellWord word = step.words().get(inner);
      String command = canMark(step) ? textOf(step) : "";
      int found = command.indexOf(word.source());
      return word.isKnown() && found >= 0 && found == command.lastIndexOf(word.source());
    }

    /** Whether a {@code ||} follows in the step's own list of commands. */
    boolean mayFail(int at) {
      return allMayFail
          || script.steps().stream()
              .skip(at)
              .map(Step::operator)
              .takeWhile(operator -> !operator.equals(";"))
              .anyMatch("||"::equals);
    }

    String textOf(Step step) {
      return source.substring(step.start(), step.end());
    }
  }

  /** The checks in a nested script that cannot be rewritten, such as one with a variable in it. */
  private List<Check> unmarkedChecks(ShellWord script) {
    String text = script.value().replace(String.valueOf(ShellWord.UNKNOWN), "$unknown");
    return new CheckScript(text, "", parsers).checks;
  }

  /**
   * The redirections keep the marks out of the trace of {@code set -x}. A function with a check in
   * it may run in another shell or a later command. The variable is unset there, and the marks only
   * pass the status on.
   */
  private String withMarks(String command, int number) {
    String mark = "eval \"${lungo_" + token + "-(exit $?) #} ";
    return ("{ { " + mark + "begin " + number + "\" && :; } 2>/dev/null; ")
        + command
        + ("; { " + mark + "end " + number + "\"; } 2>/dev/null; }");
  }

  /**
   * A mark is "begin" or "end", the check's number, a status and a folder. lungo's shell keeps file
   * descriptor 87 open on the command's output, however the command redirects its own.
   */
  private String markFunction(String target) {
    return ("lungo_" + token + "=lungo_mark; ")
        + "lungo_mark() { set -- \"$?\" \"$@\"; printf '\\036"
        + token
        + "%s\\0' \"$2 $3 $1 ${PWD-}\" >"
        + target
        + " || :; return \"$1\"; }; ";
  }

  /** Whether a line can end with 0 only if this step ran and ended with 0. */
  private static boolean decidesStatus(List<Step> steps, int at) {
    int last = steps.size() - 1;
    return steps.subList(0, at).stream().noneMatch(step -> step.operator().equals("||"))
        && steps.subList(at, last).stream().allMatch(step -> step.operator().equals("&&"))
        && steps.get(last).operator().equals(";");
  }
}
