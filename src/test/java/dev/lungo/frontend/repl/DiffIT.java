package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Tmux;
import java.nio.file.Files;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DiffIT extends AtTheTerminal {
  private void renameIn(int files) throws Exception {
    for (int file = 1; file <= files; file++) {
      project.write("src/f" + file + ".txt", ("oldName of " + file + "\n").repeat(15));
    }
    server.then(call("run_command", "command", "sed -i s/oldName/newName/ src/*"));
  }

  @Test
  void aRenameOpensOnAListFromWhichAFileIsPagedAndUndone() throws Exception {
    renameIn(31);
    start("--mode bypass");
    turn("go");
    terminal.enter("/diff");
    terminal.await("31 files changed:");
    assertThat(terminal.text()).contains("› src/f1.txt   +15 -15").doesNotContain("newName of");

    terminal.confirm("f27");
    terminal.await("1 - oldName of 27");
    assertThat(terminal.text()).doesNotContain("15 + newName of 27");
    terminal.press(" ");
    terminal.await("15 + newName of 27");
    terminal.press("\t");
    terminal.await("1 - oldName of 28");
    terminal.press("u");
    terminal.await("Undo 1 file");
    terminal.press(ENTER);
    terminal.await("30 files changed:");
    assertThat(project.read("src/f28.txt")).startsWith("oldName");
    assertThat(project.read("src/f27.txt")).startsWith("newName");

    terminal.press(ESC);
    terminal.await(IDLE);
    terminal.enter("/diff src/f3.txt");
    terminal.await("u undo this file");
    terminal.press("x");
    terminal.awaitCursorRow("> x");
  }

  @Test
  void aPlainScreenPicksByNumberAndPagesByEnter() throws Exception {
    renameIn(2);
    open(80, 24);
    terminal.enter("TERM=dumb " + command("--mode bypass go"));
    terminal.await("-- done");
    terminal.enter("/diff");
    terminal.await("2. src/f2.txt  +15 -15");
    terminal.enter("２");
    terminal.await("Enter more");
    terminal.press(ENTER);
    terminal.await("15 + newName of 2");
    terminal.enter("u");
    terminal.await("1. Undo 1 file");
    terminal.enter("1");
    terminal.await("1 file changed:");

    assertThat(project.read("src/f2.txt")).startsWith("oldName");
  }

  @Test
  void besideATurnItOffersNoUndo() throws Exception {
    renameIn(1);
    start("--mode bypass");
    turn("go");
    CountDownLatch release = stallAfter("Thinking.");
    terminal.enter("more");
    terminal.await("Thinking.");
    terminal.enter("/diff");
    terminal.await("Esc back");
    assertThat(terminal.text()).doesNotContain("u undo");
    terminal.press(ESC);
    release.countDown();
    awaitTurns(2);
  }

  @Test
  void theKeysGoBackAndForthAndThePagerGetsTheWholeFile() throws Exception {
    renameIn(2);
    project.environment.put("PAGER", "cat > paged.tmp && mv paged.tmp paged");
    start("--mode bypass");
    turn("go");
    terminal.enter("/diff src");
    terminal.await("2 files changed:");
    terminal.confirm("f2");
    terminal.await("2 of 2 · ");
    terminal.press(ESC + "[Z");
    terminal.await("1 - oldName of 1");
    terminal.press(Tmux.ctrl('O'));
    terminal.await("the pager's copy", () -> Files.exists(project.root.resolve("paged")));
    assertThat(project.read("paged")).contains("src/f1.txt").containsPattern("15 .*newName.* of 1");

    terminal.await("Esc back");
    terminal.press(Tmux.DOWN);
    terminal.await("15 + newName of 1");
    terminal.press(ESC);
    terminal.await("› src/f1.txt");
    terminal.confirm("f2");
    terminal.await("Esc back");
    terminal.press("q");
    terminal.await(IDLE);
    terminal.awaitCursorRow(">");
  }

  @Test
  void escapeCodesInANameOrAFileStayText() throws Exception {
    String title = "\u001b]0;taken\u0007";
    project.write("a" + title + ".txt", "old" + title + "\n");
    project.write("b.txt", "old\n");
    server.then(call("run_command", "command", "sed -i s/old/new/ *.txt; cat *.txt"));
    start("--mode bypass");
    turn("go");
    terminal.enter("/diff");
    terminal.await("2 files changed:");
    terminal.confirm("a");
    terminal.await("+ new\\u001b]0;taken\\u0007");
    terminal.press("u");
    terminal.await("Undo 1 file");

    assertThat(terminal.raw()).doesNotContain("\u001b]0;taken");
  }

  @Test
  void theErrorThatAnEditBringsInStandsBelowIt() throws Exception {
    server.then(call("write_file", "path", "a.json", "content", "{\"a\": 1,, }\n"));
    start("");
    turn("go");

    assertThat(terminal.text()).containsSubsequence("1 + {", "✗ likely syntax error", "│ line 1");
  }
}
