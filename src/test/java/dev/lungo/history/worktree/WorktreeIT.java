package dev.lungo.history.worktree;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorktreeIT {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("sub/a.txt", "a\n");
  }

  @Test
  @NeedsSandbox
  void workStaysOutOfTheCheckoutAndCanBeReopenedAndUndone() throws Exception {
    project.commitAll();
    try (ScriptedServer server =
        new ScriptedServer(
            call("write_file", "path", "b.txt", "content", "bee"),
            call("run_command", "command", "touch c.txt; git status --short"))) {
      Lungo.Run run = Lungo.run(Lungo.task(project, server, "--worktree", "fix"));
      assertThat(run.err()).contains("The work is in", "lungo/fix");
      assertThat(server.contents("tool").get(1)).contains("?? b.txt", "?? c.txt");
      assertThat(project.sh("git status --porcelain")).isEmpty();

      server.then(call("read_file", "path", "b.txt"));
      Lungo.run(Lungo.task(project, server, "--worktree", "fix", "--verify", "test -f c.txt"));
      assertThat(server.contents("tool")).singleElement().asString().contains("bee");

      String folder = run.err().replaceFirst("(?s).*The work is in (\\S+) .*", "$1");
      assertThat(Lungo.run(Lungo.command(project, "undo", "--workspace", folder)).out())
          .contains("deleted  c.txt");
    }
  }

  @Test
  void anUnchangedWorktreeLeavesNoTraceEvenWhenTheCheckFails() throws Exception {
    project.commitAll();
    try (ScriptedServer server = new ScriptedServer()) {
      assertThat(Lungo.run(Lungo.task(project, server, "--verify", "false", "--worktree")).status())
          .isEqualTo(4);
    }
    assertThat(project.sh("git worktree list; git branch").lines()).hasSize(2);
  }

  @Test
  void keepsTheWorkspacesPlaceAndRunsNoHook() throws Exception {
    project.commitAll();
    project.sh(
        "printf '#!/bin/sh\\ntouch hooked' > .git/hooks/post-checkout; chmod +x .git/hooks/*");
    Worktree worktree = open("x");
    assertThat(worktree.folder().toFile().list()).containsExactly("a.txt");
    assertThat(worktree.folder().resolveSibling("hooked")).doesNotExist();
    assertThatThrownBy(() -> open("x")).hasMessageContaining("Another lungo");
    assertThat(worktree.tidy()).isEmpty();
  }

  @Test
  void keepsCommitsEvenIfTheFolderIsDeleted() throws Exception {
    project.commitAll();
    Worktree first = open("x");
    project.sh("cd '" + first.folder() + "'; touch new; git add new; git commit -qm work");
    assertThat(first.tidy()).contains("The work is in");
    project.sh("rm -rf '" + first.folder().getParent() + "'");
    Worktree second = open("x");
    assertThat(second.tidy()).contains("The work is in");
    assertThat(second.folder().resolve("new")).exists();
  }

  @Test
  void saysWhatIsMissing() {
    assertThatThrownBy(() -> open("../x"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("letters");
    assertThatThrownBy(() -> open("x")).hasMessageContaining("a repository with a commit");
    project.environment.put("PATH", project.home.toString());
    assertThatThrownBy(() -> open("x")).hasMessageContaining("git is not installed");
  }

  @Test
  void aHookMakesTheCheckoutWithoutGitAndItsNameOpensItAgain() throws Exception {
    hooks("cat >> ~/asked; cp -r . ~/copy; echo copied; echo ~/copy");
    try (ScriptedServer server =
        new ScriptedServer(call("write_file", "path", "b.txt", "content", "bee"))) {
      assertThat(Lungo.run(Lungo.task(project, server, "--worktree", "fix")).err())
          .contains("The work is in")
          .doesNotContain("branch", "left out");
      assertThat(Lungo.run(Lungo.task(project, server, "--worktree", "fix")).err())
          .contains("copy, as it was left");
    }
    assertThat(project.home.resolve("copy/b.txt")).exists();
    assertThat(project.root.resolve("b.txt")).doesNotExist();

    assertThat(Files.readString(project.home.resolve("asked")))
        .containsOnlyOnce("\"name\":\"fix\"");
    assertThat(project.home.resolve("removed")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "true,true,true",
    "true,touch new,false",
    "true,touch -t 200001010000 .env,false",
    "touch earlier,true,false",
    "touch earlier; git add earlier; git -c user.name=a -c user.email=a@b commit -qm work,true,false"
  })
  void aHookRemovesOnlyACheckoutThatHoldsNoWork(String before, String during, boolean removed)
      throws Exception {
    project.write(".gitignore", ".env\n");
    project.commitAll();
    hooks(
        "set -e; git worktree add -q --detach ~/copy; cd ~/copy; touch .env; " + before + "; pwd");
    Worktree worktree = open("x");
    assertThat(worktree.folder()).isEqualTo(project.home.resolve("copy/sub").toRealPath());
    project.sh("cd ~/copy && " + during);
    assertThat(worktree.tidy().isEmpty()).isEqualTo(removed);
    assertThat(Files.exists(project.home.resolve("removed"))).isEqualTo(removed);
  }

  @Test
  void aHookThatFailsOrNamesNoFolderStopsTheStart() throws IOException {
    hooks("echo no server >&2; exit 1");
    assertThatThrownBy(() -> open("x")).hasMessageContaining("exited with 1: no server");
    hooks("echo done");
    assertThatThrownBy(() -> open("x")).hasMessageContaining("not 'done'");
  }

  private Worktree open(String name) {
    return Worktree.open(
        project.root.resolve("sub"),
        project.home.resolve("trees"),
        name,
        project.environment,
        Hooks.forWorktrees(
            new Settings(
                AllSettings.CATALOG, project.root, project.root, project.environment, List.of())));
  }

  private void hooks(String create) throws IOException {
    Files.writeString(project.home.resolve("create"), create);
    project.settings(
        """
        {"hooks": {"WorktreeCreate": [{"hooks": [{"command": "sh ~/create"}]}],
                   "WorktreeRemove": [{"hooks": [{"command": "cat >> ~/removed"}]}]}}""");
  }
}
