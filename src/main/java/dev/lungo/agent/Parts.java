package dev.lungo.agent;

import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.MarkdownDefinition;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What every feature shares, and the sockets that features plug into. */
final class Parts {
  final Settings settings;
  final Workspace workspace;
  final Approver approver;
  final Toolbox toolbox;
  final Parsers parsers;
  final Transcript transcript = new Transcript();

  private final Consumer<AgentEvent> listener;
  private final Map<Interceptor.Stage, List<Interceptor>> interceptors =
      new EnumMap<>(Interceptor.Stage.class);
  private final Map<Rank, List<Supervisor>> supervisors = new EnumMap<>(Rank.class);
  private final List<Supplier<String>> sections = new ArrayList<>();
  private final List<Supplier<List<SlashCommand>>> commands = new CopyOnWriteArrayList<>();
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Set<String> said = ConcurrentHashMap.newKeySet();
  private UnaryOperator<String> mask = UnaryOperator.identity();

  /** The order in which supervisors are consulted. */
  enum Rank {
    /** Hooks, which may refuse a prompt before anything else sees it. */
    GATE,
    /** Keeps records and starts background work; never prompts the model. */
    BOOKKEEPING,
    /** Stops a turn that goes nowhere or costs too much. A subagent's loop has these too. */
    GUARD,
    /** Tells the model what has happened meanwhile: the user's words, a job's end. */
    NEWS,
    /** Judges a finished answer: the user's check, a plan to approve, a schema. */
    VERDICT
  }

  Parts(
      Settings settings,
      Workspace workspace,
      Approver approver,
      Toolbox toolbox,
      Consumer<AgentEvent> listener) {
    this.settings = settings;
    this.workspace = workspace;
    this.approver = approver;
    this.toolbox = toolbox;
    this.parsers = new Parsers(settings.directories().cache());
    this.listener = listener;
  }

  void intercept(Interceptor.Stage stage, Interceptor interceptor) {
    interceptors.computeIfAbsent(stage, unused -> new ArrayList<>()).add(interceptor);
  }

  void supervise(Rank rank, Supervisor supervisor) {
    supervisors.computeIfAbsent(rank, unused -> new ArrayList<>()).add(supervisor);
  }

  /** Puts off set-up that masks text, which would otherwise wait for the search for secrets. */
  void beforeFirstTurn(Runnable setUp) {
    AtomicBoolean done = new AtomicBoolean();
    supervise(
        Rank.GATE,
        new Supervisor() {
          @Override
          public void beforeTurn(Message.User prompt, Turn turn) {
            if (!done.getAndSet(true)) {
              setUp.run();
            }
          }
        });
  }

  /** Adds to the system prompt. It is read once a conversation, before the first request. */
  void section(Supplier<String> text) {
    sections.add(text);
  }

  /** Adds commands. They are asked for on each use, so they cost nothing at the start. */
  void commands(Supplier<List<SlashCommand>> source) {
    commands.add(source);
  }

  /** Says how secrets are hidden in text that does not come from a tool. */
  void maskWith(UnaryOperator<String> secrets) {
    mask = secrets;
  }

  /** Runs when the agent closes, the latest first, possibly while a turn is still ending. */
  void onClose(Runnable closer) {
    closers.push(closer);
  }

  /** Tells the user something, at any time. */
  void notice(String text) {
    listener.accept(new AgentEvent.Notice(text));
  }

  /** The project's and the user's Markdown files of one kind: skills, commands or agents. */
  List<MarkdownDefinition> definitions(String kind) {
    List<MarkdownDefinition.Home> homes = new ArrayList<>();
    Directories own = settings.directories();
    Path top = GitRepository.rootOf(workspace.root());
    for (Path folder : new LinkedHashSet<>(List.of(workspace.root(), top))) {
      for (String name :
          folder.equals(own.home()) ? List.<String>of() : List.of(".lungo", ".agents", ".claude")) {
        homes.add(new MarkdownDefinition.Home(folder.resolve(name), top));
      }
    }
    for (Path folder :
        List.of(own.config(), own.home().resolve(".agents"), own.home().resolve(".claude"))) {
      homes.add(new MarkdownDefinition.Home(folder, null));
    }
    return MarkdownDefinition.findAll(homes, kind, this::noticeOnce).stream()
        .filter(definition -> !workspace.isHidden(definition.file()) || !definition.fromProject())
        .toList();
  }

  /** As {@link #notice}, for something that may be found out again and again. */
  void noticeOnce(String text) {
    if (said.add(text)) {
      notice(text);
    }
  }

  String mask(String text) {
    return mask.apply(text);
  }

  Turn newTurn() {
    return new Turn(transcript, listener, this::mask);
  }

  /** A registry for one conversation, with every interceptor. */
  ToolRegistry registry(Toolbox tools) {
    List<Interceptor> ordered = new ArrayList<>();
    interceptors.values().forEach(ordered::addAll);
    return new ToolRegistry(tools, ordered);
  }

  Supervisor supervisor(Rank... ranks) {
    List<Supervisor> ordered = new ArrayList<>();
    for (Rank rank : ranks) {
      ordered.addAll(supervisors.getOrDefault(rank, List.of()));
    }
    return Supervisor.all(ordered);
  }

  String systemPrompt() {
    StringJoiner prompt = new StringJoiner("\n\n");
    for (Supplier<String> section : sections) {
      String text = section.get().strip();
      if (!text.isEmpty()) {
        prompt.add(text);
      }
    }
    return mask(prompt.toString());
  }

  /** Of two commands with one name, the first added wins. */
  List<SlashCommand> commands() {
    Map<String, SlashCommand> byName = new TreeMap<>();
    commands.forEach(source -> source.get().forEach(one -> byName.putIfAbsent(one.name(), one)));
    return List.copyOf(byName.values());
  }

  synchronized void close() {
    while (!closers.isEmpty()) {
      try {
        closers.pop().run();
      } catch (RuntimeException failure) {
        notice("While closing: " + ErrorMessages.describe(failure));
      }
    }
  }
}
