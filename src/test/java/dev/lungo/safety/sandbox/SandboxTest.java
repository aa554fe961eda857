package dev.lungo.safety.sandbox;

import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class SandboxTest {
  private Path folder;
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    Shells.requireSandbox();
    folder = temporary;
    project = new Project(temporary);
  }

  @Test
  void onlyTheWorkspaceAndAddedFoldersAreWritable() throws IOException {
    Path added = Files.createDirectory(folder.resolve("added"));
    project.settings("{\"addDirs\": [\"" + added + "\"]}");

    ScriptedModel model =
        play(
            project,
            run("touch in ../added/in; ln -s ~ door; touch door/out ../out"),
            run("touch ~/allowed", "outside", true));

    assertThat(
            List.of(
                project.root.resolve("in"), added.resolve("in"), project.home.resolve("allowed")))
        .allMatch(Files::exists);
    assertThat(List.of(project.home.resolve("out"), folder.resolve("out")))
        .noneMatch(Files::exists);
    assertThat(model.toolResults().get(0)).contains("Read-only file system", "outside=true");
  }

  @Test
  void temporaryFolderIsTheSessionsOwnAndGoesWithIt() throws Exception {
    Path hosts = Files.createDirectory(folder.resolve("tmp"));
    project.environment.put("TMPDIR", hosts.toString());

    ScriptedModel model =
        play(
            project,
            run("echo kept > /tmp/note"),
            run("cat $TMPDIR/note", "network", true),
            run("cat " + hosts + "/*/tmp/note", "outside", true));

    assertThat(model.toolResults().subList(1, 3)).containsOnly("kept\n");
    Project.await("the clean-up", () -> hosts.toFile().list().length == 0);
  }

  @Test
  void workspaceAndTemporaryFolderMayBeDeleted() throws Exception {
    Path hosts = Files.createDirectory(folder.resolve("tmp"));
    project.environment.put("TMPDIR", hosts.toString());

    ScriptedModel model =
        play(
            project,
            run("touch old"),
            after(
                () -> project.sh("rm -r $TMPDIR/lungo-*"),
                run("ls /tmp/old 2>&-; touch /tmp/new && echo fine")),
            after(() -> project.sh("cd ..; rm -r project; mkdir project"), run("touch new")),
            after(() -> project.sh("cd ..; mv project moved"), run("touch lost")));

    assertThat(model.toolResults().get(1)).isEqualTo("fine\n");
    assertThat(model.lastToolResult()).contains("no longer exists");
    assertThat(folder.resolve("moved").toFile().list()).containsExactly("new");
    Project.await("the clean-up", () -> hosts.toFile().list().length == 0);
  }

  @Test
  void worktreesNestedRepositoriesAndHookFoldersAreReadOnly() throws Exception {
    project.sh(
        """
        git init -q ../main && cd ../main && git -c user.name=t -c user.email=t@localhost commit -q --allow-empty -m start
        git config core.hooksPath tools/hooks && git worktree add -q ../project && cd ../project
        mkdir -p tools/hooks && git init -q nested
        """);

    ScriptedModel model =
        play(
            project,
            run("git log --format=%s"),
            run(
                writable(".git nested/.git/hooks/x tools/hooks/x tools/free")
                    + "; mv tools moved 2>&-"));

    assertThat(model.toolResults().get(0)).isEqualTo("start\n");
    assertThat(model.lastToolResult()).startsWith("tools/free\n[exit 1]");
  }

  @Test
  void aWorktreeInTheDataFolderIsWholeFromItsSubfolder() throws Exception {
    project.write("app/a", "1");
    project.write("top", "seen\n");
    project.commitAll();
    Path tree = project.home.resolve(".local/share/lungo/worktrees/one");
    project.sh("git worktree add -q " + tree + " && echo hidden > " + tree + "/../other");
    ScriptedModel model = new ScriptedModel(run("git log --format=%s; cat ../top ../../other"));

    try (Agent agent =
        Agent.builder(model, tree.resolve("app"))
            .environment(project.environment)
            .mode(Mode.BYPASS)
            .build()) {
      agent.run("Do the task.");
    }

    assertThat(model.lastToolResult()).startsWith("start\nseen\n").doesNotContain("hidden");
  }

  @Test
  void protectionFollowsFilesThatAppearOrAreReplaced() throws Exception {
    String probe = writable(".git/hooks/x .mcp.json");

    ScriptedModel model =
        play(
            project,
            run("true"),
            after(() -> project.sh("git init -q; echo {} > .mcp.json"), run(probe + "; echo 1")),
            after(() -> project.sh("rm -rf .git; git init -q"), run(probe + "; echo 2")),
            after(() -> project.sh("rm .mcp.json; echo {} > .mcp.json"), run(probe + "; echo 3")));

    assertThat(model.toolResults().subList(1, 4)).containsExactly("1\n", "2\n", "3\n");
  }

  @Test
  void settingsThatACommandCreatesAreSetAsideAndNoneIsLeftAsLitter() {
    ScriptedModel model =
        play(project, run("ls -A"), run("mkdir .claude; echo {} > .mcp.json; git init -q"));

    assertThat(model.toolResults().get(0)).isEqualTo("[exit 0]");
    assertThat(project.root.toFile().list())
        .containsExactlyInAnyOrder(".claude.blocked", ".mcp.json.blocked", ".git");
    assertThat(model.lastToolResult())
        .contains("may not create .claude, so it is now .claude.blocked");
  }

  @Test
  void newRepositoryWithSomethingToRunIsSetAside() {
    play(project, run("git init -q && git config core.fsmonitor ./script"));

    assertThat(project.root.toFile().list()).containsExactly(".git.blocked");
  }

  @Test
  void credentialsAreHiddenButTheProjectsEnvIsNot() throws Exception {
    project.settings(
        "{\"sandbox\": {\"hide\": [\"~/diary\"], \"read\": [\"~/.kube\"]}, \"model\": \"hush\"}");
    project.write(".env", "A=open\n");
    project.sh(
        """
        cd; mkdir .ssh .kube .m2; echo hush | tee .ssh/id .netrc diary; echo open | tee .kube/config plain
        printf 'registry=http://me:hush@open.test/\\n//open.test/:_authToken=hush\\n' > .npmrc
        echo '<id>open</id><password>hush</password>' > .m2/settings.xml
        printf 'export EDITOR=open\\nexport SHOP_API_KEY="hush"\\n' > .bashrc
        """);

    play(
        project,
        run(
            "cat .env ~/{.ssh/id,.netrc,diary,.kube/config,plain,.npmrc,.m2/settings.xml,.bashrc,.config/lungo/*} > seen; "
                + writable(".env")
                + " >> seen"));

    assertThat(project.read("seen").lines().filter(line -> !line.isEmpty()))
        .containsExactly(
            "A=open",
            "open",
            "open",
            "registry=http://open.test/",
            "//open.test/:_authToken=",
            "<id>open</id>",
            "export EDITOR=open",
            "export SHOP_API_KEY=");
  }

  @Test
  void homeAsTheWorkspaceKeepsItsDotFilesAndKeys() throws Exception {
    project.settings("{}");
    project.sh("cd; mkdir -p .ssh .local/bin .m2/repository; echo hush > .ssh/id; touch .bashrc");
    ScriptedModel model =
        new ScriptedModel(
            run(
                writable("notes .bashrc .local/bin/x .config/lungo/settings.json .m2/repository/x")
                    + "; cat .ssh/id 2>&-; mv .config c 2>&-; echo end"),
            run("touch .zshenv; mkdir .cargo; ln -s ~/.local/bin .cargo/registry"),
            run(writable(".local/bin/x") + "; echo end"));

    try (Agent agent =
        Agent.builder(model, project.home)
            .environment(project.environment)
            .mode(Mode.BYPASS)
            .approver(request -> Approval.ONCE)
            .build()) {
      agent.run("Go.");
    }

    assertThat(model.toolResults().get(0)).isEqualTo("notes\n.m2/repository/x\nend\n");
    assertThat(model.lastToolResult()).isEqualTo("end\n");
    assertThat(project.home.resolve(".config")).exists();
    assertThat(project.home.resolve(".zshenv")).doesNotExist();
  }

  @Test
  void hostsPortsNeedTheNetwork() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String connect = "echo > /dev/tcp/127.0.0.1/" + server.getLocalPort() + " && echo reached";
      ScriptedModel model =
          play(
              project, run(connect), run(connect, "network", true), run("grep -c : /proc/net/dev"));
      project.settings("{\"network\": true}");

      assertThat(model.toolResults().get(0)).contains("Connection refused", "network=true");
      assertThat(model.toolResults().get(1)).isEqualTo("reached\n");
      assertThat(play(project, run(connect)).lastToolResult()).isEqualTo("reached\n");
    }
  }

  @Test
  void socketThatTheHostOpensLaterIsCovered() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      String probe = "[ -S ~/s ] && echo socket || echo none";

      ScriptedModel model =
          play(
              project,
              run("true"),
              after(
                  () -> server.bind(UnixDomainSocketAddress.of(project.home.resolve("s"))),
                  run(probe)),
              run(probe, "outside", true));

      assertThat(model.toolResults().subList(1, 3)).containsExactly("none\n", "socket\n");
    }
  }

  @Test
  void procShowsNothingThatIsHiddenAndNoKernelSettingIsWritable() throws Exception {
    project.sh("mkdir ~/.ssh; echo hush > ~/.ssh/id");

    ScriptedModel model =
        play(
            project,
            run(
                "cat /proc/*/root$HOME/.ssh/id 2>&-; [ -w /proc/sys/kernel/hostname ] && echo kernel; echo end"));

    assertThat(model.lastToolResult()).isEqualTo("end\n");
  }

  @Test
  void commandCannotLookIntoOneThatHasTheNetwork() {
    ScriptedModel model =
        play(
            project,
            run("sleep 900 & echo $! > pid", "network", true),
            run("ls /proc/$(cat pid)/root/"));

    assertThat(model.lastToolResult()).contains("Permission denied");
  }

  @Test
  void laterCommandCanSignalAnEarlierOnesProcess() {
    ScriptedModel model =
        play(
            project,
            run("sleep 900 & echo $! > pid"),
            run("kill $(cat pid) && echo killed"),
            ScriptedModel.call("job", "action", "wait"));

    assertThat(model.toolResults().get(1)).isEqualTo("killed\n");
    assertThat(model.lastToolResult()).endsWith(": ended]");
  }

  @Test
  void missingSandboxIsMentionedOnceAndOneFromTheWorkspaceIsNotUsed() throws Exception {
    project.write("bin/bwrap", "#!/bin/sh\n").toFile().setExecutable(true);
    project.environment.put("PATH", project.root.resolve("bin").toString());

    ScriptedModel model = play(project, run("echo one"), run("echo two"));

    assertThat(model.toolResults()).containsExactly("one\n", "two\n");
    assertThat(project.notices())
        .filteredOn(text -> text.startsWith("No sandbox"))
        .singleElement()
        .asString()
        .contains("apt install bubblewrap");
  }

  @Test
  void sandboxThatCannotStartSaysWhy() throws Exception {
    project.sh(
        "mkdir ~/bin; printf '#!/bin/sh\\necho bwrap: No permissions to create new namespace >&2' > ~/bin/bwrap; chmod +x ~/bin/bwrap");
    project.environment.merge("PATH", project.home + "/bin:", (old, first) -> first + old);

    assertThat(Sandbox.check(project.environment, project.root))
        .get()
        .asString()
        .contains("No permissions", "Allow user namespaces");
  }

  @Test
  void sandboxCanBeSwitchedOff() throws IOException {
    project.settings("{\"sandbox\": false}");

    play(project, run("touch ~/free"));

    assertThat(project.home.resolve("free")).exists();
    assertThat(project.notices()).noneMatch(text -> text.startsWith("No sandbox"));
  }

  /** A command that prints those of the files that it can write. */
  private static String writable(String files) {
    return "for f in " + files + "; do (: >> $f) 2>/dev/null && echo $f; done";
  }
}
