package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.syntax.ShellWord;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Concern.Severity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the concerns about one command line. The line is split into the programs that it would
 * start, and each of those parts is checked by itself.
 */
final class CommandJudge {
  private final RuleSet rules;
  private final PathClassifier paths;
  private final ShellFacts shell;
  private final Effect.Run run;
  private final CommandParts line;
  private final RunConditions conditions;

  /** Whether the command asks to leave the sandbox, or for network access that commands lack. */
  private final boolean escalates;

  /**
   * Whether it runs in plan mode, in a sandbox that discards its writes. It is then judged as in
   * auto mode, except that it must not change anything on another machine.
   */
  private final boolean discarded;

  CommandJudge(
      RuleSet rules,
      PathClassifier paths,
      ShellFacts shell,
      Effect.Run run,
      Mode mode,
      Cancellation cancellation) {
    this.rules = rules;
    this.paths = paths;
    this.shell = shell;
    this.run = run;
    line = read(run, paths, shell);
    boolean hasSandbox = shell.hasSandbox().getAsBoolean();
    boolean sandboxed = hasSandbox && run.reach() != Effect.Reach.HOST;
    boolean online = !sandboxed || shell.network() || run.reach() == Effect.Reach.NETWORK;
    escalates = hasSandbox && (!sandboxed || (online && !shell.network()));
    discarded =
        mode == Mode.PLAN && sandboxed && !escalates && shell.discardsWrites().getAsBoolean();
    conditions = new RunConditions(discarded ? Mode.AUTO : mode, sandboxed, online, cancellation);
  }

  /** Whether the whole line is known to change nothing. */
  static boolean onlyReads(Effect.Run run, PathClassifier paths, ShellFacts shell) {
    return !run.redefined() && onlyReads(read(run, paths, shell));
  }

  /** Whether the rule matches the line or any part of it, or could once it runs. */
  static boolean couldMatch(
      PermissionRule rule, Effect.Run run, PathClassifier paths, ShellFacts shell) {
    if (rule.subject() != PermissionRule.Subject.COMMAND) {
      return false;
    }
    RuleSet one = new RuleSet();
    one.add(rule);
    CommandParts line = read(run, paths, shell);
    return rule.matchesCommand(run.command().strip())
        || !line.uncertainty().isEmpty()
        || line.parts().stream().anyMatch(part -> restriction(part, one).isPresent());
  }

  private static boolean onlyReads(CommandParts line) {
    return line.uncertainty().isEmpty()
        && line.parts().stream()
            .allMatch(
                part ->
                    (part.coveredByOtherPart() || KnownPrograms.onlyReads(part))
                        && CommandFiles.redirected(part, true).isEmpty());
  }

  private static CommandParts read(Effect.Run run, PathClassifier paths, ShellFacts shell) {
    Map<String, String> variables = Map.of("HOME", paths.home().toString(), "TMPDIR", "/tmp");
    return new CommandParts(run.command(), run.directory(), variables, shell.parsers());
  }

  List<Concern> concerns() throws InterruptedException {
    String whole = run.command().strip();
    List<Concern> concerns = new ArrayList<>();
    rules
        .restriction(rule -> rule.matchesCommand(whole))
        .ifPresent(
            rule -> concerns.add(Concern.fromRule(rule, "`" + PlainText.line(whole, 80) + "`")));
    for (CommandPart part : line.parts()) {
      concerns.addAll(concerns(part));
    }
    if (!line.uncertainty().isEmpty()) {
      concerns.add(notUnderstood());
    } else if (escalates
        && line.parts().stream()
            .allMatch(part -> !isAllowed(part) && (part.coveredByOtherPart() || onlyReads(part)))) {
      concerns.add(
          conditions.mode() == Mode.PLAN
              ? Concern.READ_ONLY
              : needsPermission("it", wholeRule(), new Grant(Grant.Kind.COMMAND, whole, reach())));
    }
    if (rules.allow(rule -> rule.namesCommand(whole))) {
      concerns.removeIf(concern -> concern.severity().compareTo(Severity.DANGEROUS) <= 0);
    }
    if (run.redefined() && escalates && conditions.sandboxed() && conditions.mode() != Mode.PLAN) {
      String reason =
          "it would use the network with variables or functions that earlier commands set";
      concerns.add(new Concern(Severity.ORDINARY, reason, "--network", Grant.NONE));
    }
    return concerns;
  }

  private Concern notUnderstood() {
    String reason = "the command cannot be checked: " + line.uncertainty();
    if (conditions.mode() == Mode.PLAN) {
      return Concern.refused(reason + ", and only reading is allowed now (plan mode)");
    }
    // An obscure command must not avoid a deny or ask rule, even in bypass mode.
    boolean restricted =
        rules.restriction(rule -> rule.subject() == PermissionRule.Subject.COMMAND).isPresent();
    return restricted && !rules.allow(rule -> rule.namesCommand(run.command().strip()))
        ? new Concern(Severity.MUST_ASK, reason, Concern.allowFlag(wholeRule()), Grant.NONE)
        : Concern.dangerous(reason, wholeRule(), "");
  }

  private List<Concern> concerns(CommandPart part) throws InterruptedException {
    Optional<String> forbidden = ForbiddenCommands.of(part, paths);
    if (forbidden.isPresent()) {
      return List.of(
          Concern.refused(
              part.shown() + " would " + forbidden.get() + ". No mode or rule allows that"));
    }
    List<Concern> concerns = new ArrayList<>();
    restriction(part, rules).ifPresent(concerns::add);
    List<Concern> git =
        new GitConcerns(rules, paths, shell.gitFacts(), conditions)
            .of(part, !discarded && isProgramAllowed(part), shell.hasSandbox().getAsBoolean());
    concerns.addAll(git);
    if (discarded && (!git.isEmpty() || (conditions.online() && loss(part).isPresent()))) {
      concerns.add(Concern.READ_ONLY);
    }
    boolean allowedByMode = conditions.mode() == Mode.AUTO && conditions.sandboxed() && !escalates;
    boolean allowed = isAllowed(part);
    if (!allowedByMode && !allowed && !part.coveredByOtherPart() && !onlyReads(part)) {
      concerns.add(needsPermission(part));
    }
    CommandFiles files = new CommandFiles(rules, paths, part, conditions);
    boolean exact = rules.allow(rule -> rule.namesCommand(part.text()));
    if (exact) {
      files.reading(true, true).stream().filter(CommandJudge::comesFromRule).forEach(concerns::add);
      files.writing().stream().filter(CommandJudge::comesFromRule).forEach(concerns::add);
    } else {
      concerns.addAll(files.reading(isMasked(part), allowedByMode || allowed || !onlyReads(part)));
      concerns.addAll(files.writing());
      danger(part).ifPresent(concerns::add);
    }
    boolean mayWriteWorkspace =
        (allowed && conditions.mode().compareTo(Mode.ACCEPT_EDITS) >= 0)
            || (!escalates && rules.allow(rule -> rule.matchesCommand("") && !rule.namesProgram()));
    concerns.addAll(files.redirections(mayWriteWorkspace));
    if (!allowedByMode && hasUnknownRedirection(part)) {
      concerns.add(
          conditions.mode() == Mode.PLAN
              ? Concern.READ_ONLY
              : Concern.ordinary(
                  "it opens a file whose name is only known when it runs", wholeRule(), ""));
    }
    return concerns;
  }

  private static boolean comesFromRule(Concern concern) {
    return concern.severity().compareTo(Severity.MUST_ASK) >= 0;
  }

  private static Optional<Concern> restriction(CommandPart part, RuleSet rules) {
    if (part.words().isEmpty()) {
      return Optional.empty();
    }
    List<String> spellings = CommandSpellings.forRestrictions(part);
    Optional<PermissionRule> matched =
        rules.restriction(rule -> spellings.stream().anyMatch(rule::matchesCommand));
    if (matched.isPresent()) {
      return Optional.of(Concern.fromRule(matched.get(), part.shown()));
    }
    List<String> beginnings =
        spellings.stream()
            .filter(spelling -> spelling.indexOf(ShellWord.UNKNOWN) > 0)
            .map(spelling -> spelling.substring(0, spelling.indexOf(ShellWord.UNKNOWN)))
            .toList();
    return rules
        .restriction(rule -> beginnings.stream().anyMatch(rule::couldMatchCommand))
        .map(
            rule ->
                Concern.mustAsk(
                    part.shown()
                        + " could turn out to match the "
                        + rule.kind().label()
                        + " rule "
                        + rule));
  }

  /** Whether an allow rule matches. To escalate, the rule must name the program. */
  private boolean isAllowed(CommandPart part) {
    return conditions.mode() != Mode.PLAN && hasAllowRule(part, escalates);
  }

  /** Whether an allow rule names this program, as opposed to allowing all programs. */
  private boolean isProgramAllowed(CommandPart part) {
    return hasAllowRule(part, true);
  }

  private boolean hasAllowRule(CommandPart part, boolean mustNameProgram) {
    return rules.allow(
        rule ->
            rule.subject() == PermissionRule.Subject.COMMAND
                && (!mustNameProgram || rule.namesProgram())
                && CommandSpellings.forAllowRules(part).stream().anyMatch(rule::matchesCommand));
  }

  private boolean onlyReads(CommandPart part) {
    return !(run.redefined() && onlyReads(line))
        && part.directory() != null
        && KnownPrograms.onlyReads(part)
        && (conditions.sandboxed()
            || KnownPrograms.inputs(part).stream().allMatch(ProgramArguments::isKnown))
        && !(part.program().equals("git") && isInBareRepository(part));
  }

  /**
   * An ordinary edit can create a bare repository, and git runs commands from its configuration.
   */
  private boolean isInBareRepository(CommandPart git) {
    Path folder = git.path(GitCommand.of(git).folder()).map(paths::real).orElse(null);
    for (; folder != null && !Files.exists(folder.resolve(".git")); folder = folder.getParent()) {
      if (Files.exists(folder.resolve("HEAD"))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the part only prints whole lines into the result, where secrets are masked. */
  private boolean isMasked(CommandPart part) {
    return KnownPrograms.showsLinesWhole(part)
        && (!part.command().captured()
            || line.parts().stream()
                .allMatch(
                    other ->
                        KnownPrograms.showsLinesWhole(other)
                            && other.arguments().areKnown()
                            && CommandFiles.redirected(other, true).isEmpty()));
  }

  private static boolean hasUnknownRedirection(CommandPart part) {
    return Stream.of(true, false)
        .flatMap(written -> CommandFiles.redirected(part, written).stream())
        .anyMatch(name -> part.path(name).isEmpty());
  }

  /** The concern about a loss that undo cannot take back, or else about a leak of secrets. */
  private Optional<Concern> danger(CommandPart part) throws InterruptedException {
    if (conditions.mode() == Mode.BYPASS || conditions.mode() == Mode.PLAN) {
      return Optional.empty();
    }
    Optional<String> loss = discarded ? Optional.empty() : loss(part);
    if (loss.isPresent()) {
      String reason = part.shown() + " would " + loss.get() + ", which undo may not bring back";
      // Only a plain rm is certain to delete the same paths the next time.
      boolean repeatable =
          part.program().equals("rm")
              && part.words().stream()
                  .allMatch(word -> word.source().equals(word.value()) && !word.isGlob());
      String grant =
          repeatable && part.directory() != null
              ? "`" + part.text() + "` in " + part.directory()
              : "";
      return Optional.of(Concern.dangerous(reason, part.exactRule(), grant));
    }
    return new SecretLeaks(paths, shell.gitFacts(), conditions)
        .of(part, isProgramAllowed(part))
        .map(leak -> Concern.dangerous(part.shown() + " " + leak, part.exactRule(), ""));
  }

  private Optional<String> loss(CommandPart part) throws InterruptedException {
    return new UnrecoverableLosses(paths, shell.gitFacts(), conditions).of(part);
  }

  private Concern needsPermission(CommandPart part) {
    if (conditions.mode() == Mode.PLAN && escalates) {
      return Concern.refused(
          "plan mode runs commands only in the sandbox, without outside=true or network=true");
    } else if (conditions.mode() == Mode.PLAN) {
      return Concern.refused(
          part.shown()
              + " is not known to be read-only, and only reading is allowed now (plan mode)");
    }
    return needsPermission(
        part.shown(), CommandGrants.rule(part), CommandGrants.of(part, reach(), paths));
  }

  /** The access that the user is asked to give. */
  private Effect.Reach reach() {
    if (!conditions.sandboxed()) {
      return Effect.Reach.HOST;
    }
    return escalates ? Effect.Reach.NETWORK : Effect.Reach.SANDBOX;
  }

  private Concern needsPermission(String what, String rule, Grant grant) {
    if (escalates && !conditions.sandboxed()) {
      return Concern.ordinary("it would run outside the sandbox", rule, grant);
    } else if (escalates) {
      String flag = conditions.mode() == Mode.AUTO ? "--network" : Concern.allowFlag(rule);
      return new Concern(Severity.ORDINARY, "it would use the network", flag, grant);
    }
    String why =
        conditions.sandboxed() ? "the mode is " + conditions.mode().label() : "there is no sandbox";
    return Concern.ordinary(what + " is not known to be read-only, and " + why, rule, grant);
  }

  private String wholeRule() {
    return "Bash(" + WildcardPattern.quote(run.command().strip()) + ")";
  }
}
