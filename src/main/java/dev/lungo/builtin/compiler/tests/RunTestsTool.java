package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.build.Builds;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.javac.CompiledClasses;
import dev.lungo.builtin.compiler.javac.Javac;
import dev.lungo.builtin.compiler.tests.runner.TestJvm;
import dev.lungo.builtin.compiler.tests.runner.TestSelection;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.builtin.shell.StandIn;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code run_tests} tool. To permissions, hooks and undo, a call is the command with which the
 * {@link RealBuild} would run those tests. Once that is allowed, the tool runs a quicker stand-in
 * for it: lungo's compiler brings the classes up to date, and a {@link DirectRun} starts JUnit. If
 * {@link TestedModules} finds a reason why that could give another verdict, the real command runs.
 */
public final class RunTestsTool {
  private static final String NAME = "run_tests";
  private static final int MAX_ERRORS = 20;
  private static final Pattern FAILED_IT = Pattern.compile("(?m)^FAILED \\w+IT(Case)?\\b");

  private final Workspace workspace;
  private final ShellTools shell;
  private final Builds builds;
  private final Javac javac;
  private @Nullable HelperFolder home;

  /** Only a hook sets {@code command}, when it rewrites the real build's command. */
  record Args(
      @Doc("As in -Dtest: A,B#method. Default all.") @Nullable String tests,
      @Unlisted @Nullable Integer timeout,
      @Unlisted @Nullable String command) {}

  public RunTestsTool(Workspace workspace, ShellTools shell, Builds builds, Javac javac) {
    this.workspace = workspace;
    this.shell = shell;
    this.builds = builds;
    this.javac = javac;
  }

  public Tool tool() {
    return Tool.of(
        NAME,
        "Compile and run JUnit tests, far faster than mvn or gradle.",
        Args.class,
        this::plan);
  }

  private Action plan(Args args, Turn turn) throws ToolException, IOException {
    String tests = TestSelection.normalised(Objects.requireNonNullElse(args.tests(), ""));
    RealBuild real = realBuild(tests, turn);
    String command = Objects.requireNonNullElse(args.command(), real.command());
    if (!command.equals(real.command())) {
      return shell.plan(
          command,
          real.root(),
          args.timeout(),
          turn,
          (call, allowed) -> new StandIn(command, command, List.of(), List.of()));
    }
    TestRun run = new TestRun(real, tests);
    Action action = shell.plan(command, real.root(), args.timeout(), turn, run::choose);
    return new Action(action.effects(), call -> run.around(action.body(), call));
  }

  /** The workspace may hold several builds. The one that has the tests runs them. */
  private RealBuild realBuild(String tests, Turn turn) throws ToolException, IOException {
    List<RealBuild> found = new ArrayList<>();
    FileTree tree = new FileTree(workspace.root(), shell.helpers().environment());
    try {
      for (Path root : builds.atHand()) {
        boolean isMaven = builds.kindAt(root) == JvmBuild.Kind.MAVEN;
        found.add(RealBuild.of(root, isMaven, within(root), tests, tree, turn.cancellation()));
      }
    } catch (PatternSyntaxException malformed) {
      throw new ToolException("Bad %regex[] in tests: " + malformed.getDescription() + ".");
    } catch (InterruptedException cancelled) {
      throw new ToolException("The turn was interrupted.");
    }
    List<RealBuild> matching = found.stream().filter(one -> !one.chosen().isEmpty()).toList();
    if (found.isEmpty()) {
      throw new ToolException("There is no pom.xml or build.gradle here. Use run_command.");
    } else if (matching.size() > 1) {
      throw new ToolException(
          "Several builds have such tests: "
              + matching.stream().map(one -> workspace.display(one.root())).toList()
              + ". Name the tests of one, or use run_command.");
    }
    return matching.isEmpty() ? found.get(0) : matching.get(0);
  }

  /** The part of a build that lies in the workspace. */
  private Path within(Path root) {
    return workspace.root().startsWith(root) ? workspace.root() : root;
  }

  private synchronized HelperFolder home() throws IOException {
    if (home == null) {
      HelperFolder made = shell.helpers().newFolder();
      RunnerFiles.copyRunner(made.input().resolve("runner"));
      home = made;
    }
    return home;
  }

  /** One call. */
  private final class TestRun {
    private final RealBuild real;
    private final String tests;
    private final String label;
    private @Nullable CompiledClasses classes;
    private Instant began = Instant.MAX;

    TestRun(RealBuild real, String tests) {
      this.real = real;
      this.tests = tests;
      label = RealBuild.line(NAME, tests.isEmpty() ? List.of() : List.of(tests));
    }

    ToolOutput around(Action.Body command, Invocation call)
        throws ToolException, IOException, InterruptedException {
      ToolOutput output;
      try {
        output = command.run(call);
      } finally {
        if (classes != null) {
          classes.close();
        }
      }
      boolean wasReal = output.exitCode() != null && output.text().contains(TestJvm.REAL_BUILD);
      return withCautions(wasReal ? RealBuildOutput.completed(output, real, began) : output);
    }

    /** Says what a model could take for a verdict on tests that did not run as it meant. */
    private ToolOutput withCautions(ToolOutput output) {
      List<String> found = real.chosen().values().stream().flatMap(Set::stream).toList();
      List<String> unknown =
          Stream.of(tests.split(","))
              .filter(
                  one ->
                      !one.startsWith("!")
                          && found.stream().noneMatch(new TestSelection(one)::mayChooseWithin))
              .toList();
      ToolOutput noted =
          found.isEmpty() || unknown.isEmpty()
              ? output
              : output.withNote("[No test file matches " + String.join(",", unknown) + ".]");
      return real.isMaven() && FAILED_IT.matcher(output.text()).find()
          ? noted.withNote(
              "[These ran as unit tests. For Failsafe and the steps before it, run mvn verify.]")
          : noted;
    }

    StandIn choose(Invocation call, Effect.Run allowed) throws InterruptedException {
      String obstacle = "variables or functions have been set in the shell";
      try {
        if (!allowed.redefined()) {
          TestedModules tested = find(call.turn());
          obstacle = tested.obstacle(real).orElse("");
          if (obstacle.isEmpty()) {
            return direct(tested, call.turn());
          }
        }
      } catch (IOException failure) {
        obstacle = ErrorMessages.describe(failure);
      } finally {
        began = Instant.now();
      }
      String note = TestJvm.REAL_BUILD + obstacle.replaceFirst("\\.$", "") + ".]";
      return printing(note, real.command());
    }

    private TestedModules find(Turn turn) throws IOException, InterruptedException {
      javac.prepare(turn);
      try {
        JvmBuild build = turn.cancellation().interruptibly(builds.of(real.root(), true, turn)::get);
        return TestedModules.of(build, within(real.root()), new TestSelection(tests));
      } catch (ExecutionException failure) {
        throw new IOException("the build could not be learned", failure);
      }
    }

    private StandIn direct(TestedModules tested, Turn turn)
        throws IOException, InterruptedException {
      CompiledClasses compiled = javac.compile(tested.build(), tested.sets(), turn);
      classes = compiled;
      List<CompileError> errors = compiled.errors();
      if (!errors.isEmpty()) {
        StringBuilder text = new StringBuilder();
        for (CompileError error : errors.subList(0, Math.min(errors.size(), MAX_ERRORS))) {
          text.append(error.describe(workspace, turn::mask)).append('\n');
        }
        return printing(
            text + Quantities.count(errors.size(), "error") + "; no test ran.", "false");
      }
      HelperFolder own = home();
      DirectRun run = new DirectRun(tested, real, tests, own, own.input().resolve("runner"));
      String script = run.script(compiled.folders());
      return new StandIn(label, script, List.of(own, compiled.home()), run.installed());
    }

    private StandIn printing(String text, String command) {
      String line = "printf '%s\\n' " + Shell.quote(text) + "\n" + command;
      return new StandIn(label, line, List.of(), List.of());
    }
  }
}
