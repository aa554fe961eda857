package dev.lungo.builtin.shell;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.Truncation;
import dev.lungo.safety.sandbox.Denial;
import dev.lungo.safety.sandbox.ExtraPaths;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.network.CommandNetwork;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes a conversation's commands behave as if one shell ran them all, although each has its own:
 * the working directory, exported variables and functions last.
 *
 * <p>What a command has set can redirect any later program, through {@code PATH}, {@code
 * LD_PRELOAD} or a function. So two kinds of command get only the values of the variables that they
 * expand: one that is trusted because it only reads, and one that leaves the sandbox. A command
 * that only reads but depends on more, such as {@code which python}, gets all of it and loses that
 * trust. Each command that gets all of it is marked as {@linkplain Effect.Run#redefined redefined}.
 */
final class CommandPlanner {
  private static final int MAX_NAMES = 5;

  private final Workspace workspace;
  private final HostShell host;
  private final Sandbox sandbox;
  private final ChildEnvironment environment;
  private final UnaryOperator<String> mask;
  private final Parsers parsers;
  private final StartUpFunctions startUp;
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
  private volatile CommandPermissions permissions = CommandPermissions.UNKNOWN;

  CommandPlanner(
      Workspace workspace,
      HostShell host,
      Sandbox sandbox,
      ChildEnvironment environment,
      UnaryOperator<String> mask,
      Parsers parsers) {
    this.parsers = parsers;
    this.environment = environment;
    this.workspace = workspace;
    this.host = host;
    this.sandbox = sandbox;
    this.mask = mask;
    this.startUp = new StartUpFunctions(host);
  }

  void follow(CommandPermissions permissions) {
    this.permissions = permissions;
  }

  void afterCommands(Consumer<String> listener) {
    listeners.add(listener);
  }

  CommandPermissions permissions() {
    return permissions;
  }

  /** Plans a command of the model's. */
  Planned plan(String command, Effect.Reach reach, boolean background, Turn turn)
      throws ToolException, IOException {
    WorkingDirectory directory =
        turn.transcript().state(WorkingDirectory.class, () -> new WorkingDirectory(workspace));
    Effect.Run run = new Effect.Run(command, directory.startOf(command), reach, background);
    return new Planned(run, directory, stateOf(turn));
  }

  /** Plans a command that starts in a given folder of the workspace. Its cd does not last. */
  Planned planIn(Path folder, String command, Effect.Reach reach, boolean background, Turn turn)
      throws ToolException {
    return new Planned(new Effect.Run(command, folder, reach, background), null, stateOf(turn));
  }

  /** Plans a command of the user's. It starts in the root, and nothing of it lasts. */
  Planned planForUser(String command, Effect.Reach reach) throws ToolException {
    return new Planned(
        new Effect.Run(command, workspace.root(), reach, false), null, new ShellState());
  }

  /** A command that is ready to start. */
  final class Planned {
    private final Effect.Run run;
    private final @Nullable WorkingDirectory directory;
    private final ShellState state;
    private final CommandWords words;
    private final boolean leavesSandbox;

    /** Whether it is trusted as a read, and so gets no more than the values that it expands. */
    private final boolean onlyReads;

    /** The functions to load from the user's start-up files before it runs. */
    private final List<String> functions;

    private ExtraPaths extra = ExtraPaths.NONE;
    private @Nullable StandIn standIn;
    private @Nullable ShellChanges changes;
    private CompletableFuture<?> ended = CompletableFuture.completedFuture(null);

    private Planned(Effect.Run asked, @Nullable WorkingDirectory directory, ShellState state)
        throws ToolException {
      this.directory = directory;
      this.state = state;
      words = new CommandWords(asked.command(), parsers);
      leavesSandbox = asked.reach() == Effect.Reach.HOST && sandbox.confines();
      List<String> needed =
          host.isBash()
              ? startUp.neededBy(words, leavesSandbox ? new ShellState() : state)
              : List.of();
      boolean needsManager = needed.stream().anyMatch(startUp::isManager);
      boolean redirected = needsManager || state.canRedirect();
      onlyReads =
          (redirected || !needed.isEmpty())
              && permissions.onlyReads().test(asked)
              && (leavesSandbox || !(state.affects(words) || needsManager));
      boolean redefined = redirected && !onlyReads && !leavesSandbox;
      functions = onlyReads ? List.of() : needed;
      run =
          new Effect.Run(
              asked.command(), asked.directory(), asked.reach(), asked.background(), redefined);
      List<String> unsafe = leavesSandbox ? state.unsafeToExpand(words) : List.of();
      if (!unsafe.isEmpty()) {
        throw new ToolException(
            "Not run: "
                + Truncation.firstItems(unsafe, MAX_NAMES)
                + " was set in the sandbox. Outside it, write the value out, so that the user sees it.");
      }
    }

    Effect.Run run() {
      return run;
    }

    void replaceBy(StandIn other) {
      standIn = other;
      extra = HelperFolder.paths(other.folders(), other.installed());
    }

    /** The name under which watches and jobs know the command. */
    String label() {
      return standIn == null ? run.command() : standIn.label();
    }

    /** The shell that starts this command. */
    Shell shell(CommandNetwork connections, Cancellation cancellation) {
      return (command, folder, output) -> {
        String line = standIn == null ? command : standIn.line();
        ShellState given = withFunctions(connections, cancellation);
        Shell.Running running = start(line, folder, output, connections, given);
        Runnable tell = () -> listeners.forEach(listener -> listener.accept(line));
        ended = CompletableFuture.allOf(ended, running.exit().thenRun(tell));
        return running;
      };
    }

    /**
     * Keeps what the command has changed, and adds notes on that and on the sandbox.
     *
     * @param exit empty if it still runs, or was stopped
     */
    ToolOutput finish(Optional<Shell.Exit> exit, ToolOutput output, Turn turn) throws IOException {
      // A later program's success can hide a failure, so the end of a success is checked too.
      String errors =
          output.isClean()
              ? Truncation.tail(output.text(), CommandResults.END_CHARS)
              : output.text();
      ToolOutput noted =
          sandbox
              .explain(run, errors)
              .map(denial -> output.withNote("[" + advice(denial, turn) + "]"))
              .orElse(output);
      List<String> missed = leavesSandbox ? state.missedBy(words) : List.of();
      if (!missed.isEmpty()) {
        noted =
            noted.withNote(
                "[Outside the sandbox, a command runs without your "
                    + Truncation.firstItems(missed, MAX_NAMES)
                    + ", unless it sets that itself.]");
      }
      exit.ifPresent(unused -> ended.join());
      List<String> dropped = changes == null ? List.of() : state.keep(changes, this::isSecret);
      if (!dropped.isEmpty()) {
        noted =
            noted.withNote(
                "[Secret or too long to last: "
                    + Truncation.firstItems(dropped, MAX_NAMES)
                    + ". Set it in each command that needs it.]");
      }
      return directory == null || exit.isEmpty() || run.background()
          ? noted
          : directory.follow(run, exit.get().directory(), noted);
    }

    /** The state that the command gets, with what it needs from the user's start-up files. */
    private ShellState withFunctions(CommandNetwork connections, Cancellation cancellation)
        throws IOException {
      ShellState given = leavesSandbox ? new ShellState() : state;
      for (String name : functions) {
        given.addMissing(
            startUp.load(
                name,
                code -> sandbox.shell(run.reach(), connections, code, ExtraPaths.NONE),
                isConfined(),
                this::isSecret,
                cancellation));
      }
      return given;
    }

    private boolean isConfined() {
      return !leavesSandbox && sandbox.confines();
    }

    private Shell.Running start(
        String command,
        Path folder,
        OutputStream output,
        CommandNetwork connections,
        ShellState given)
        throws IOException {
      String setup =
          environment.exports()
              + (onlyReads
                  ? state.restoreValues(words)
                  : given.restore() + (leavesSandbox ? state.restoreValues(words) : ""));
      OutputStream reported = output;
      if (!leavesSandbox && !onlyReads && !run.background() && mayChangeShell()) {
        changes = new ShellChanges();
        setup += changes.setup();
        reported = changes.around(output);
      }
      if (isConfined() && workspace.temporary().privateFolder() != null) {
        return sandbox
            .shell(run.reach(), connections, setup, extra)
            .start(command, folder, reported);
      }
      return startInHostsTemporary(command, folder, reported, connections, setup);
    }

    private Shell.Running startInHostsTemporary(
        String command, Path folder, OutputStream output, CommandNetwork connections, String setup)
        throws IOException {
      Path own = workspace.temporary().privateFolder();
      String variable =
          own != null && words.expands("TMPDIR") && host.isBash()
              ? "export TMPDIR=" + Shell.quote(own.toString()) + "\n"
              : "";
      Runnable afterwards = workspace.temporary().lendTo(run.command());
      try {
        Shell.Running running =
            sandbox
                .shell(run.reach(), connections, variable + setup, extra)
                .start(command, folder, output);
        ended = running.exit().thenRun(afterwards);
        return running;
      } catch (IOException failure) {
        afterwards.run();
        throw failure;
      }
    }

    private boolean mayChangeShell() {
      return (words.mayDefine()
              || words.programs().stream()
                  .anyMatch(name -> state.hasFunction(name) || startUp.isExported(name)))
          && host.isBash();
    }

    /** A value that the model wrote out itself is no secret from it. */
    private boolean isSecret(ShellDefinition one) {
      String text = one.text();
      return !run.command().contains(text)
          && !(one.isFunction() && run.command().contains(one.name() + "()"))
          && (!mask.apply(text).equals(text)
              || (one.kind() == ShellDefinition.Kind.EXPORTED
                  && ChildEnvironment.namesCredential(one.name(), text)));
    }

    /** Advises more access only if the permission check could give it. */
    private String advice(Denial denial, Turn turn) {
      Effect.Run again =
          new Effect.Run(
              run.command(), run.directory(), denial.needs(), run.background(), run.redefined());
      String setting =
          denial.setting().isEmpty()
              ? ""
              : " The user can list it in the setting " + denial.setting() + ".";
      try {
        if (denial.needs() != run.reach() && permissions.outlook().couldAllow(again, turn)) {
          String argument = denial.needs() == Effect.Reach.HOST ? "outside" : "network";
          return denial.cause() + " If that is needed, run it with " + argument + "=true.";
        }
      } catch (InterruptedException cancelled) {
        // The turn is ending, and the cause alone will do.
      }
      return denial.cause() + setting;
    }
  }

  private static ShellState stateOf(Turn turn) {
    return turn.transcript().state(ShellState.class, ShellState::new);
  }
}
