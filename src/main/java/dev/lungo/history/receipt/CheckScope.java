package dev.lungo.history.receipt;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a check runs, so that two checks can be compared. Options that only change the output are
 * left out. A word that is not understood must be the same in both, so a doubt keeps a warning.
 *
 * @param program such as "pytest" or "go test"; empty if it is not one whose arguments are known
 * @param options the words that must be the same in both checks
 * @param targets the goals, files or packages to run
 * @param filters the options that select some of the targets' tests, such as {@code -k total}
 */
record CheckScope(
    String program, List<String> options, List<String> targets, List<String> filters) {

  /**
   * How to read a program's arguments. Each field is a pattern for one option, joined to its value
   * by a space if it takes the next word.
   */
  private record Arguments(String neutral, String filter) {}

  /** lungo's own tool. Its calls are watched under this name, whatever runs the tests. */
  static final String RUN_TESTS = "run_tests";

  private static final String NEUTRAL = "-q+|-v+|--(quiet|verbose|silent|no-color|colou?r(=.*)?)";

  private static final Arguments JEST =
      new Arguments("-i|--runInBand|--run|--reporter[= ].*", "(-t|--testNamePattern)[= ].*");

  private static final Map<String, Arguments> PROGRAMS =
      Map.ofEntries(
          Map.entry("make", new Arguments("-s|-k|-B|-j.*|--no-print-directory", "")),
          Map.entry(
              "mvn",
              new Arguments("-B|-o|-e|-U|-ntp|-fae|--offline|--batch-mode", "-D(it\\.)?test=.*")),
          Map.entry(
              "gradle",
              new Arguments(
                  "-i|-s|--(info|stacktrace|offline|no-daemon|continue|rerun.*|console[= ].*)",
                  "--tests .*")),
          Map.entry(
              "pytest",
              new Arguments("-[xsvql]+|-r\\w+|--(tb[= ].*|no-header|maxfail=.*)", "-k .*|--lf")),
          Map.entry("unittest", new Arguments("-b|-f", "-k .*")),
          Map.entry("jest", JEST),
          Map.entry("vitest", JEST),
          Map.entry("mocha", new Arguments("-b|--bail", "(-g|--grep)[= ].*")),
          Map.entry("ctest", new Arguments("-V+|-j\\d+|--output-on-failure", "-R .*")),
          Map.entry("go test", new Arguments("-count=1|-failfast", "-run[= ].*")),
          Map.entry("cargo test", new Arguments("--|--(offline|no-fail-fast|nocapture)", "")));

  private static final Set<String> TAKES_VALUE =
      Set.of(
          "-k",
          "-t",
          "-g",
          "-R",
          "-run",
          "--tests",
          "--grep",
          "--testNamePattern",
          "--tb",
          "--console",
          "--reporter");

  /** Programs whose targets are goals. With no goal they run a default one, and not all. */
  private static final Set<String> BUILD_TOOLS = Set.of("make", "mvn", "gradle");

  /** Each of Maven's phases runs those before it. */
  private static final List<String> PHASES =
      List.of("validate", "compile", "test-compile", "test", "package", "verify", "install");

  static CheckScope of(List<String> command) {
    List<String> words = withoutWrappers(command);
    int at = 0;
    while (at < words.size() - 1 && words.get(at).contains("=")) {
      at++;
    }
    List<String> options = new ArrayList<>(words.subList(0, at));
    List<String> rest = words.subList(at, words.size());
    String program = rest.isEmpty() ? "" : programName(rest.get(0));
    if (program.equals(RUN_TESTS)) {
      List<String> named = rest.stream().skip(1).map(tests -> "-Dtest=" + tests).toList();
      return new CheckScope(program, options, List.of("test"), named);
    }
    int next = 1;
    if (rest.size() > 1 && PROGRAMS.containsKey(program + " " + rest.get(1))) {
      program += " " + rest.get(next++);
    }
    Arguments known = PROGRAMS.get(program);
    if (known == null) {
      rest.stream().filter(word -> !word.matches(NEUTRAL)).forEach(options::add);
      return new CheckScope("", options, List.of(), List.of());
    }
    List<String> targets = new ArrayList<>();
    List<String> filters = new ArrayList<>();
    boolean mayBeValue = false;
    for (; next < rest.size(); next++) {
      String word = rest.get(next);
      if (TAKES_VALUE.contains(word) && !program.equals("make") && next + 1 < rest.size()) {
        word += " " + rest.get(++next);
      }
      boolean isOption = word.startsWith("-") || word.contains("=");
      boolean isUnknown = false;
      if (word.matches(known.filter)) {
        filters.add(word);
      } else if (!isOption && !mayBeValue) {
        targets.add(word);
      } else if (!word.matches(NEUTRAL) && !word.matches(known.neutral)) {
        options.add(word);
        isUnknown = true;
      }
      // The word after an unknown option may be its value, as in "make -C app" or "gradle -x test".
      mayBeValue = isUnknown && isOption && !word.contains("=") && !word.startsWith("-D");
    }
    return new CheckScope(program, options, targets, filters);
  }

  /** Whether this check runs all that the other does, as "pytest" does of "pytest a.py". */
  boolean includes(CheckScope other) {
    if (isJvmBuild() && other.isJvmBuild() && !program.equals(other.program)) {
      // run_tests stands for the project's build, whichever that is.
      return program.equals(RUN_TESTS)
          ? new CheckScope(other.program, options, targets, filters).includes(other)
          : other.program.equals(RUN_TESTS)
              && includes(new CheckScope(program, other.options, other.targets, other.filters));
    } else if (!program.equals(other.program)
        || !options.equals(other.options)
        || !(filters.isEmpty() || filters.equals(other.filters) || namesAllOf(other))) {
      return false;
    } else if (targets.isEmpty() || other.targets.isEmpty()) {
      boolean runsAll = !BUILD_TOOLS.contains(program) && !program.equals("go test");
      return targets.equals(other.targets)
          || (targets.isEmpty() ? runsAll : program.equals("go test") && targets.contains("./..."));
    }
    return other.targets.stream()
        .allMatch(part -> targets.stream().anyMatch(target -> includes(target, part)));
  }

  boolean isJvmBuild() {
    return program.equals("mvn") || program.equals("gradle") || program.equals(RUN_TESTS);
  }

  /** The classes and methods that a JVM build is asked for, such as {@code CartTest#total}. */
  List<String> namedTests() {
    return filters.stream()
        .filter(filter -> filter.matches("(-Dtest=|--tests ).*"))
        .flatMap(filter -> List.of(filter.replaceFirst("-Dtest=|--tests ", "").split(",")).stream())
        .map(test -> test.replaceFirst("(\\p{Lu}\\w*)\\.(?!java$)(\\p{Ll}\\w*)$", "$1#$2"))
        .toList();
  }

  /** Whether this names the test, or its class, and excludes nothing. */
  boolean names(String test) {
    List<String> named = namedTests();
    return named.stream().noneMatch(one -> one.startsWith("!"))
        && (named.contains(test) || named.contains(test.replaceFirst("#.*", "")));
  }

  private boolean namesAllOf(CheckScope other) {
    return !other.namedTests().isEmpty()
        && other.filters.stream().noneMatch(filter -> filter.startsWith("-Dit."))
        && other.namedTests().stream().allMatch(this::names);
  }

  /** Whether Maven or Gradle is asked for tests, and not just for a build that may have some. */
  boolean asksForJvmTests() {
    return isJvmBuild()
        && targets.stream().anyMatch(goal -> goal.matches("(.*:)?test|verify|integration-test"));
  }

  private boolean includes(String target, String part) {
    if (target.equals(part)) {
      return true;
    } else if (program.equals("mvn")) {
      return PHASES.contains(part) && PHASES.indexOf(target) > PHASES.indexOf(part);
    } else if (program.equals("gradle")) {
      return part.equals("test") && (target.equals("check") || target.equals("build"));
    } else if (program.equals("go test")) {
      return target.endsWith("/...") && (part + "/").startsWith(target.replace("...", ""));
    }
    String folder = target.endsWith("/") ? target : target + "/";
    return !program.equals("make")
        && (part.startsWith(folder)
            || part.startsWith(target + "::")
            || (program.equals("unittest") && part.startsWith(target + ".")));
  }

  /** Drops the words that only start the program, such as "timeout 60", "npx" or "python -m". */
  private static List<String> withoutWrappers(List<String> command) {
    List<String> words = new ArrayList<>(command);
    for (int at = 0; at < words.size() - 1; ) {
      String word = words.get(at);
      String next = words.get(at + 1);
      if (word.matches("time|env|nice|nohup|exec|npx")) {
        words.remove(at);
      } else if ((word.equals("timeout") && next.matches("\\d.*"))
          || (word.matches("python3?") && next.equals("-m"))) {
        words.subList(at, at + 2).clear();
      } else if (word.matches("npm|pnpm|yarn") && next.equals("run")) {
        words.remove(at + 1);
      } else if (word.equals("npm") && next.equals("t")) {
        words.set(at + 1, "test");
      } else if (word.contains("=")) {
        at++;
      } else {
        break;
      }
    }
    return words;
  }

  private static String programName(String word) {
    return word.matches("(.*/)?(mvn|gradle)w") ? word.replaceAll(".*/|w$", "") : word;
  }
}
