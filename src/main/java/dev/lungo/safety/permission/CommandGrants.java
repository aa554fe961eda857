package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect.Reach;
import dev.lungo.safety.permission.Grant.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Works out what a person means by "always" for a command: the same job with other options. Where
 * the job cannot be told from the words, it is that one command line.
 */
final class CommandGrants {
  /** Each operand of these is a job of its own, so {@code mvn test deploy} is no kind of test. */
  private static final Set<String> BUILD_TOOLS =
      ProgramArguments.setOf("mvn mvnw mvnd gradle gradlew make");

  /** Programs whose first operand says what they will do. */
  private static final Set<String> WITH_SUBCOMMANDS =
      ProgramArguments.setOf(
          """
          git gh npm npx pnpm yarn bun cargo go pip pip3 uv uvx poetry bundle dotnet docker kubectl
          apt apt-get brew""");

  /** Subcommands whose next operand says what they will do. */
  private static final Set<String> GROUPS =
      ProgramArguments.setOf(
          """
          run run-script exec x dlx tool pip mod workspace compose container image volume network
          system buildx config rollout remote submodule worktree lfs""");

  /** Programs that do one job, whatever their arguments. */
  private static final Set<String> SINGLE_PURPOSE =
      ProgramArguments.setOf("pytest tsc eslint prettier ruff mypy javac jest vitest mkdir touch");

  /** Options that may come before a subcommand and are known to take no value. */
  private static final Set<String> SWITCHES =
      ProgramArguments.setOf(
          "-q --quiet --silent --verbose --offline --locked --frozen --no-color --no-pager --yes");

  private static final String NAME = "[\\w:][\\w:.@-]*";

  private CommandGrants() {}

  static Grant of(CommandPart part, Reach reach) {
    // A script on stdin is not among the words that the user would be allowing.
    List<String> arguments = part.arguments().all();
    boolean readsScript =
        part.program().matches("python[\\d.]*|node|ruby|perl|php|psql|mysql")
            && (arguments.isEmpty() || arguments.contains("-"));
    return job(part)
        .map(
            words ->
                new Grant(
                    BUILD_TOOLS.contains(part.program()) ? Kind.GOALS : Kind.SUBCOMMAND,
                    String.join(" ", words),
                    reach))
        .orElse(
            readsScript || part.command().input() != null
                ? Grant.NONE
                : new Grant(Kind.COMMAND, part.text(), reach));
  }

  /** The allow rule to suggest. A rule is literal, so it must begin as the command does. */
  static String rule(CommandPart part) {
    return job(part)
        .map(words -> String.join(" ", words))
        .filter(
            start ->
                CommandSpellings.forAllowRules(part).stream()
                    .anyMatch(spelling -> (spelling + " ").startsWith(start + " ")))
        .map(start -> "Bash(" + start + " *)")
        .orElse(part.exactRule());
  }

  /** The program and the words that name its job. */
  private static Optional<List<String>> job(CommandPart part) {
    String program = part.program();
    if (!KnownPrograms.hasHarmlessVariables(part) || !part.invoked().matches("[\\w./-]+")) {
      return Optional.empty();
    }
    List<String> names;
    if (SINGLE_PURPOSE.contains(program)) {
      return Optional.of(List.of(part.invoked()));
    } else if (BUILD_TOOLS.contains(program)) {
      names = goals(program, part.arguments());
    } else if (WITH_SUBCOMMANDS.contains(program)) {
      names = subcommands(program, part.arguments());
    } else if (program.matches("python[\\d.]*")
        && part.arguments().get(0).equals("-m")
        && (SINGLE_PURPOSE.contains(part.arguments().get(1))
            || part.arguments().get(1).equals("unittest"))) {
      return Optional.of(List.of(part.invoked(), "-m", part.arguments().get(1)));
    } else {
      return Optional.empty();
    }
    if (names.isEmpty() || !names.stream().allMatch(name -> name.matches(NAME))) {
      return Optional.empty();
    }
    names.add(0, part.invoked());
    return Optional.of(names);
  }

  /** The value of an option that is not known here counts as a goal, which only asks more. */
  private static List<String> goals(String program, ProgramArguments arguments) {
    List<String> goals = new ArrayList<>();
    for (int at = 0; at < arguments.all().size(); at++) {
      String word = arguments.get(at);
      if (takesValue(program, word)
          || (word.equals("-j") && arguments.get(at + 1).matches("\\d+"))) {
        at++;
      } else if (!word.startsWith("-") && !(program.equals("make") && word.contains("="))) {
        goals.add(word);
      }
    }
    return goals;
  }

  /** Empty if an unknown option comes first, since the next word may be its value. */
  private static List<String> subcommands(String program, ProgramArguments arguments) {
    List<String> names = new ArrayList<>();
    for (int at = 0; at < arguments.all().size(); at++) {
      String word = arguments.get(at);
      if (takesValue(program, word)) {
        at++;
      } else if (!word.startsWith("-")) {
        names.add(word);
        if (!GROUPS.contains(word) && !(program.equals("gh") && names.size() == 1)) {
          return names;
        }
      } else if (!SWITCHES.contains(word)
          && !(word.equals("-s") && program.matches("p?npm|yarn"))
          && (program.equals("git") || !word.matches("--[\\w-]+=.*"))) {
        break;
      }
    }
    return new ArrayList<>();
  }

  /** Whether the option takes the next word as its value. */
  private static boolean takesValue(String program, String option) {
    return option.matches(
        switch (program) {
          case "mvn", "mvnw", "mvnd" ->
              "-([fPTsDlt]|pl|rf|gs)|--(file|projects|activate-profiles|threads|settings|define|resume-from|log-file)";
          case "gradle", "gradlew" ->
              "-[xpPD]|--(tests|exclude-task|project-dir|console|warning-mode|max-workers)";
          case "make" -> "-[Cf]|--(directory|file)";
          case "git", "go" -> "-C";
          case "npm" -> "-w|--(workspace|prefix|loglevel)";
          case "pnpm" -> "-[CF]|--(filter|dir)";
          case "yarn" -> "--cwd";
          case "cargo" -> "--color";
          case "docker" -> "-f|--file";
          default -> "(?!)";
        });
  }
}
