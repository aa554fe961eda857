package dev.lungo.builtin.shell;

import static dev.lungo.testing.Project.await;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static dev.lungo.testing.Shells.sleepers;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @Test
  void bothStreamsComeInOrderWithTheStatus() {
    ScriptedModel model =
        play(project, run("echo one; echo two >&2; printf '\\033[31mthree'; exit 3"), run("true"));

    assertThat(model.toolResults()).containsExactly("one\ntwo\nthree\n[exit 3]", "[exit 0]");
    assertThat(project.events(AgentEvent.ToolFinished.class))
        .extracting(event -> event.output().exitCode())
        .containsExactly(3, 0);
    assertThat(
            project.events(AgentEvent.ToolProgress.class).stream()
                .map(AgentEvent.ToolProgress::text)
                .collect(Collectors.joining()))
        .isEqualTo("one\ntwo\nthree");
  }

  @Test
  void aProgramThatIsNotFoundGetsTheNameOfTheOneThatWasMeant() throws Exception {
    project.write("check.sh", "true");
    project.sh("printf true > maker && cp maker builderw && chmod +x maker builderw");

    ScriptedModel model =
        play(project, run("check.sh"), run("maker all"), run("builder test"), run("nowhere"));

    assertThat(model.toolResults().get(0)).contains("has check.sh: run it through its interpreter");
    assertThat(model.toolResults().get(1)).contains("run ./maker");
    assertThat(model.toolResults().get(2)).contains("run ./builderw");
    assertThat(model.toolResults().get(3)).endsWith("[exit 127]");
  }

  @Test
  void aSyntaxErrorQuotesOnlyTheModelsOwnLine() {
    assertThat(play(project, run("print('a')")).lastToolResult())
        .contains("`print('a')'")
        .doesNotContainIgnoringCase("lungo");
  }

  @Test
  void thereIsNoInputAndNoTerminal() {
    ScriptedModel model =
        play(
            project,
            run("cat; echo ended"),
            run("read x </dev/tty"),
            run("read x </dev/tty", "outside", true));

    assertThat(model.toolResults().get(0)).isEqualTo("ended\n");
    assertThat(model.toolResults().subList(1, 3))
        .allMatch(text -> text.contains("/dev/tty") && text.contains("[exit 1]"));
  }

  @Test
  void gitOpensNoPagerAndNoEditor() throws Exception {
    project.commitAll();
    project.sh("git config core.editor 'sleep 900' && touch new && git add new");
    project.environment.putAll(Map.of("PAGER", "sleep 900", "EDITOR", "sleep 900"));

    ScriptedModel model =
        play(project, run("git -p log; echo $PAGER"), run("git commit", "outside", true));

    assertThat(model.toolResults().get(0)).contains("start").endsWith("cat\n");
    assertThat(model.lastToolResult()).contains("empty commit message", "[exit 1]");
  }

  @Test
  void workingDirectoryPersistsWithinTheWorkspace() throws IOException {
    project.write("a b/here", "");

    ScriptedModel model =
        play(project, run("cd 'a b'; exit 1"), run("ls"), run("cd /"), run("cd .."), run("pwd"));

    assertThat(model.toolResults())
        .containsExactly(
            "[exit 1]\n[In a b; file tools still start at the root.]",
            "here\n[In a b.]",
            "[exit 0]\n[cd lasts only within the workspace: still in a b.]",
            "[exit 0]\n[In the workspace's root.]",
            project.root + "\n");
  }

  @Test
  void commandForAFolderThatHasGoneRunsNowhereElse() {
    ScriptedModel model =
        play(
            project,
            run("mkdir d; cd d"),
            Shells.after(() -> project.sh("rmdir d"), run("touch wrong")),
            run("touch right"));

    assertThat(model.toolResults().get(1)).contains("Not run: the working directory d is gone");
    assertThat(project.root.toFile().list()).containsExactly("right");
  }

  @Test
  void aBusyCommandOfTheUsersIsStoppedAndNotCalledIdle() throws IOException {
    project.settings("{\"sandbox\": false}");
    var settings =
        new Settings(
            AllSettings.CATALOG, project.root, project.root, project.environment, List.of());
    var workspace = new Workspace(project.root, List.of());
    var notices = new Notices(text -> {});
    var providers = new Providers(settings, new ScriptedModel(), notices);
    var secrets = new Secrets(settings, workspace, notices);
    var parsers = new Parsers(settings.directories().cache());
    var network = new AtomicReference<NetworkPolicy>();
    var turn = new Turn(new Transcript(), event -> {});

    try (var shell =
        new ShellTools(
            settings,
            workspace,
            providers,
            secrets,
            parsers,
            () -> requireNonNull(network.get()),
            notices)) {
      network.set(
          new Permissions(
                  settings,
                  workspace,
                  shell.sandbox(),
                  secrets,
                  parsers,
                  List.of(),
                  name -> new ScriptedModel(),
                  request -> {
                    throw new AssertionError("A command of the user's asked.");
                  },
                  notices)
              .network());
      assertThat(shell.run("while :; do :; done", Effect.Reach.HOST, Duration.ZERO, turn).text())
          .contains("Stopped after 0 s. That is the limit")
          .doesNotContain("idle", "raise timeout");
    }
  }

  @Test
  void timeoutEndsEveryProcessAndKeepsTheOutput() {
    String seconds = Shells.uniqueSeconds();
    List<ProcessHandle> left = new ArrayList<>();

    ScriptedModel model =
        play(
            project,
            run("echo so far; (sleep " + seconds + " &); sleep " + seconds, "timeout", 2),
            Shells.after(() -> left.addAll(sleepers(seconds)), run("echo next")));

    assertThat(model.toolResults().get(0)).startsWith("so far\n").contains("Stopped after 2 s");
    assertThat(model.lastToolResult()).isEqualTo("next\n");
    assertThat(left).isEmpty();
  }

  @Test
  void cancellingEndsEvenAnOrphanButNoOtherChild() throws Exception {
    String doomed = Shells.uniqueSeconds();
    String spared = Shells.uniqueSeconds();
    ScriptedModel model =
        new ScriptedModel(
            run("sleep " + spared + " &"), run("(sleep " + doomed + " &); sleep " + doomed));
    try (Agent agent = Shells.agent(project, model)) {
      CompletableFuture<Outcome> outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      await("both sleeps", () -> sleepers(doomed).size() == 2);
      agent.cancel();

      assertThat(outcome.get()).isInstanceOf(Outcome.Interrupted.class);
      assertThat(sleepers(doomed)).isEmpty();
      assertThat(sleepers(spared)).hasSize(1);
    }
    assertThat(sleepers(spared)).isEmpty();
  }

  @Test
  void cancellingEndsAStartUpFileThatHangs() throws Exception {
    String seconds = Shells.uniqueSeconds();
    project.sh("echo 'sleep " + seconds + "' > ~/.bashrc");
    try (Agent agent = Shells.agent(project, new ScriptedModel(run("greet")))) {
      CompletableFuture<Outcome> outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      await("the sleep", () -> sleepers(seconds).size() == 1);
      agent.cancel();

      // That is less than the time which start-up files get.
      assertThat(outcome.get(15, TimeUnit.SECONDS)).isInstanceOf(Outcome.Interrupted.class);
      assertThat(sleepers(seconds)).isEmpty();
    }
  }

  @Test
  void jvmThatTimesOutGivesItsThreadDump() throws IOException {
    project.write(
        "Stuck.java",
        "class Stuck { public static void main(String[] a) throws Exception { awaitGodot(); }"
            + " static void awaitGodot() throws Exception { Thread.currentThread().join(); } }");

    ScriptedModel model = play(project, run(Shells.java(project, "Stuck"), "timeout", 6));

    assertThat(model.lastToolResult())
        .contains("\"main\"", "at Stuck.awaitGodot", "Stopped after 6 s")
        .doesNotContain("Finalizer");
  }

  @Test
  void credentialsAreKeptFromCommandsUnlessListed() throws IOException {
    project.settings("{\"sandbox\": {\"passEnv\": [\"TEST_TOKEN\"]}}");
    List<String> secret =
        List.of("OPENAI_API_KEY", "GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "db_pass");
    List<String> plain =
        List.of(
            "TEST_TOKEN",
            "TOKENIZERS_PARALLELISM",
            "MAX_TOKENS",
            "PASSWORD_STORE_DIR",
            "GIT_CONFIG_KEY_0");
    Stream.concat(secret.stream(), plain.stream())
        .forEach(name -> project.environment.put(name, "1"));

    ScriptedModel model =
        play(project, run("env > seen"), run("echo ${GITHUB_TOKEN:?}", "outside", true));

    assertThat(project.read("seen")).contains(plain).doesNotContain(secret);
    assertThat(model.lastToolResult())
        .contains("GITHUB_TOKEN is kept from commands", "sandbox.passEnv");
  }

  @Test
  void awkwardTextReachesTheShellUnchanged() throws IOException {
    String text = "it's \"$HOME\" `x` \\n 文档\t!\n".repeat(2000);

    ScriptedModel model =
        play(
            project,
            run("cat > out <<'END'\n" + text + "END"),
            run("echo " + "x".repeat(130_000)),
            run("echo 'open"),
            run("echo fine"));

    assertThat(project.read("out")).isEqualTo(text);
    assertThat(model.toolResults().get(1)).contains("over 120000 bytes");
    assertThat(model.toolResults().get(2)).contains("[exit 2]");
    assertThat(model.lastToolResult()).isEqualTo("fine\n");
  }

  @Test
  void usersOwnCommandRunsOutsideAndIsPassedOn() {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.controls().runShell("touch ~/mine && echo done");
      agent.run("Go on.");
    }

    assertThat(project.home.resolve("mine")).exists();
    assertThat(model.userTexts().get(0)).endsWith(":\ndone\n");
  }

  @Test
  void specIsSmall() {
    ToolSpec spec =
        play(project).lastRequest().tools().stream()
            .filter(tool -> tool.name().equals("run_command"))
            .findFirst()
            .orElseThrow();

    assertThat(spec.description() + spec.schema()).hasSizeLessThan(680);
  }
}
