package dev.lungo.safety.permission;

import dev.lungo.config.Directories;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Toolbox;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Decides whether a call may run. {@link PermissionJudge} looks at the call's {@link Effect} and
 * lists its concerns: a rule that matches, a path outside the workspace, work that undo could not
 * bring back. It asks nobody and changes nothing. {@link PermissionGate} then compares those
 * concerns with the mode, and lets the call through, refuses it, or asks the user. A command line
 * is parsed, so that each program in it is judged by itself. An answer of "always" is a {@link
 * Grant}, which {@link SavedAnswers} keeps for the project or for all projects.
 */
public final class Permissions implements Feature {
  public static final Key<Mode> MODE =
      Key.of("mode", value -> Mode.parse(value.text()), Mode.AUTO)
          .flag("--mode MODE", "auto (default), ask, accept-edits, plan, dont-ask or bypass.")
          .needsTrustToWiden(Comparator.naturalOrder());

  private static final Key<List<SettingValue>> ALLOW =
      Key.list("permissions.allow")
          .flag("--allow RULE", "Do this unasked, such as 'Bash(git commit *)'.");
  private static final Key<List<SettingValue>> ASK =
      Key.list("permissions.ask").flag("--ask RULE", "Always ask before this.").needsNoTrust();
  private static final Key<List<SettingValue>> DENY =
      Key.list("permissions.deny").flag("--deny RULE", "Never do this.").needsNoTrust();

  /** "false", "true" for the model in use, or the name of another model. */
  private static final Key<String> CLASSIFIER =
      Key.of("permissions.classifier", SettingValue::text, "false");

  private static final Key<List<SettingValue>> NO_BYPASS =
      Key.list("permissions.disableBypassPermissionsMode").needsNoTrust();

  public static final List<Key<?>> KEYS = List.of(MODE, ALLOW, ASK, DENY, CLASSIFIER, NO_BYPASS);

  private final Notices notices;
  private final boolean unattended;
  private final List<SettingValue> noBypass;
  private final ModeSwitch modes;
  private final RuleSet rules = new RuleSet();
  private final PathClassifier paths;
  private final PermissionJudge judge;
  private final SavedAnswers answers;
  private final PermissionGate gate;
  private final JudgeWarmUp warmUp;

  /** The user's rules that name a tool which lungo itself does not have. */
  private final List<PermissionRule> uncheckedRules = new ArrayList<>();

  /**
   * Reads the mode and the rules.
   *
   * @param hookCommands the commands of the user's hooks, whose scripts the model may not change
   * @param models gives a model by its name; an empty name means the one in use
   */
  public Permissions(
      Settings settings,
      Workspace workspace,
      Sandbox sandbox,
      Secrets secrets,
      Parsers parsers,
      List<String> hookCommands,
      Function<String, Model> models,
      Approver approver,
      Notices notices) {
    this.notices = notices;
    unattended = settings.get(GeneralKeys.UNATTENDED);
    Directories directories = settings.directories();
    noBypass = settings.get(NO_BYPASS);
    modes = new ModeSwitch(permitted(settings.get(MODE)), sandbox);
    paths =
        new PathClassifier(
            workspace,
            new FileTree(workspace, settings.environment()),
            directories.home(),
            settings.environment(),
            List.of(directories.config(), directories.data(), directories.cache()),
            hookCommands,
            new KnownSecrets(secrets));
    GitFacts gitFacts =
        new GitFacts(workspace.root(), settings.environment(), sandbox.git()::isRecorded);
    judge =
        new PermissionJudge(
            rules,
            paths,
            new ShellFacts(
                parsers,
                sandbox::confines,
                () -> modes.current() == Mode.PLAN,
                sandbox.hasNetwork(),
                gitFacts));
    answers = new SavedAnswers(directories, paths, rules, notices);
    answers.loadRules();
    var noSandbox =
        new NoSandboxOffer(judge, answers, () -> !sandbox.confines() && gitFacts.undoIsOn());
    gate = new PermissionGate(judge, paths, modes, answers, noSandbox, approver, secrets::mask);
    warmUp = new JudgeWarmUp(judge);
    for (PermissionRule.Kind kind : PermissionRule.Kind.values()) {
      for (SettingValue rule : settings.get(key(kind))) {
        readRule(kind, rule, settings.claude().folder());
      }
    }
    String classifier = settings.get(CLASSIFIER);
    if (!classifier.equalsIgnoreCase("false")) {
      gate.classifyWith(
          new ApprovalClassifier(
              () -> models.apply(classifier.equalsIgnoreCase("true") ? "" : classifier)));
    }
  }

  public Mode mode() {
    return modes.current();
  }

  public void setMode(Mode next) {
    modes.set(permitted(next));
  }

  /** Keeps the mode and the session's answers of the feature that this replaces. */
  public void continueFrom(Permissions earlier) {
    answers.continueFrom(earlier.answers);
    modes.continueFrom(earlier.modes, mode -> forbidding(mode).isEmpty());
  }

  /**
   * Adds rules until the turn ends, as a skill's {@code allowed-tools} ask. Between turns they last
   * through the next one.
   */
  public void addForTurn(PermissionRule.Kind kind, List<String> texts, String origin) {
    for (String text : texts) {
      try {
        rules.addTemporary(new PermissionRule(kind, text, origin, paths));
      } catch (UsageException unusable) {
        notices.once("Not used: " + unusable.getMessage());
      }
    }
  }

  /** Drops the rules of {@link #addForTurn}. */
  public void dropTurnRules() {
    rules.clearTemporary();
  }

  /** Reads a rule that only selects calls. Throws {@link UsageException} if it is not one. */
  public CallPattern pattern(String text, String origin) {
    return new CallPattern(new PermissionRule(PermissionRule.Kind.ASK, text, origin, paths), judge);
  }

  /**
   * Whether a path is hidden from listings and searches. It is called for every file of a walk, so
   * it must be fast.
   */
  public boolean hides(Path path) {
    return rules.restrictsReading(path) || paths.isHiddenFromListings(path);
  }

  /** A path as the user or the model writes it: absolute, in {@code ~/}, or in the workspace. */
  public Path resolve(String path) {
    return gate.resolve(path);
  }

  /** Lets the tools read a file that the user has named. Rules and credentials still count. */
  public void allowReading(Path named) {
    Path file = paths.real(named);
    // One that is readable already is not added: a command could replace it by a link to any file.
    if (!paths.workspace().isReadable(file) && !paths.isCredential(file)) {
      paths.workspace().allowReading(file);
    }
  }

  /** Whether a command is known to change nothing. */
  public boolean onlyReads(Effect.Run run) {
    return judge.onlyReads(run);
  }

  /**
   * Checks one more effect of a running call, such as a redirect to another host, by the rules for
   * {@code tool}.
   *
   * @throws ToolException with what to tell the model, if it is refused
   */
  public void check(Invocation invocation, String tool, Effect effect)
      throws ToolException, InterruptedException {
    Optional<String> refusal = gate.refusal(invocation, tool, List.of(effect));
    if (refusal.isPresent()) {
      throw new ToolException(refusal.get());
    }
  }

  /** Whether {@link #check} would let the effect through without a question. */
  public boolean allows(Invocation invocation, String tool, Effect effect)
      throws InterruptedException {
    return gate.concerns(invocation, tool, List.of(effect)).isEmpty();
  }

  /** False if the command would surely be refused: by a rule, or because nobody can be asked. */
  public boolean couldAllow(Effect.Run run, Turn turn) throws InterruptedException {
    List<Concern> concerns = gate.concerns(turn, "run_command", List.of(run));
    return concerns.isEmpty()
        || (concerns.get(0).severity() != Concern.Severity.REFUSED
            && !unattended
            && gate.mayAsk(turn));
  }

  /** Whether the command would run without a question. */
  public boolean allowsUnasked(Effect.Run run, Turn turn) throws InterruptedException {
    return gate.concerns(turn, "run_command", List.of(run)).isEmpty();
  }

  /**
   * Asks the user a question that is not about a call, once no other is open, and records the
   * answer.
   */
  public Approval ask(Approver.Request request, Turn turn) throws InterruptedException {
    return gate.ask(request, turn);
  }

  /** The permission check. {@code delegate} may answer each question before the user is asked. */
  public Interceptor gate(PermissionGate.Delegate delegate) {
    gate.beforeAsking(delegate);
    return gate;
  }

  /** Decides where sandboxed commands may connect. */
  public NetworkPolicy network() {
    return new NetworkPermissions(rules, answers, judge, gate, unattended);
  }

  /** Loads the code that judges commands while the agent is idle. */
  public Supervisor warmUp() {
    return warmUp;
  }

  /** Tells the model of plan mode, and asks the user to approve its plan. */
  public Supervisor planMode() {
    return modes.supervisor(gate);
  }

  /** Warns of rules for tools that do not exist, since such a rule does nothing. */
  public Supervisor ruleCheck(Toolbox toolbox) {
    return new Supervisor() {
      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        for (PermissionRule rule : uncheckedRules) {
          String tool = rule.foreignTool().orElseThrow();
          if (toolbox.specs().stream().noneMatch(spec -> spec.name().equalsIgnoreCase(tool))) {
            notices.accept(
                "The rule "
                    + rule
                    + " ("
                    + rule.origin()
                    + ") names no tool. For a command, write Bash("
                    + tool
                    + " *).");
          }
        }
        uncheckedRules.clear();
      }
    };
  }

  @Override
  public List<SlashCommand> commands() {
    return new PermissionCommands(this, rules, answers).all();
  }

  /** A line for each source of rules. */
  @Override
  public List<StatusEntry> status() {
    Map<String, Map<PermissionRule.Kind, Integer>> counts = new LinkedHashMap<>();
    for (PermissionRule rule : rules.all()) {
      counts
          .computeIfAbsent(rule.origin(), origin -> new EnumMap<>(PermissionRule.Kind.class))
          .merge(rule.kind(), 1, Integer::sum);
    }
    List<StatusEntry> lines = new ArrayList<>();
    counts.forEach(
        (origin, kinds) -> {
          StringJoiner line = new StringJoiner(", ", "", " (" + origin + ")");
          kinds.forEach((kind, count) -> line.add(count + " " + kind.label()));
          lines.add(StatusEntry.ok("rules", line.toString()));
        });
    return lines;
  }

  @Override
  public void close() {
    warmUp.finish();
  }

  private Mode permitted(Mode mode) {
    Optional<SettingValue> setting = forbidding(mode);
    if (setting.isPresent()) {
      throw new UsageException(
          "Bypass mode is switched off by "
              + setting.get().describe()
              + ". Choose another with --mode.");
    }
    return mode;
  }

  private Optional<SettingValue> forbidding(Mode mode) {
    for (SettingValue setting : noBypass) {
      if (mode == Mode.BYPASS && List.of("disable", "true").contains(setting.text())) {
        return Optional.of(setting);
      }
    }
    return Optional.empty();
  }

  /** Claude Code's files may hold rules that only it understands. */
  private void readRule(PermissionRule.Kind kind, SettingValue rule, Path claudeFolder) {
    boolean foreign =
        rule.origin().contains(".claude" + File.separator + "settings")
            || rule.origin().startsWith(claudeFolder + File.separator);
    try {
      PermissionRule read = new PermissionRule(kind, rule.text(), rule.origin(), paths);
      rules.add(read);
      if (!foreign && read.foreignTool().isPresent()) {
        uncheckedRules.add(read);
      }
    } catch (UsageException unusable) {
      if (!foreign) {
        throw unusable;
      } else if (kind != PermissionRule.Kind.ALLOW) {
        notices.accept("Ignored: " + unusable.getMessage());
      }
    }
  }

  private static Key<List<SettingValue>> key(PermissionRule.Kind kind) {
    return switch (kind) {
      case ALLOW -> ALLOW;
      case ASK -> ASK;
      case DENY -> DENY;
    };
  }

  private record KnownSecrets(Secrets secrets) implements PathClassifier.SecretLocations {
    @Override
    public boolean areIn(Path file) {
      return secrets.areIn(file);
    }

    @Override
    public boolean exist() {
      return secrets.areInAnyFile();
    }
  }
}
