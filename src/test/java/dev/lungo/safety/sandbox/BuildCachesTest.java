package dev.lungo.safety.sandbox;

import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class BuildCachesTest {
  private Path folder;
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    Shells.requireSandbox();
    folder = temporary;
    project = new Project(temporary);
  }

  @Test
  void buildReadsTheUsersCacheAndKeepsItsChangesForThisProjectAlone() throws Exception {
    project.sh("mkdir -p ~/.m2/repository; cd ~/.m2/repository; echo good | tee lib other");
    String look = "cd ~/.m2/repository && grep . *";

    result("cd ~/.m2/repository; echo installed > lib; echo downloaded > new");

    assertThat(project.sh(look)).isEqualTo("lib:good\nother:good\n");
    assertThat(result(look)).isEqualTo("lib:installed\nnew:downloaded\nother:good\n");
    Project second = new Project(folder.resolve("second"));
    second.environment.put("HOME", project.home.toString());
    assertThat(play(second, run("(" + look + ")")).lastToolResult()).isEqualTo(project.sh(look));
  }

  @Test
  void worktreesShareTheirRepositorysDownloads() throws Exception {
    project.commitAll();
    Project tree = new Project(folder.resolve("tree"));
    tree.environment.put("HOME", project.home.toString());
    project.sh("git worktree add -q " + tree.root);

    result("echo downloaded > ~/.cache/lib");

    assertThat(play(tree, run("cat ~/.cache/lib")).lastToolResult()).isEqualTo("downloaded\n");
  }

  @Test
  void firstBuildHasItsCachesAndCreatesNoneInTheHome() throws Exception {
    project.write("gradlew", "");
    project.environment.put("LUNGO_HOME", folder.resolve("lungo").toString());
    project.sh("cd; echo old > notes; ln -s notes link");
    String files = "~/.m2/repository/lib ~/.gradle/caches/lib ~/.cache/pre-commit/lib";

    ScriptedModel model =
        play(
            project,
            run("for f in " + files + "; do mkdir -p ${f%/*} && echo kept > $f; done; cat ~/link"),
            after(() -> project.sh("cd; echo new > n; mv n notes"), run("cat ~/link; touch ~/x")));

    assertThat(model.toolResults().get(0)).isEqualTo("old\n");
    assertThat(model.lastToolResult()).startsWith("new\n").contains("Read-only file system");
    assertThat(project.home.toFile().list()).containsExactlyInAnyOrder("notes", "link");
    project.sh("mkdir -p ~/.m2/repository; echo users > ~/.m2/repository/own");
    assertThat(result("cat " + files + " ~/.m2/repository/own"))
        .isEqualTo("kept\nkept\nkept\nusers\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UV_CACHE_DIR     |
          GRADLE_USER_HOME |
          CARGO_HOME       |
          GOMODCACHE       |
          XDG_CACHE_HOME   |
          NPM_CONFIG_CACHE |
          NEW_TOOL_CACHE   |
          | printf 'cache = "~/a, b:c"\\r\\n' > ~/.npmrc
          | echo 'cache=${HOME}/a, b:c' > .npmrc
          | mkdir ~/.m2; echo '<localRepository>${user.home}/a, b:c</localRepository>' > ~/.m2/settings.xml
          | mkdir -p ~/.config/go; echo "GOMODCACHE=$HOME/a, b:c" > ~/.config/go/env
          | mkdir -p ~/.config/uv; echo 'cache-dir = "~/a, b:c"' > ~/.config/uv/uv.toml
          | mkdir ~/.cache; ln -s ~/a,* ~/.cache/tool
          """)
  void movedCacheWorksAndIsNotAltered(String variable, String settings) throws Exception {
    Path moved = Files.createDirectory(project.home.resolve("a, b:c"));
    project.environment.put("LUNGO_HOME", folder.resolve("lungo").toString());
    Files.writeString(moved.resolve("old"), "users\n");
    if (variable == null) {
      project.sh(settings);
    } else {
      project.environment.put(variable, moved.toString());
    }

    assertThat(result("cd ~/a,*; echo own > new; cat old new")).isEqualTo("users\nown\n");
    assertThat(moved.toFile().list()).containsExactly("old");
  }

  @Test
  void cacheSettingsRevealNothingThatIsHidden() throws Exception {
    project.sh("mkdir ~/.ssh ../private; echo hush | tee ~/.ssh/id ../private/id");
    project.write(".npmrc", "cache=~/.ssh\ncache=" + folder.resolve("private") + "\n");
    project.sh("mkdir -p ../xdg/lungo; echo hush > ../xdg/lungo/id; echo open > ../xdg/id");
    project.environment.put("XDG_CACHE_HOME", folder.resolve("xdg").toString());

    assertThat(result("cat ~/.ssh/id ../private/id ../xdg/lungo/id ../xdg/id 2>&-; true"))
        .isEqualTo("open\n");
  }

  @Test
  void loginsStayHiddenInACacheInTheTemporaryFolder() throws Exception {
    project.sh(
        "mkdir -p ../xdg/huggingface; cd ../xdg; echo hush | tee huggingface/token kube; echo open > id");
    project.environment.put("XDG_CACHE_HOME", folder + "/xdg");
    project.environment.put("KUBECONFIG", folder + "/xdg/kube");

    assertThat(result("grep -rh . ../xdg")).isEqualTo("open\n");
  }

  @Test
  void commandCannotLockACacheForLaterSessions() throws Exception {
    project.sh("mkdir -p ~/.npm/folder");

    result("chmod 600 ~/.npm/folder ~/.npm");

    assertThat(result("touch ~/.npm/folder/lib && echo works")).isEqualTo("works\n");
  }

  @Test
  void projectsSettingsCoverNeitherProtectedPathsNorDevices() throws Exception {
    project.write(".claude/settings.json", "{}");
    project.write(".npmrc", "cache=.claude\ncache=/dev/shm\n");

    assertThat(result("touch .claude/x 2>&- || stat -fc %T /dev/shm")).isEqualTo("tmpfs\n");
  }

  @Test
  void loginInACacheStaysHiddenWhenItsFolderIsMoved() throws Exception {
    project.sh("mkdir -p ~/.cache/huggingface; echo hush > ~/.cache/huggingface/token");

    result("mv ~/.cache/huggingface ~/.cache/moved 2>&-; true");

    assertThat(result("cat ~/.cache/*/token; echo end")).isEqualTo("end\n");
  }

  @Test
  void settingsAndProgramsBesideACacheStayReadOnly() throws Exception {
    project.sh("cd; mkdir -p .cargo/bin .gradle/init.d; touch .cargo/config.toml");

    assertThat(
            result(
                "cd; for f in .cargo/{bin/x,config.toml,x} .gradle/init.d/x; do"
                    + " (: >> $f) 2>&- && echo $f; done; true"))
        .isEqualTo(".cargo/x\n");
  }

  @Test
  void linkThatABuildLeftWhereALoginAppearsIsNotFollowed() throws Exception {
    project.sh("mkdir -p ~/.cache ~/elsewhere");

    ScriptedModel model =
        play(
            project,
            run("ln -s ~/elsewhere ~/.cache/huggingface"),
            after(
                () -> project.sh("cd ~/.cache; mkdir huggingface; echo hush > huggingface/token"),
                run("cat ~/.cache/huggingface/token; touch $XDG_CACHE_HOME/x && echo works")));

    assertThat(model.lastToolResult()).isEqualTo("works\n");
    assertThat(project.home.resolve("elsewhere")).isEmptyDirectory();
  }

  @Test
  void foldersCanBeRenamedAndReplaced() throws Exception {
    project.sh("mkdir -p ~/.cache/tool/a ~/.cache/tool/b; touch ~/.cache/tool/a/1");

    assertThat(
            result(
                "cd ~/.cache/tool; mkdir tmp; touch tmp/2; rm -r b; mv -T tmp b; mv a c; echo */*"))
        .isEqualTo("b/2 c/1\n");
    assertThat(project.sh("cd ~/.cache/tool; echo * */*")).isEqualTo("a b a/1\n");
  }

  @Test
  void whatTheUserBuildsMeanwhileIsSeen() throws Exception {
    project.sh("mkdir -p ~/.npm; echo old > ~/.npm/lib");
    String look = "cat ~/.npm/lib ~/.npm/new 2>&-; true";

    ScriptedModel model =
        play(
            project,
            run(look),
            after(
                () -> project.sh("cd ~/.npm; echo 1 > t; mv t lib; echo 2 > new; sleep 0.5"),
                run(look)),
            after(
                () -> project.sh("rm -r ~/.npm; mkdir ~/.npm; echo 3 > ~/.npm/new"),
                run("echo 4 > ~/.npm/lib; " + look)));

    assertThat(model.toolResults()).containsExactly("old\n", "1\n2\n", "4\n3\n");
  }

  @Test
  void nextSessionSeesTheUsersNewerFilesAndNoDeletion() throws Exception {
    project.sh(
        "mkdir -p ~/.npm/folder ~/.npm/cleaned; cd ~/.npm; echo old | tee lib gone folder/a cleaned/a");
    result(
        "cd ~/.npm; echo broken | tee lib both cleaned/a; rm -r gone folder; mkdir folder; echo own > new");
    project.sh("cd ~/.npm; echo newer | tee lib both; rm -r cleaned");

    assertThat(result("cd ~/.npm; grep -r . | sort").lines())
        .containsExactly("both:newer", "folder/a:old", "gone:old", "lib:newer", "new:own");
  }

  @Test
  void twoSessionsAtOnceEachHaveTheirOwnLayer() throws Exception {
    List<String> second = new ArrayList<>();

    ScriptedModel first =
        play(
            project,
            run("echo first > ~/.cache/lib"),
            after(
                () -> second.add(result("echo second >> ~/.cache/lib; cat ~/.cache/lib")),
                run("cat ~/.cache/lib")));

    assertThat(second).containsExactly("second\n");
    assertThat(first.lastToolResult()).isEqualTo("first\n");
    assertThat(result("cat ~/.cache/lib")).isEqualTo("first\n");
  }

  @Test
  void lungosCacheMayBeDeletedDuringASession() throws Exception {
    ScriptedModel model =
        play(
            project,
            run("touch ~/.cache/old"),
            after(
                () -> project.sh("rm -r ~/.cache/lungo"),
                run("touch ~/.cache/new; ls ~/.cache ~/.cache/lungo | xargs")));

    assertThat(model.lastToolResult())
        .endsWith(".cache: lungo new " + project.home + "/.cache/lungo:\n");
  }

  @Test
  void usersGradleDaemonIsOutOfSightAndItsLocksDoNotCount() throws Exception {
    Machine.require("flock");
    project.sh("cd; mkdir -p .gradle/daemon/9 .gradle/caches; touch .gradle/caches/lock");
    Process user =
        new ProcessBuilder("flock", project.home + "/.gradle/caches/lock", "-c", "echo; cat")
            .start();
    try (var unused = user.getOutputStream()) {
      assertThat(user.getInputStream().read()).isEqualTo('\n');

      assertThat(result("ls ~/.gradle/daemon; flock -n ~/.gradle/caches/lock echo $GRADLE_OPTS"))
          .startsWith("-D")
          .contains("-Dorg.gradle.daemon.registry.base=/tmp/");
    }
  }

  @Test
  void withoutOverlaysToolsAreSentToFoldersOfTheirOwn() throws Exception {
    project.sh(
        "cd; mkdir -p .npm .m2/repository .gradle/caches/modules-2; echo a=b > .gradle/gradle.properties");
    ThrowAwayLayerTest.forbidOverlays(project, folder);

    String printed =
        result(
            "touch ~/.npm/lib 2>&- || echo kept > $npm_config_cache/lib; touch $XDG_CACHE_HOME/x;"
                + " cat $GRADLE_USER_HOME/gradle.properties; echo $GRADLE_RO_DEP_CACHE $MAVEN_OPTS");

    assertThat(printed)
        .startsWith("a=b\n" + project.home + "/.gradle/caches ")
        .contains("-Dmaven.repo.local=" + project.home + "/.cache/lungo/")
        .contains("-Dmaven.repo.local.tail=" + project.home + "/.m2/repository");
    assertThat(result("cat $npm_config_cache/lib")).isEqualTo("kept\n");
    assertThat(project.home.resolve(".npm")).isEmptyDirectory();
  }

  @Test
  void cacheInTheWorkspaceIsLeftThere() throws Exception {
    project.environment.put("GRADLE_USER_HOME", "gradle-home");
    ThrowAwayLayerTest.forbidOverlays(project, folder);

    result("mkdir $GRADLE_USER_HOME");

    assertThat(project.root.resolve("gradle-home")).exists();
  }

  @Test
  void settingsCanShareACacheOrMakeAllReadOnly() throws Exception {
    project.sh("mkdir -p ~/.m2/repository ~/.npm ~/.cache/go-build");
    project.settings("{\"sandbox\": {\"write\": [\"~/.m2/repository\"]}}");
    result("touch ~/.m2/repository/lib ~/.m2/other");
    project.settings("{\"sandbox\": {\"caches\": false}}");

    assertThat(project.sh("cd ~/.m2; echo * */*")).isEqualTo("repository repository/lib\n");
    assertThat(result("touch $GOCACHE/x && touch ~/.npm/x")).contains(".npm/x", "Read-only");
  }

  @Test
  void fileToolsReadWhatABuildDownloaded() throws Exception {
    project.write("Lib.java", "class Lib {}");
    project.write("mvnw", "");
    String jar = "~/.m2/repository/shop/lib/1/lib-1-sources.jar";

    ScriptedModel model =
        project.play(
            run("$JAVA_HOME/bin/jar cf /tmp/lib.jar Lib.java && install -D /tmp/lib.jar " + jar),
            ScriptedModel.call("read_file", "path", "shop:lib:1!/Lib.java"),
            ScriptedModel.call("read_file", "path", jar + "!/Lib.java"));

    assertThat(model.toolResults().subList(1, 3)).allMatch(text -> text.contains("class Lib {}"));
  }

  private String result(String command) {
    return play(project, run("(" + command + ")")).lastToolResult();
  }
}
