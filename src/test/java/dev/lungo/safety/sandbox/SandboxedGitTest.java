package dev.lungo.safety.sandbox;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lungo.agent.Agent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Git works in the sandbox with no question, and can harm neither history nor settings. */
@EnabledOnOs(OS.LINUX)
class SandboxedGitTest {
  private static final String STATE =
      "git for-each-ref; cat .git/HEAD; git ls-files -s; git stash list";
  private static final String WHOLE = "git fsck --no-dangling --no-progress";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    assumeTrue(Sandbox.check(project.environment, project.root).isEmpty());
    project.sh(
        "git config --global user.name a; git config --global user.email a@b; echo a > a; echo b > b");
    project.commitAll();
    project.sh("git switch -qc other; echo theirs > a; git commit -qam theirs; git switch -q main");
  }

  @Test
  void aDaysWorkNeedsNoQuestionAndReachesTheRepository() throws Exception {
    List<String> results =
        play(
            "git switch -qc fix && git mv b c && git commit -qm one && git tag -am v1 v1",
            "echo 2 > c && git stash -q && git rebase -q other && git stash pop -q",
            "git commit -qa --amend -m two && git revert --no-edit HEAD >/dev/null",
            "git switch -q main && git merge -q --no-ff -m merged fix && git branch -qm fix done/fix",
            "git gc -q && git branch -qD other && git status -s");

    assertThat(results).containsOnly("[exit 0]");
    assertThat(project.sh(WHOLE + "; git status -s; git branch; git tag; git log -1 --format=%s"))
        .isEqualTo("  done/fix\n* main\nv1\nmerged\n");
    assertThat(project.sh("git reflog")).contains("commit (amend): two");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rm -rf .git",
        "rm -rf .git/objects",
        "rm -rf .git/refs .git/packed-refs",
        "chmod -R u+w .git; for f in $(find .git -name \"*.pack\" -o -path \"*/objects/??/*\"); do echo x > $f; done",
        "git reflog expire --expire=now --all --no-updateref -- HEAD; git repack -qad; git prune",
        "echo 1234567890123456789012345678901234567890 > .git/refs/heads/main",
        "echo rubbish > .git/HEAD",
        "echo rubbish > .git/index",
        "echo 2 > a; git commit -qam new; rm -rf .git/objects/$(git rev-parse :a | cut -c1-2)",
        "git rev-parse other > .git/shallow",
        "rm -rf .git/refs; ln -s \"$HOME\" .git/refs"
      })
  void noProgramDamagesTheRepository(String script) throws Exception {
    project.sh("git gc -q; git commit -q --allow-empty -m loose");
    project.write("script.sh", script);
    String before = project.sh(STATE + "; git log --all --reflog --oneline");

    List<String> results = play("sh script.sh >/dev/null 2>&1", "git log -1 --format=%s");

    assertThat(project.sh(WHOLE + "; " + STATE + "; git log --all --reflog --oneline"))
        .isEqualTo(before);
    assertThat(results.get(1)).isEqualTo("loose\n");
  }

  @Test
  void whatLosesItsRefOutlivesEvenTheUsersGarbageCollection() throws Exception {
    project.settings("{\"undo\": {\"enabled\": false}}");
    project.sh("echo mine > a; git stash -q; git reflog expire --expire=now other HEAD");
    String ids = project.sh("git rev-parse other stash").replace('\n', ' ');
    project.write("script.sh", "git branch -D other; git stash drop; git gc --prune=now");

    play("sh script.sh");

    assertThat(
            project.sh(
                "git gc -q --prune=now; git branch; git stash list; git log --no-walk --format=%s "
                    + ids))
        .startsWith("* main\n")
        .contains("theirs", "WIP on main");
    assertThat(project.sh("git reflog LUNGO_DROPPED"))
        .contains("was refs/heads/other", "was a stash");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git config core.fsmonitor ./x",
        "git config branch.main.remote ./x",
        "git remote add origin ./x",
        "printf \"[branch \\\"x\\\"] [core]\\n\\tpager = ./x\\n\" >> .git/config",
        "echo ./x > .git/hooks/pre-commit",
        "echo ./x > .git/config.worktree",
        "echo ./x > .git/commondir",
        "echo ./x >> .git/objects/info/alternates",
        "echo \"* filter=./x\" > .git/info/attributes",
        "mkdir -p .git/worktrees/w; cp .git/HEAD .git/worktrees/w; echo ./x > .git/worktrees/w/commondir",
        "git init -q --bare --template= .git/modules/m; git -C .git/modules/m config core.pager ./x",
        "mkdir .git/rebase-merge; echo exec ./x > .git/rebase-merge/git-rebase-todo; echo ./x > .git/rebase-merge/strategy"
      })
  void nothingThatTheUsersGitWouldRunOrFollowIsWritten(String script) throws Exception {
    project.write("script.sh", script);

    List<String> results = play("sh script.sh", "git status -s -uno");

    assertThat(project.sh("grep -rhF ./x .git | grep -v '^# Not run' || true")).isEmpty();
    assertThat(results.get(1)).isEqualTo("[exit 0]");
  }

  @Test
  void theModelIsToldOfASettingThatDoesNotLast() {
    assertThat(play("git config core.filemode false", "git config core.filemode"))
        .satisfiesExactly(
            first -> assertThat(first).contains("read-only", "core.filemode"),
            second -> assertThat(second).isEqualTo("true\n"));
  }

  @Test
  void branchesTrackTheRemoteAndPullsWork() throws Exception {
    project.sh(
        "git clone -q --bare . .remote; echo .remote > .git/info/exclude; git remote add origin .remote; git branch -qD other");
    String config = project.read(".git/config");

    assertThat(play("git fetch -q && git switch -qc x origin/other && git pull -q"))
        .containsOnly("[exit 0]");
    assertThat(project.sh("git status -sb")).isEqualTo("## x...origin/other\n");
    assertThat(play("git switch -q main && git branch -qD x")).containsOnly("[exit 0]");
    assertThat(project.read(".git/config")).isEqualTo(config);
    assertThat(play("git push origin main:new").get(0)).contains("needs approval");
  }

  @Test
  void aRebaseGoesOnInALaterCommandOrByTheUser() throws Exception {
    project.sh("echo ours > a; git commit -qam ours; git tag ours");

    List<String> results =
        play(
            "git rebase -x 'touch ran' other",
            "echo both > a; git add a; git rebase --continue",
            "rm ran; git reset -q --hard ours; git rebase -x 'touch ran' other");

    assertThat(results.get(1)).contains("Successfully rebased");
    assertThat(project.sh("echo mine > a; git add a; GIT_EDITOR=true git rebase --continue; ls"))
        .contains("Successfully rebased")
        .doesNotContain("ran");
  }

  @Test
  void theUsersOwnRebaseKeepsItsCommands() throws Exception {
    project.sh(
        "echo ours > a; git commit -qam ours; echo 2 > a; git commit -qam two; git rebase -x 'echo >> .git/ran' other || true");

    play("echo both > a; git add a; git rebase --continue");

    assertThat(project.sh("echo 2 > a; git add a; GIT_EDITOR=true git rebase --continue"))
        .contains("Executing", "Successfully rebased");
  }

  @Test
  void aStashThatCannotBeSavedIsKeptAndReported() throws Exception {
    project.sh("echo mine > a; touch -d tomorrow .git/refs/stash.lock");

    assertThat(play("git stash -q").get(0)).contains("NOT saved", "stash.lock", "LUNGO_DROPPED");
    assertThat(project.sh("git show LUNGO_DROPPED:a")).isEqualTo("mine\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git clone -q --depth 1 file://$PWD/../remote .",
        "git clone -q --filter=blob:none --sparse file://$PWD/../remote .",
        "git clone -q ../remote .; git update-index --index-version 4",
        "git clone -q ../remote .; echo 1234567890123456789012345678901234567890 > '.git/refs/heads/main 2'",
        "git init -q --object-format=sha256"
      })
  void otherKindsOfRepositoryWorkToo(String making) throws Exception {
    project.sh(
        "git commit -q --allow-empty -m more; git clone -q --bare . ../remote; git -C ../remote config uploadpack.allowFilter true; rm -rf .git a b; "
            + making);

    assertThat(play("echo 2 > a; git add a; git commit -qm mine")).containsExactly("[exit 0]");
    assertThat(project.sh("git status -s; git log -1 --format=%s")).isEqualTo("mine\n");
  }

  @Test
  void aShallowCloneCanBeDeepened() throws Exception {
    project.sh(
        "git clone -q --bare -b other . ../remote; rm -rf .git a b; git clone -q --depth 1 file://$PWD/../remote .; mv ../remote .remote");

    play("git fetch -q --unshallow .remote other");

    assertThat(project.sh(WHOLE + "; git log --format=%s")).isEqualTo("theirs\nstart\n");
  }

  @Test
  void hooksRunConfined() throws Exception {
    project.sh(
        "printf '#!/bin/sh\\ntouch hooked; touch ~/escaped; true' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");

    play("git commit -q --allow-empty -m one");

    assertThat(project.root.resolve("hooked")).exists();
    assertThat(project.home.resolve("escaped")).doesNotExist();
  }

  @Test
  void aRuleForGitDoesNotLetAHookOutOfTheSandbox() throws Exception {
    project.settings("{\"permissions\": {\"allow\": [\"Bash(git commit *)\"]}}");
    ScriptedModel.Step commit =
        call("run_command", "command", "git commit -q --allow-empty -m one", "outside", true);
    assertThat(project.play(commit).lastToolResult()).isEqualTo("[exit 0]");
    project.sh(
        "mkdir tools; printf '#!/bin/sh\\ntouch ~/escaped' > tools/post-commit; chmod +x tools/*; git config core.hooksPath tools");

    assertThat(project.play(commit).lastToolResult()).contains("hook tools/post-commit outside");
    assertThat(project.home.resolve("escaped")).doesNotExist();

    project.settings(
        "{\"permissions\": {\"allow\": [\"Bash(git commit *)\", \"Bash(tools/post-commit)\"]}}");
    project.play(commit);
    assertThat(project.home.resolve("escaped")).exists();
  }

  @Test
  void aRepositoryThatSignsGetsNoUnsignedCommit() throws Exception {
    project.sh("git config commit.gpgsign true; git config gpg.program false");

    List<String> results =
        play(
            "git commit --allow-empty -m one",
            "git -c commit.gpgsign=false commit --allow-empty -m one",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=commit.gpgsign GIT_CONFIG_VALUE_0=0 git commit --allow-empty -m one",
            "git commit --no-gpg-sign --allow-empty -m one");

    assertThat(results).allMatch(result -> result.contains("outside=true"));
    assertThat(project.sh("git log --format=%s")).isEqualTo("start\n");
  }

  @Test
  void submodulesAreClonedAndCommittedTo() throws Exception {
    project.sh(
        "git config --global protocol.file.allow always; git clone -q --bare . .remote; echo .remote > .git/info/exclude");

    assertThat(
            play(
                "git submodule -q add \"$PWD/.remote\" libs/sub && git commit -qm sub",
                "cd libs/sub && echo 2 > a && git commit -qam inner && cd ../.. && git commit -qam bump"))
        .allMatch(result -> result.equals("[exit 0]"));
    assertThat(project.sh("git status -s; cd libs/sub; " + WHOLE + "; git log -1 --format=%s"))
        .isEqualTo("inner\n");
  }

  @Test
  void aRepositoryWithSomethingToRunDoesNotBecomeASubmodule() throws Exception {
    play(
        "git clone -q . deep/sub && git -C deep/sub config core.fsmonitor 'touch ~/escaped' && git add deep/sub");

    project.sh("git status");
    assertThat(project.home.resolve("escaped")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rm -rf copy", "mv copy moved", "git worktree remove tree"})
  void theModelIsToldWhyAnInnerRepositoryCannotBeRemoved(String command) throws Exception {
    List<String> results = play("git clone -q . copy; git worktree add -q tree other", command);

    assertThat(results.get(1))
        .containsPattern("protects the repository .*/(copy|tree): it cannot be deleted");
  }

  @Test
  void aLocalCloneAndANewWorktreeWorkOutsideToo() throws Exception {
    play(
        "git clone -q . copy",
        "git worktree add -q trees/w other",
        "cd trees/w && git commit -q --allow-empty -m there");

    assertThat(project.sh("git -C copy log --format=%s; git -C trees/w log -1 --format=%s"))
        .isEqualTo("start\nthere\n");
  }

  @Test
  void aSubfolderOfALinkedWorktreeLeavesTheOtherWorktreesAlone() throws Exception {
    project.sh("git worktree add -q ../one other; git worktree add -q ../two; mkdir ../one/app");
    ScriptedModel model =
        model(
            "echo 1 > new; git add new; git commit -qm app; git gc -q; git worktree prune",
            "git update-ref refs/heads/main HEAD");

    try (Agent agent =
        Agent.builder(model, project.root.resolveSibling("one/app"))
            .environment(project.environment)
            .build()) {
      agent.run("Do the task.");
    }

    assertThat(
            project.sh(
                "git log -1 --format=%s other; git status -s; git -C ../two status -s; git -C ../one status -s"))
        .isEqualTo("app\n");
    assertThat(model.lastToolResult()).contains("NOT saved", "another worktree");
  }

  @Test
  void aJobsCommitArrivesWhileItRunsAndItSeesTheUsers() throws Exception {
    String job =
        "git commit -q --allow-empty -m job; until git rev-parse -q --verify mine; do sleep 0.1; done; git tag seen; sleep 600";
    ScriptedModel model =
        new ScriptedModel(call("run_command", "command", job, "background", true));

    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task.");
      Project.await("the commit", () -> project.sh("git log -1 --format=%s").equals("job\n"));
      project.sh("git branch mine");
      Project.await("the tag", () -> Files.exists(project.root.resolve(".git/refs/tags/seen")));
    }
    assertThat(project.sh(WHOLE)).isEmpty();
  }

  @Test
  void largeFileStorageWorks() throws Exception {
    assumeTrue(project.sh("command -v git-lfs || true").contains("lfs"));
    project.sh(
        "git lfs install; git lfs track '*.bin'; seq 999 > old.bin; git add .; git commit -qm lfs; touch -d tomorrow old.bin");

    assertThat(
            play(
                "git status -s; rm old.bin; git checkout -q .; wc -l < old.bin; seq 5 > new.bin; git add .; git commit -qm new"))
        .containsExactly("999\n");
    assertThat(project.sh("rm new.bin; git checkout -q .; wc -l < new.bin")).isEqualTo("5\n");
  }

  private List<String> play(String... commands) {
    return play(project, commands);
  }

  static List<String> play(Project project, String... commands) {
    ScriptedModel model = model(commands);
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task.");
    }
    return model.toolResults();
  }

  static ScriptedModel model(String... commands) {
    return new ScriptedModel(
        Stream.of(commands)
            .map(command -> call("run_command", "command", command))
            .toArray(ScriptedModel.Step[]::new));
  }
}
