package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.syntax.ShellWord;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Concern.Weight;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Weighs one command line, part by part. */
final class CommandJudge {
  private final RuleSet rules;
  private final PathClassifier places;
  private final ShellFacts around;
  private final Effect.Run run;
  private final CommandParts line;
  private final RunConditions conditions;

  /** Whether the command asks for more than every command gets. */
  private final boolean reaching;

  CommandJudge(
      RuleSet rules,
      PathClassifier places,
      ShellFacts around,
      Effect.Run run,
      Mode mode,
      Cancellation cancellation) {
    this.rules = rules;
    this.places = places;
    this.around = around;
    this.run = run;
    line = read(run, places, around);
    boolean sandboxed = around.sandboxed().getAsBoolean();
    boolean confined = sandboxed && run.reach() != Effect.Reach.HOST;
    boolean online = !confined || around.network() || run.reach() == Effect.Reach.NETWORK;
    conditions = new RunConditions(mode, confined, online, cancellation);
    reaching = sandboxed && (!confined || (online && !around.network()));
  }

  /** Whether the whole line is known to change nothing. */
  static boolean onlyReads(Effect.Run run, PathClassifier places, ShellFacts around) {
    CommandParts line = read(run, places, around);
    return line.doubt().isEmpty()
        && line.parts().stream()
            .allMatch(
                part ->
                    (part.covered() || KnownPrograms.onlyReads(part))
                        && CommandFiles.redirected(part, true).isEmpty());
  }

  private static CommandParts read(Effect.Run run, PathClassifier places, ShellFacts around) {
    Map<String, String> variables = Map.of("HOME", places.home().toString(), "TMPDIR", "/tmp");
    return new CommandParts(run.command(), run.directory(), variables, around.parsers());
  }

  List<Concern> concerns() throws InterruptedException {
    String whole = run.command().strip();
    List<Concern> concerns = new ArrayList<>();
    rules
        .restriction(rule -> rule.matchesCommand(whole))
        .ifPresent(rule -> concerns.add(Concern.of(rule, "`" + PlainText.line(whole, 80) + "`")));
    for (CommandPart part : line.parts()) {
      concerns.addAll(concerns(part));
    }
    if (!line.doubt().isEmpty()) {
      concerns.add(notUnderstood());
    } else if (reaching
        && line.parts().stream()
            .allMatch(part -> !isAllowed(part) && (part.covered() || onlyReads(part)))) {
      concerns.add(
          conditions.mode() == Mode.PLAN
              ? Concern.READ_ONLY
              : needsLeave("it", wholeRule(), "`" + whole + "`"));
    }
    if (rules.allow(rule -> rule.namesCommand(whole))) {
      concerns.removeIf(concern -> concern.weight().compareTo(Weight.GRAVE) <= 0);
    }
    return concerns;
  }

  private Concern notUnderstood() {
    String reason = "the command cannot be checked: " + line.doubt();
    if (conditions.mode() == Mode.PLAN) {
      return Concern.refused(reason + ", and only reading is allowed now (plan mode)");
    }
    // A rule on commands must not be got round by writing one obscurely, even in bypass mode.
    boolean restricted =
        rules.restriction(rule -> rule.subject() == PermissionRule.Subject.COMMAND).isPresent();
    return restricted && !rules.allow(rule -> rule.namesCommand(run.command().strip()))
        ? new Concern(Weight.RULED, reason, Concern.allowing(wholeRule()), "")
        : Concern.grave(reason, wholeRule(), "");
  }

  private List<Concern> concerns(CommandPart part) throws InterruptedException {
    Optional<String> catastrophe = ForbiddenCommands.of(part, places);
    if (catastrophe.isPresent()) {
      return List.of(
          Concern.refused(
              part.shown() + " would " + catastrophe.get() + ". No mode or rule allows that"));
    }
    List<Concern> concerns = new ArrayList<>();
    restriction(part).ifPresent(concerns::add);
    boolean free = conditions.mode() == Mode.AUTO && conditions.confined() && !reaching;
    boolean allowed = isAllowed(part);
    if (!free && !allowed && !part.covered() && !onlyReads(part)) {
      concerns.add(needsLeave(part));
    }
    CommandFiles files = new CommandFiles(rules, places, part, conditions);
    boolean exact = rules.allow(rule -> rule.namesCommand(part.text()));
    if (exact) {
      files.reading(true, true).stream().filter(CommandJudge::isRuled).forEach(concerns::add);
      files.writing().stream().filter(CommandJudge::isRuled).forEach(concerns::add);
    } else {
      concerns.addAll(files.reading(isMasked(part), free || allowed || !onlyReads(part)));
      concerns.addAll(files.writing());
      danger(part).ifPresent(concerns::add);
    }
    if (conditions.mode() != Mode.BYPASS && conditions.mode() != Mode.PLAN) {
      concerns.addAll(
          new OverwrittenFiles(rules, places, run.command(), part)
              .concerns(exact, conditions.cancellation()));
    }
    boolean licensed =
        (allowed && conditions.mode().compareTo(Mode.ACCEPT_EDITS) >= 0)
            || (!reaching && rules.allow(rule -> rule.matchesCommand("") && !rule.namesProgram()));
    concerns.addAll(files.redirections(licensed));
    if (!free && hasUnseenRedirection(part)) {
      concerns.add(
          conditions.mode() == Mode.PLAN
              ? Concern.READ_ONLY
              : Concern.ordinary(
                  "it opens a file whose name is only known when it runs", wholeRule(), ""));
    }
    return concerns;
  }

  private static boolean isRuled(Concern concern) {
    return concern.weight().compareTo(Weight.RULED) >= 0;
  }

  private Optional<Concern> restriction(CommandPart part) {
    if (part.words().isEmpty()) {
      return Optional.empty();
    }
    List<String> spellings = CommandSpellings.wide(part);
    Optional<PermissionRule> matched =
        rules.restriction(rule -> spellings.stream().anyMatch(rule::matchesCommand));
    if (matched.isPresent()) {
      return Optional.of(Concern.of(matched.get(), part.shown()));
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
                Concern.ruled(
                    part.shown()
                        + " could turn out to match the "
                        + rule.kind().label()
                        + " rule "
                        + rule));
  }

  /** Only a rule that names a program lets it out of the sandbox. */
  private boolean isAllowed(CommandPart part) {
    return conditions.mode() != Mode.PLAN
        && rules.allow(
            rule ->
                rule.subject() == PermissionRule.Subject.COMMAND
                    && (!reaching || rule.namesProgram())
                    && CommandSpellings.narrow(part).stream().anyMatch(rule::matchesCommand));
  }

  private boolean onlyReads(CommandPart part) {
    return part.directory() != null
        && KnownPrograms.onlyReads(part)
        && (conditions.confined()
            || KnownPrograms.inputs(part).stream().allMatch(ProgramArguments::isKnown))
        && !(part.program().equals("git") && isInBareRepository(part));
  }

  /** Any edit can make one of those, and git runs what its configuration says. */
  private boolean isInBareRepository(CommandPart git) {
    Path folder = git.path(GitCommand.of(git).folder()).map(places::real).orElse(null);
    for (; folder != null && !Files.exists(folder.resolve(".git")); folder = folder.getParent()) {
      if (Files.exists(folder.resolve("HEAD"))) {
        return true;
      }
    }
    return false;
  }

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

  private static boolean hasUnseenRedirection(CommandPart part) {
    return Stream.of(true, false)
        .flatMap(written -> CommandFiles.redirected(part, written).stream())
        .anyMatch(name -> part.path(name).isEmpty());
  }

  private Optional<Concern> danger(CommandPart part) throws InterruptedException {
    if (conditions.mode() == Mode.BYPASS || conditions.mode() == Mode.PLAN) {
      return Optional.empty();
    }
    Optional<String> loss = new UnrecoverableLosses(places, around.status(), conditions).of(part);
    if (loss.isPresent()) {
      String reason = part.shown() + " would " + loss.get() + ", which undo may not bring back";
      // Only a plain rm is sure to lose no more the next time.
      boolean repeatable =
          part.program().equals("rm")
              && part.words().stream()
                  .allMatch(word -> word.source().equals(word.value()) && !word.isGlob());
      String always =
          repeatable && part.directory() != null
              ? "`" + part.text() + "` in " + part.directory()
              : "";
      return Optional.of(Concern.grave(reason, part.exactRule(), always));
    }
    return new SecretLeaks(places, around.status(), conditions)
        .of(part, isNamed(part))
        .map(leak -> Concern.grave(part.shown() + " " + leak, part.exactRule(), ""));
  }

  /** Whether the user allows this very program, as opposed to all programs. */
  private boolean isNamed(CommandPart part) {
    return rules.allow(
        rule ->
            rule.namesProgram()
                && CommandSpellings.narrow(part).stream().anyMatch(rule::matchesCommand));
  }

  private Concern needsLeave(CommandPart part) {
    if (conditions.mode() == Mode.PLAN) {
      return Concern.refused(
          part.shown()
              + " is not known to be read-only, and only reading is allowed now (plan mode)");
    }
    String family = CommandSpellings.family(part);
    return family.isEmpty()
        ? needsLeave(part.shown(), part.exactRule(), "`" + part.text() + "`")
        : needsLeave(part.shown(), "Bash(" + family + " *)", "`" + family + " …`");
  }

  private Concern needsLeave(String what, String rule, String always) {
    if (reaching && !conditions.confined()) {
      return Concern.ordinary(
          "it would run outside the sandbox", rule, always + " outside the sandbox");
    } else if (reaching) {
      String flag = conditions.mode() == Mode.AUTO ? "--network" : Concern.allowing(rule);
      return new Concern(
          Weight.ORDINARY, "it would use the network", flag, always + " with the network");
    }
    String why =
        conditions.confined() ? "the mode is " + conditions.mode().label() : "there is no sandbox";
    return Concern.ordinary(what + " is not known to be read-only, and " + why, rule, always);
  }

  private String wholeRule() {
    return "Bash(" + WildcardPattern.quote(run.command().strip()) + ")";
  }
}
