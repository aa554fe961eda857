package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.outside;
import static dev.lungo.history.undo.UndoFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever turns do with git, in the sandbox or outside it, undo and redo restore each state. */
class AnyGitWorkTest {
  private static final String STATE =
      "git fsck --no-dangling --no-progress; git for-each-ref; cat .git/HEAD .git/config; git ls-files -s;"
          + " git stash list --format=%H%gs; git status";

  @Provide
  Arbitrary<List<List<String>>> turns() {
    return Arbitraries.of(
            "echo $RANDOM >> a",
            "echo $RANDOM > new; git add -N new",
            "git add -A",
            "git mv b c",
            "git commit -am more",
            "git commit --amend --allow-empty -m again",
            "git switch other",
            "git switch main",
            "git switch -c fix --track main",
            "git switch --detach",
            "git branch -m other other/é",
            "git branch -D other",
            "git tag -fam v v",
            "git reset --hard HEAD~",
            "git clean -fd",
            "git merge other",
            "git rebase other",
            "git cherry-pick other",
            "git add -A; git rebase --continue",
            "git rebase --abort; git merge --abort",
            "git stash -u",
            "git stash pop",
            "git stash drop",
            "git gc --prune=now")
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .list()
        .ofMinSize(2)
        .ofMaxSize(3);
  }

  @Example
  void aFileThatALaterTurnStagedGoesBackWithBothTurns() throws Exception {
    undoAndRedoRestoreFilesRefsIndexAndStash(
        List.of(List.of("git add -A"), List.of("git add -A")), false);
  }

  @Example
  void rewritingTheIndexAsItWasDoesNotStopUndo() throws Exception {
    List<String> turn = List.of("echo $RANDOM > new; git add -N new");
    undoAndRedoRestoreFilesRefsIndexAndStash(List.of(turn, turn), false);
  }

  @Property(seed = "1", tries = 15)
  void undoAndRedoRestoreFilesRefsIndexAndStash(
      @ForAll("turns") List<List<String>> turns, @ForAll boolean sandboxed) throws Exception {
    Path temporary = Files.createTempDirectory("lungo-git").toRealPath();
    Project project = new Project(temporary);
    try (UndoFixture session = new UndoFixture(project)) {
      project.sh("echo a > a; echo b > b");
      project.commitAll();
      project.sh(
          "git switch -qc other; echo theirs > a; git commit -qam theirs; git switch -q main;"
              + " echo ours > a; git commit -qam ours; git pack-refs --all; echo mine > b; git stash -q");
      List<String> states = new ArrayList<>(List.of(state(project)));
      for (List<String> commands : turns) {
        String line = String.join("; ", commands) + "; touch turn" + states.size();
        // Outside the sandbox, garbage collection really deletes.
        boolean confined = sandboxed || line.contains("gc");
        if (!NeedsSandbox.Probe.works()) {
          line = line.replace("git gc --prune=now", "true");
        }
        session.turn("Work", confined ? run(line) : outside(line));
        states.add(state(project));
      }
      UndoHistory history = UndoFixture.history(project);

      for (int at = states.size() - 2; at >= 0; at--) {
        UndoReport report = history.undo(UndoRequest.CAREFUL);
        assertThat(state(project)).as(report.text()).isEqualTo(states.get(at));
      }
      for (String state : states.subList(1, states.size())) {
        UndoReport report = history.redo(UndoRequest.CAREFUL);
        assertThat(state(project)).as(report.text()).isEqualTo(state);
      }
      UndoReport report = history.undoAll(UndoRequest.CAREFUL);
      assertThat(state(project)).as(report.text()).isEqualTo(states.get(0));
    } finally {
      project.sh("rm -rf '" + temporary + "'");
    }
  }

  /** How a detached HEAD is described comes from the reflog, which undo only adds to. */
  private static String state(Project project) throws Exception {
    return project.sh(STATE).replaceAll("HEAD detached .*", "")
        + TreeFixture.describe(project.root);
  }
}
