package dev.lungo.agent;

import dev.lungo.builtin.checklist.Checklist;
import dev.lungo.builtin.compiler.Compilers;
import dev.lungo.builtin.compiler.SyntaxCheck;
import dev.lungo.builtin.files.FileTools;
import dev.lungo.builtin.question.Questions;
import dev.lungo.builtin.search.SearchTools;
import dev.lungo.builtin.shell.CommandPermissions;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.builtin.storage.ObjectStorage;
import dev.lungo.builtin.subagent.Subagents;
import dev.lungo.builtin.web.WebTools;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.context.compaction.Compaction;
import dev.lungo.context.prompt.Prompts;
import dev.lungo.context.repomap.RepoMap;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.extension.skill.Skills;
import dev.lungo.history.receipt.Receipts;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.Undo;
import dev.lungo.loop.AgentLoop;
import dev.lungo.loop.Context;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.Request;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.provider.Providers;
import dev.lungo.safety.guard.Guards;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.ToolTraits;
import dev.lungo.tool.Toolbox;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Puts an agent together. Each feature is made with the features that it needs as arguments, and
 * then four lists say in which order they act: the decorators around each request to the model, the
 * interceptors around each tool call, the supervisors between replies, and the features themselves.
 */
final class Assembly {
  final Workspace workspace;
  final Transcript transcript = new Transcript();
  final Steering steering;
  final Providers providers;
  final Secrets secrets;
  final Sessions sessions;
  final ShellTools shell;
  final Permissions permissions;
  final Undo undo;
  final Receipts receipts;
  final Compaction compaction;

  /** Answers the calls of the user's own conversation. */
  final ToolRegistry tools;

  /** Watches the user's own turns. */
  final Supervisor supervisor;

  final FeatureList features;

  private final Consumer<AgentEvent> events;
  private final Compilers compilers;
  private final Guards guards;
  private final Hooks hooks;

  private final Prompts prompts;
  private final Skills skills;
  private final Toolbox toolbox;
  private final StablePrefix prefix;
  private final List<ModelDecorator> decorators;
  private final List<Interceptor> interceptors;

  private final int maxSteps;

  Assembly(
      Settings settings, Workspace workspace, Additions additions, Consumer<AgentEvent> events) {
    this.workspace = workspace;
    this.events = events;
    steering = new Steering(workspace.temporary()::noteNamed);
    maxSteps = settings.get(GeneralKeys.MAX_STEPS);
    toolbox = new Toolbox(additions::wants);
    var notices = new Notices(text -> events.accept(new AgentEvent.Notice(text)));
    var parsers = new Parsers(settings.directories().cache());
    var repoMap = new RepoMap(settings, workspace, parsers);
    repoMap.prepare(); // It reads the project while the other features are made.

    providers = new Providers(settings, additions.model(), notices);
    secrets = new Secrets(settings, workspace, notices);
    sessions = new Sessions(settings, workspace, transcript, providers, secrets, notices);
    shell =
        new ShellTools(
            settings, workspace, providers, secrets, parsers, this::networkPolicy, notices);
    permissions =
        new Permissions(
            settings,
            workspace,
            shell.sandbox(),
            secrets,
            parsers,
            Hooks.commandLines(settings),
            this::model,
            additions.approver(),
            notices);
    shell.follow(
        new CommandPermissions(
            permissions::onlyReads, permissions::couldAllow, permissions::allowsUnasked));
    undo = new Undo(settings, workspace, sessions, shell, permissions, secrets, notices);
    receipts = new Receipts(settings, workspace, shell, undo, secrets, parsers);
    var mcp =
        new Mcp(
            settings,
            shell,
            secrets,
            sessions::outputs,
            () -> permissions.mode() == Mode.DONT_ASK ? null : additions.asker(),
            notices);
    var judges = new Hooks.Models(this::model, this::explore);
    hooks =
        new Hooks(
            settings,
            workspace,
            sessions,
            permissions,
            providers,
            shell,
            mcp,
            undo,
            judges,
            this::newTurn,
            notices);
    mcp.onElicitation(hooks.aroundElicitation());
    compilers = new Compilers(settings, workspace, shell, notices);
    guards = new Guards(settings);
    compaction =
        new Compaction(
            settings, workspace, sessions, hooks, secrets, () -> model(""), this::nextRequest);
    prompts = new Prompts(settings, workspace, providers, secrets, notices);
    prompts.onLoad(hooks::instructionsLoaded);
    var files = new FileTools(settings, workspace, providers, secrets);
    files.findClassesIn(compilers.libraries());
    var search = new SearchTools(settings, workspace, files, secrets);

    skills =
        new Skills(
            settings,
            workspace,
            sessions,
            providers,
            permissions,
            hooks,
            secrets,
            this::newRegistry,
            notices);
    prefix = new StablePrefix(this::systemPrompt, toolbox, sessions::outputs);
    workspace.hide(permissions::hides);

    // Around each request to a model, the outermost first.
    decorators = List.of(compaction.overflowRecovery(), providers.costMeter(), providers.retries());

    // Around each tool call, the outermost first. The result comes back in the opposite order.
    interceptors =
        List.of(
            files.outputCap(),
            receipts.callWatch(),
            secrets.masking(),
            compilers.errorsWithEdits(), // Outside the hooks, since one may format the file.
            mcp.learnTokens(),
            hooks.aroundTools(),
            permissions.gate(hooks::beforeAsking),
            Interceptor.ALLOWED,
            new SyntaxCheck(parsers), // Outside the checkpoint, so that parsing overlaps it.
            undo.checkpoints(),
            sessions.audit(),
            skills.suggestions(),
            prompts.nestedInstructions());

    // Before each turn and after each reply. Once one has added a message, the rest wait.
    supervisor =
        Supervisor.all(
            List.of(
                // These come before the prompt joins the conversation, and a hook may refuse it.
                secrets.backgroundSearch(),
                hooks.onPrompt(),
                guards.deadline(),
                // These keep records and start background work.
                sessions.continuity(toolbox),
                new SavedPins(sessions::outputs),
                shell.sandbox().warmUp(),
                permissions.warmUp(),
                compilers.warmUp(),
                search.warmUp(),
                shell.namedTemporaryFiles(),
                permissions.ruleCheck(toolbox),
                undo.journal(),
                mcp.awaitServers(),
                // These tell the model what has happened meanwhile.
                prefix,
                guards.loopGuard(),
                compilers.lateErrors(),
                shell.jobNotices(),
                steering,
                // These judge a finished answer.
                permissions.planMode(),
                receipts.verifier(),
                hooks.onStop(),
                skills.turns(), // Last, since it may run a subagent before the turn.
                Supervisor.all(additions.supervisors())));

    // The order of their tools in a request, and of their claim to a slash command's name.
    features =
        new FeatureList(
            List.of(
                providers,
                secrets,
                sessions,
                prompts,
                new Checklist(),
                new Questions(additions.asker(), permissions::mode),
                files,
                search,
                shell,
                compilers,
                permissions,
                undo,
                receipts,
                hooks,
                compaction,
                repoMap,
                new WebTools(workspace, providers, permissions, secrets),
                new ObjectStorage(settings, workspace, providers, secrets),
                additions,
                new Subagents(settings, workspace, secrets, undo, this::runSubagent, notices),
                mcp,
                skills),
            notices);

    tools = newRegistry();
    settings.warnings().forEach(notices);
    features.start(toolbox);
  }

  /** Runs the loop for the user's own conversation. */
  Outcome run(Turn turn) {
    Model model = ModelDecorator.stack(decorators, skills.modelOfTurn(providers.model(), turn));
    return loop(model, prefix::of, tools, supervisor, maxSteps, turn);
  }

  Turn newTurn() {
    return new Turn(transcript, hooks.displaying(events), secrets::mask);
  }

  void close() {
    features.close();
    workspace.index().close();
  }

  private Outcome runSubagent(Subagents.Launch launch, Toolbox own, Turn turn) {
    Supervisor supervisors =
        Supervisor.all(
            List.of(guards.loopGuard(), compilers.lateErrors(), hooks.startSubagent(turn)));
    RequestPrefix fixed =
        turn.transcript()
            .state(
                RequestPrefix.class,
                () -> RequestPrefix.of(systemPrompt(launch), own.specs(), turn));
    return loop(
        ModelDecorator.stack(
            decorators, skills.modelOfTurn(providers.model(launch.model(), launch.effort()), turn)),
        unused -> fixed,
        new ToolRegistry(own, interceptors),
        supervisors,
        launch.maxSteps() == 0 ? maxSteps : Math.min(maxSteps, launch.maxSteps()),
        turn);
  }

  /** Runs the subagent of a hook, which can only read. */
  private Outcome explore(String model, String role, Turn turn) {
    return runSubagent(
        new Subagents.Launch(role, model, "", 0, false),
        toolbox.subset(tool -> ToolTraits.of(tool).isForExplorer()),
        turn);
  }

  private Outcome loop(
      Model model,
      Function<Turn, RequestPrefix> start,
      ToolRegistry registry,
      Supervisor supervisors,
      int steps,
      Turn turn) {
    Context context = compaction.fitting(new FullContext(start, registry, supervisors), model);
    try {
      return new AgentLoop(new IdleTimer(model, supervisors), context, registry, supervisors, steps)
          .run(turn);
    } finally {
      registry.discardEarly();
    }
  }

  /** A model with every decorator. An empty name means the one in use. */
  private Model model(String name) {
    return ModelDecorator.stack(decorators, providers.model(name, ""));
  }

  /**
   * What the next request of the user's conversation would be, with no effect on a running turn.
   */
  private Request nextRequest(Turn turn) {
    return new FullContext(prefix::of, newRegistry(), Supervisor.NONE).request(turn);
  }

  private String systemPrompt() {
    return secrets.mask(features.promptText());
  }

  private String systemPrompt(Subagents.Launch launch) {
    String shared = features.promptText();
    shared = launch.instructed() ? shared : shared.replace(prompts.instructionsText().strip(), "");
    return secrets.mask((shared + "\n\n" + launch.prompt()).strip());
  }

  private NetworkPolicy networkPolicy() {
    return permissions.network();
  }

  private ToolRegistry newRegistry() {
    return new ToolRegistry(toolbox, interceptors);
  }
}
