package dev.lungo.safety.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Git in the sandbox gets along with the user's own git, settings and read-only files. */
@EnabledOnOs(OS.LINUX)
class GitBesideTheUserTest {
  private static final String WAIT = "touch .go; until [ -e .done ]; do sleep 0.02; done; ";
  private static final String SETTINGS =
      """
      mkdir .claude .husky; echo 1 > .claude/x.md; echo 1 > .husky/old; git add .; git commit -qm 1
      git switch -qc newer; echo 2 > .claude/x.md; echo 2 > .husky/new; git rm -q .husky/old
      git add .; git commit -qm 2; git switch -q main; echo 3 > b; git commit -qam 3
      """;

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    assumeTrue(Sandbox.check(project.environment, project.root).isEmpty());
    project.sh("echo a > a; echo b > b; printf '.go\\n.done\\n.remote\\n' > .gitignore");
    project.commitAll();
    project.sh("git switch -qc other; echo theirs > a; git commit -qam theirs; git switch -q main");
  }

  @AfterEach
  void theRepositoryIsWhole() throws Exception {
    if (Files.exists(project.root.resolve(".git"))) {
      assertThat(project.sh("git fsck --no-dangling --no-progress")).isEmpty();
    }
  }

  @Test
  void theUsersSwitchNeverPutsOneBranchsFilesOnAnother() throws Exception {
    meanwhile("git switch -q other", WAIT + "git commit -qam mine");

    assertThat(project.sh("git show main:a; git status -sb")).isEqualTo("a\n## other\n");
  }

  @Test
  void whatTheUserStagesDuringASlowHookStaysStaged() throws Exception {
    project
        .write(".git/hooks/pre-commit", "#!/bin/sh\n" + WAIT + "sleep 1.5")
        .toFile()
        .setExecutable(true);

    meanwhile("echo u > u; git add u", "echo 2 > a; git commit -qam mine");

    assertThat(project.sh("git status -s; git log -1 --format=%s")).isEqualTo("A  u\nmine\n");
  }

  @Test
  void commitsArriveWhileTheUserKeepsStaging() throws Exception {
    meanwhile(
        "touch .done; for i in $(seq 30); do touch u$i; until git add u$i; do :; done; sleep 0.03; done",
        WAIT + "for i in 1 2 3 4 5; do echo $i > a; git commit -qm $i a; done");

    assertThat(project.sh("git show HEAD:a; git diff --name-only; git ls-files 'u*' | wc -l"))
        .isEqualTo("5\n30\n");
  }

  @Test
  void theUsersLockStopsGitBeforeItChangesFiles() throws Exception {
    project.sh("touch .git/index.lock");

    assertThat(play("git switch other").get(0)).contains("index.lock': File exists");
    assertThat(project.sh("git status -sb; ls .git/*.lock"))
        .isEqualTo("## main\n.git/index.lock\n");
  }

  @Test
  void aWriteThatFailsMovesNothing() throws Exception {
    project.sh("rm .git/logs/refs/heads/main; mkdir -p .git/logs/refs/heads/main/in-the-way");

    assertThat(play("echo 2 > a; git commit -qam mine").get(0)).contains("NOT saved");
    assertThat(project.events)
        .anyMatch(
            event ->
                event instanceof AgentEvent.TurnEnded end
                    && end.receipt().refused().contains("git commit"));
    assertThat(project.sh("git status -s; git log --format=%s; find .git -name '*.lock'"))
        .isEqualTo(" M a\nstart\n");
  }

  @Test
  void anAuthorAndANewRemoteLastForTheSessionOnly() throws Exception {
    project.sh("git clone -q --bare . .remote");
    String config = project.read(".git/config");

    List<String> results =
        play(
            "git config user.name Bot; git remote add up .remote",
            "git fetch -q up; git switch -qc x up/other",
            "git pull -q && git commit -q --allow-empty -m x");

    assertThat(results.get(0)).contains("for this session");
    assertThat(results.get(2)).isEqualTo("[exit 0]");
    assertThat(project.sh("git log -1 --format=%an")).isEqualTo("Bot\n");
    assertThat(project.read(".git/config")).isEqualTo(config);
  }

  @ParameterizedTest
  @ValueSource(strings = {"git switch newer", "git rebase newer", "git merge --no-edit newer"})
  void gitUpdatesTrackedSettingsAndUndoTakesThatBack(String command) throws Exception {
    project.sh(SETTINGS);

    try (Agent agent = project.agent(SandboxedGitTest.model(command)).build()) {
      agent.run("Do the task.");
      assertThat(project.sh("git status -s; cat .claude/*; ls .husky")).isEqualTo("2\nnew\n");
      Project.slash(agent, "undo", "all");
    }
    assertThat(project.sh("git status -s; cat .claude/*; ls .husky")).isEqualTo("1\nold\n");
  }

  @Test
  void trackedSettingsAreStashedRemovedAndBroughtBack() throws Exception {
    project.sh(SETTINGS + "echo mine > .claude/x.md");

    assertThat(
            play(
                "git stash -q; git switch -q other",
                "git status -s; git switch -q main",
                "git stash pop -q"))
        .containsOnly("[exit 0]");
    assertThat(project.sh("git status -s; cat .claude/*")).isEqualTo(" M .claude/x.md\nmine\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo x > .claude/x.md",
        "rm .claude/x.md",
        "echo x > .claude/x.md; git commit -qam x",
        "git rm -q .claude/x.md; git commit -qm x",
        "git switch -q --orphan none; git add script.sh; git commit -qm x"
      })
  void aCommandsOwnVersionOfASettingIsNotSaved(String script) throws Exception {
    project.sh(SETTINGS);
    project.write("script.sh", script);

    assertThat(play("git switch -q main; sh script.sh").get(0)).contains("NOT saved");
    assertThat(project.read(".claude/x.md")).isEqualTo("1\n");
  }

  @Test
  void aDeepRepositoryKeepsItsHooksAndSettings() throws Exception {
    project.sh("git clone -q . libs/x/y; cp .git/config libs/x/y/.git");
    project.write(
        "script.sh", "cd libs/x/y; echo x > .git/hooks/x; git config core.pager x; git tag t");

    play("sh script.sh");

    assertThat(
            project.sh(
                "cd libs/x/y; git tag; git config core.pager; ls .git/hooks | grep -x x; true"))
        .isEqualTo("t\n");
  }

  @Test
  void aSparseCheckoutCanBeWidened() throws Exception {
    project.sh("mkdir d e; touch d/f e/f; git add .; git commit -qm de; git sparse-checkout set d");

    assertThat(play("git sparse-checkout add e")).containsOnly("[exit 0]");
    assertThat(project.sh("git sparse-checkout list; git status -s")).isEqualTo("d\ne\n");
  }

  @Test
  void aSharedRepositoryStaysWritableForItsGroup() throws Exception {
    project.sh("git config core.sharedRepository group; chmod -R g+w .git");

    play("git switch -qc x/y; echo 2 > a; git commit -qam x");

    assertThat(project.sh("find .git ! -perm -g+w ! -path '*/objects/??/*'")).isEmpty();
  }

  @Test
  void aSplitIndexStaysReadOnlyAndTheModelIsTold() throws Exception {
    project.sh("git update-index --split-index");

    assertThat(play("git commit --allow-empty -m x").get(0)).contains("outside=true");
  }

  @Test
  void largeFilesAreSavedWithNoCommitAndTheUsersCanBePushed() throws Exception {
    assumeTrue(project.sh("command -v git-lfs || true").contains("lfs"));
    project.settings("{\"permissions\": {\"allow\": [\"Bash(git push *)\"]}}");
    project.sh(
        "git lfs install; git lfs track '*.bin'; seq 9 > a.bin; git add .; git commit -qm lfs; git init -q --bare .remote; git remote add origin file://$PWD/.remote");

    play("git push -q origin main", "seq 5 | git lfs clean");

    assertThat(project.sh("for r in .git .remote; do find $r/lfs/objects -type f | wc -l; done"))
        .isEqualTo("2\n1\n");
  }

  private void meanwhile(String usersCommand, String command) throws Exception {
    CompletableFuture<List<String>> turn = CompletableFuture.supplyAsync(() -> play(command));
    Project.await("the command", () -> Files.exists(project.root.resolve(".go")));
    project.sh(usersCommand + "; touch .done");
    turn.get();
  }

  private List<String> play(String... commands) {
    return SandboxedGitTest.play(project, commands);
  }
}
