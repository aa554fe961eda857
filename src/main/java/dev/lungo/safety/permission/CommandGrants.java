package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect.Reach;
import dev.lungo.platform.process.Shell;
import dev.lungo.safety.permission.Grant.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out what a person means by "always" for a command: the same job in the same project, with
 * other options. Where the job cannot be told from the words, it is that one command line.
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
          system buildx config rollout remote submodule bisect worktree lfs""");

  /** Programs that do one job, whatever their arguments. */
  private static final Set<String> SINGLE_PURPOSE =
      ProgramArguments.setOf("pytest tsc eslint prettier ruff mypy javac jest vitest mkdir touch");

  /** Options that may come before a subcommand and are known to take no value. */
  private static final Set<String> SWITCHES =
      ProgramArguments.setOf(
          "-q --quiet --silent --verbose --offline --locked --frozen --no-color --no-pager --yes");

  private static final String NAME = "[\\w:][\\w:.@-]*";

  /** Programs and subcommands that run whatever they are given. */
  private static final String INTERPRETER =
      "python[\\d.]*|node|ruby|perl|php|psql|mysql|(ba|z)?sh|env|foreach";

  /** Arguments that make a tool run another program, or work beyond the project. */
  private static final String OTHER_JOB =
      "(?s)(-D|--define=)?(exec\\.|jvm=|maven\\.ext\\.|SHELL=).*|-g"
          + "|--?(exec|toolexec|eval|script-shell|node-options|upload-pack|receive-pack|global)(=.*)?";

  private static final String MESSAGE_OPTION = "-[aq]*m|--(message|title|body)";

  private CommandGrants() {}

  static Grant of(CommandPart part, Reach reach, PathClassifier paths) {
    Path folder = part.directory();
    if (folder == null) {
      return Grant.NONE;
    }
    boolean inProject = isInProject(folder, paths);
    Optional<String> job = job(part).filter(unused -> inProject);
    List<String> outside = outsideArguments(part, paths);
    if (job.isPresent() && !BUILD_TOOLS.contains(part.program()) && outside.isEmpty()) {
      return new Grant(Kind.SUBCOMMAND, job.get(), reach);
    } else if (job.isPresent()
        && BUILD_TOOLS.contains(part.program())
        && outside.stream().noneMatch(word -> word.contains(" "))) {
      // Like a goal, an option such as `-s ~/work.xml` is covered only if the user was shown it.
      return new Grant(Kind.GOALS, (job.get() + " " + String.join(" ", outside)).strip(), reach);
    }
    // A script on stdin and a variable's value are not among the words that the user is shown.
    List<String> arguments = part.arguments().all();
    boolean hasUnseenInput =
        part.command().input() != null
            || (part.program().matches(INTERPRETER)
                && (arguments.isEmpty() || arguments.contains("-")))
            || (!part.arguments().areKnown() && part.text().matches("(?s).*\\$[{\\w].*"));
    String change = inProject ? "" : "cd " + Shell.quote(folder.normalize().toString()) + " && ";
    return hasUnseenInput ? Grant.NONE : new Grant(Kind.COMMAND, change + part.text(), reach);
  }

  /** The allow rule to suggest. A rule is literal, so it must begin as the command does. */
  static String rule(CommandPart part) {
    return job(part)
        .filter(
            start ->
                CommandSpellings.forAllowRules(part).stream()
                    .anyMatch(spelling -> (spelling + " ").startsWith(start + " ")))
        .map(start -> "Bash(" + start + " *)")
        .orElse(part.exactRule());
  }

  /** The program and the words that name its job. */
  private static Optional<String> job(CommandPart part) {
    String program = part.program();
    ProgramArguments arguments = part.arguments();
    List<String> names;
    if (BUILD_TOOLS.contains(program)) {
      names = goals(program, arguments);
    } else if (WITH_SUBCOMMANDS.contains(program)) {
      names = subcommands(program, arguments);
    } else {
      names = testModule(program, arguments);
    }
    boolean named =
        (!names.isEmpty() || SINGLE_PURPOSE.contains(program))
            && part.invoked().matches("[\\w./-]+")
            && KnownPrograms.hasHarmlessVariables(part)
            && IntStream.range(0, arguments.all().size()).allMatch(at -> keepsJob(arguments, at));
    return named
        ? Optional.of((part.invoked() + " " + String.join(" ", names)).strip())
        : Optional.empty();
  }

  /** An argument that is only known at run time could be anything, unless it is a message. */
  private static boolean keepsJob(ProgramArguments arguments, int at) {
    String word = arguments.get(at);
    return arguments.get(at - 1).matches(MESSAGE_OPTION)
        || (ProgramArguments.isKnown(word) && !word.matches(OTHER_JOB));
  }

  /** The value of an option that is not known here counts as a goal, which only asks more. */
  private static List<String> goals(String program, ProgramArguments arguments) {
    List<String> goals = new ArrayList<>();
    for (int at = 0; at < arguments.all().size(); at++) {
      String word = arguments.get(at);
      if (takesValue(program, word)
          || (word.equals("-j") && arguments.get(at + 1).matches("\\d+"))) {
        at++;
      } else if (!word.startsWith("-")
          && !(program.equals("make") && word.matches("\\w+=[\\w./-]*"))) {
        goals.add(word);
      }
    }
    return goals.stream().allMatch(goal -> goal.matches(NAME)) ? goals : List.of();
  }

  /** Empty if an unknown option comes first, since it may change what the subcommand does. */
  private static List<String> subcommands(String program, ProgramArguments arguments) {
    List<String> names = new ArrayList<>();
    for (int at = 0; at < arguments.all().size(); at++) {
      String word = arguments.get(at);
      if (takesValue(program, word.split("=", 2)[0])) {
        at += word.contains("=") ? 0 : 1;
      } else if (word.matches(NAME)) {
        names.add(word);
        if (word.matches(INTERPRETER)) {
          List<String> module = testModule(word, arguments.from(at + 1));
          names.addAll(module);
          return module.isEmpty() ? module : names;
        } else if (!GROUPS.contains(word) && !(program.equals("gh") && names.size() == 1)) {
          return names;
        }
      } else if (!SWITCHES.contains(word)
          && !(word.equals("-s") && program.matches("p?npm|yarn"))) {
        break;
      }
    }
    return List.of();
  }

  /** The {@code -m pytest} of a Python command line; or nothing. */
  private static List<String> testModule(String program, ProgramArguments arguments) {
    String module = arguments.get(1);
    return program.startsWith("python")
            && arguments.get(0).equals("-m")
            && (SINGLE_PURPOSE.contains(module) || module.equals("unittest"))
        ? List.of("-m", module)
        : List.of();
  }

  /** The arguments that hold a URL or a path that leaves the project, each with its option. */
  private static List<String> outsideArguments(CommandPart part, PathClassifier paths) {
    List<String> outside = new ArrayList<>();
    String previous = "";
    for (String word : part.arguments().all()) {
      if (!previous.matches(MESSAGE_OPTION)
          && Stream.of(word.replaceFirst("^-\\w(?=[/.])", "").split("[\\s=:,]"))
              .flatMap(name -> part.path(name).stream())
              .anyMatch(path -> !isInProject(path, paths))) {
        outside.addAll(
            takesValue(part.program(), previous) ? List.of(previous, word) : List.of(word));
      }
      previous = word;
    }
    return outside;
  }

  private static boolean isInProject(Path path, PathClassifier paths) {
    Path real = paths.real(path);
    return paths.workspace().contains(real) || real.startsWith(ProjectRoot.checkout(paths));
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
