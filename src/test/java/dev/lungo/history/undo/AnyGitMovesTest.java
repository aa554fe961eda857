package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever the user's git does after a turn, undo either stops or takes back just the turn. */
class AnyGitMovesTest {
  private static final String GIT_STATE = "git for-each-ref; cat .git/HEAD; git ls-files -s";

  @Provide
  Arbitrary<List<String>> moves() {
    return Arbitraries.of(
            "git add -A",
            "git commit -qam mine",
            "git commit -q --amend --allow-empty -m again",
            "echo more >> users; git commit -qm users users",
            "git checkout -q other",
            "git checkout -q main",
            "git checkout -q --detach",
            "git reset -q start",
            "git reset -q --hard other",
            "git merge -q --no-edit other",
            "git stash -qu",
            "git stash pop -q",
            "git pack-refs --all")
        .list()
        .ofMaxSize(3);
  }

  @Property(seed = "1", tries = 25)
  void undoStopsExactlyWhenGitHasMovedUnderTheTurn(@ForAll("moves") List<String> moves)
      throws Exception {
    Path temporary = Files.createTempDirectory("lungo-git").toRealPath();
    Project project = new Project(temporary);
    try (UndoFixture session = new UndoFixture(project)) {
      project.sh("echo old > edited; echo old > users");
      project.commitAll();
      project.sh(
          "git config user.name a; git config user.email a@b; git branch -M main; git tag start;"
              + " git checkout -qb other; touch theirs; git add .; git commit -qm theirs; git checkout -q main");
      session.turn("Work", run("echo new > edited; echo new > added"));
      project.sh(
          "{ :; "
              + String.join("; ", moves)
              + (moves.isEmpty() ? "" : ";")
              + " } >/dev/null 2>&1; true");
      boolean movedUnderTurn =
          !project
              .sh("git branch --show-current; git diff --name-only start HEAD -- edited added")
              .equals("main\n");
      Map<String, String> expected = TreeFixture.describe(project.root);
      String git = project.sh(GIT_STATE);

      UndoReport report = UndoFixture.history(project).undo(UndoRequest.CAREFUL);

      assertThat(report.result())
          .isEqualTo(movedUnderTurn ? UndoReport.Result.GIT_MOVED : UndoReport.Result.DONE);
      assertThat(project.sh(GIT_STATE)).isEqualTo(git);
      Map<String, String> found = TreeFixture.describe(project.root);
      if (!movedUnderTurn) {
        assertThat(project.read("edited")).isEqualTo("old\n");
        expected.remove("added");
        expected.put("edited", found.get("edited"));
      }
      assertThat(found).isEqualTo(expected);
    } finally {
      project.sh("rm -rf '" + temporary + "'");
    }
  }
}
