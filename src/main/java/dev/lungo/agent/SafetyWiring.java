package dev.lungo.agent;

import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.FileTree;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.safety.permission.ApprovalClassifier;
import dev.lungo.safety.permission.GitStatus;
import dev.lungo.safety.permission.ModeSwitch;
import dev.lungo.safety.permission.PathClassifier;
import dev.lungo.safety.permission.PermissionGate;
import dev.lungo.safety.permission.PermissionJudge;
import dev.lungo.safety.permission.PermissionRule;
import dev.lungo.safety.permission.RuleSet;
import dev.lungo.safety.permission.ShellFacts;
import dev.lungo.safety.secret.SecretStore;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Permissions and secrets. */
final class SafetyWiring {
  private static final long MOST_LOADING_MILLIS = 3000;

  private final Parts parts;
  private final ModeSwitch modes;
  private final RuleSet rules = new RuleSet();
  private final List<PermissionRule> doubtful = new ArrayList<>();

  private final PathClassifier places;

  private final PermissionJudge judge;
  private final PermissionGate gate;
  private @Nullable Thread parserLoading;

  SafetyWiring(Parts parts, ProviderWiring provider, ShellWiring shell) {
    this.parts = parts;
    Settings settings = parts.settings;
    Workspace workspace = parts.workspace;
    Directories own = settings.directories();
    Optional<String> mode = settings.text("mode");
    modes = new ModeSwitch(mode.isPresent() ? Mode.parse(mode.get()) : Mode.AUTO);
    SecretWiring secrets = new SecretWiring(parts, provider);
    SecretStore vault = secrets.vault;
    places =
        new PathClassifier(
            workspace,
            new FileTree(workspace.root(), settings.environment()),
            own.home(),
            List.of(own.config(), own.data(), own.cache()),
            hookCommands(settings),
            secrets);
    GitStatus status = new GitStatus(workspace.root(), settings.environment());
    judge =
        new PermissionJudge(
            rules,
            places,
            new ShellFacts(
                parts.parsers, shell::sandboxed, settings.flag("network", false), status));
    gate = new PermissionGate(judge, places, modes, parts.approver, vault::mask);
    plugPermissions(provider);
    parts.supervise(
        Parts.Rank.BOOKKEEPING,
        new Supervisor() {
          @Override
          public void beforeTurn(Message.User prompt, Turn turn) {
            warnOfUnknownTools();
          }
        });
    parts.commands(() -> new SafetyCommands(this, rules, gate, vault).all());
  }

  Mode mode() {
    return modes.current();
  }

  void setMode(Mode next) {
    modes.set(next);
  }

  /** Lets {@code deputy} answer each question before the user is asked, or pass. */
  void beforeAsking(PermissionGate.Deputy deputy) {
    gate.beforeAsking(deputy);
  }

  /**
   * Has one more effect of a running call checked, such as a redirect to another host.
   *
   * @throws ToolException with what to tell the model, if it is refused
   */
  void check(Invocation invocation, Effect effect) throws ToolException, InterruptedException {
    check(invocation, invocation.call().name(), effect);
  }

  /** As {@link #check(Invocation, Effect)}, by the rules for another name than the tool's own. */
  void check(Invocation invocation, String tool, Effect effect)
      throws ToolException, InterruptedException {
    Optional<String> refusal = gate.refusal(invocation, tool, List.of(effect));
    if (refusal.isPresent()) {
      throw new ToolException(refusal.get());
    }
  }

  /** Asks the user a question of lungo's own, in turn with all others, and records the answer. */
  Approval ask(Approver.Request request, Turn turn) throws InterruptedException {
    return gate.ask(request, turn);
  }

  /** Whether a command is known to change nothing. */
  boolean onlyReads(Effect.Run run) {
    return judge.onlyReads(run);
  }

  /** Adds a rule for this session. */
  PermissionRule addRule(PermissionRule.Kind kind, String text, String origin) {
    PermissionRule rule = new PermissionRule(kind, text, origin, places);
    rules.add(rule);
    return rule;
  }

  private void plugPermissions(ProviderWiring provider) {
    for (PermissionRule.Kind kind : PermissionRule.Kind.values()) {
      for (SettingValue rule : parts.settings.items("permissions." + kind.label())) {
        readRule(kind, rule);
      }
    }
    Optional<String> classifier = parts.settings.text("permissions.classifier");
    if (classifier.isPresent() && !classifier.get().equalsIgnoreCase("false")) {
      String name = classifier.get();
      gate.classifyWith(
          new ApprovalClassifier(
              () -> name.equalsIgnoreCase("true") ? provider.model() : provider.model(name)));
    }
    // Compared as text, since this runs for every file of a search.
    String plain =
        places.workspaceHoldsCredentials() ? null : parts.workspace.root() + File.separator;
    parts.workspace.hide(
        path ->
            rules.restrictReading(path)
                || ((plain == null || !path.toString().startsWith(plain))
                    && places.isCredential(path)));
    parts.intercept(Interceptor.Stage.PERMISSION, gate);
    parts.intercept(Interceptor.Stage.PERMISSION, this::loadParserAhead);
    parts.intercept(Interceptor.Stage.RECORD, places.origins());
    parts.onClose(this::finishLoadingParser);
    parts.supervise(Parts.Rank.VERDICT, modes.supervisor(gate));
  }

  /** Claude Code's files may hold rules that only it understands. */
  private void readRule(PermissionRule.Kind kind, SettingValue rule) {
    boolean foreign = rule.origin().contains(".claude" + File.separator + "settings");
    try {
      PermissionRule read = addRule(kind, rule.text(), rule.origin());
      if (!foreign && read.foreignTool().isPresent()) {
        doubtful.add(read);
      }
    } catch (UsageException unusable) {
      if (!foreign) {
        throw unusable;
      } else if (kind != PermissionRule.Kind.ALLOW) {
        parts.notice("Passed over: " + unusable.getMessage());
      }
    }
  }

  /** A rule for a tool that does not exist does nothing, and its author should know. */
  private void warnOfUnknownTools() {
    for (PermissionRule rule : doubtful) {
      String tool = rule.foreignTool().orElseThrow();
      if (parts.toolbox.specs().stream().noneMatch(spec -> spec.name().equalsIgnoreCase(tool))) {
        parts.notice(
            "The rule "
                + rule
                + " ("
                + rule.origin()
                + ") names no tool. For a command, write Bash("
                + tool
                + " *).");
      }
    }
    doubtful.clear();
  }

  /** A run that has begun to change things will soon have a command to parse; others may never. */
  private ToolOutput loadParserAhead(Invocation invocation, Interceptor.Next next)
      throws InterruptedException {
    ToolOutput output = next.proceed();
    Effect effect = invocation.plannedEffect().orElse(null);
    if (effect instanceof Effect.Edit || effect instanceof Effect.Run) {
      startLoadingParser();
    }
    return output;
  }

  private synchronized void startLoadingParser() {
    if (parserLoading == null) {
      parserLoading =
          BackgroundThreads.run("parser", () -> parts.parsers.unavailable(Grammar.BASH));
    }
  }

  /** A closed agent writes nothing more, not even to the cache. */
  private synchronized void finishLoadingParser() {
    try {
      if (parserLoading != null) {
        parserLoading.join(MOST_LOADING_MILLIS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<String> hookCommands(Settings settings) {
    List<String> commands = new ArrayList<>();
    for (SettingValue hooks : settings.every("hooks")) {
      commands.addAll(hooks.json().findValuesAsText("command"));
    }
    return commands;
  }
}
