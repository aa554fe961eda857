package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Tmux.BACKSPACE;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.UP;
import static dev.lungo.testing.Tmux.ctrl;
import static dev.lungo.testing.Tmux.paste;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class KeysIT extends AtTheTerminal {
  private void expect(String keys, String row) throws Exception {
    terminal.type(keys);
    terminal.awaitCursorRow(row);
  }

  @Test
  void undoTheKillRingAndExtendedCodesEditTheDraft() throws Exception {
    start("");
    expect("one" + ESC + "[32;2u" + "twoo" + ESC + "[27;2;127~", "> one two");
    expect(ESC + "[119;5u", "> one");
    expect(ctrl('_'), "> one two");
    expect(ctrl('U') + "six" + ctrl('W') + ctrl('Y'), "> six");
    expect(ESC + "y", "> one two");
    terminal.press(ESC + "[13;2u");
    terminal.awaitCursorRow("");
    terminal.press("ไปที่" + BACKSPACE + "\\");
    terminal.awaitCursorRow("  ไปที\\");
    terminal.press(ENTER);
    terminal.awaitCursorRow("");
    terminal.press("end");
    terminal.awaitCursorRow("  end");
    turn("");
    assertThat(server.contents("user")).containsExactly("one two\nไปที\nend");

    exit();
    String raw = terminal.raw();
    assertThat(raw.lastIndexOf(ESC + "[<u")).isGreaterThan(raw.lastIndexOf(ESC + "[>5u"));
  }

  @Test
  void theOtherKeysOfEmacsAndTheInputrcsOwnEditTheDraft() throws Exception {
    Files.writeString(project.home.resolve(".inputrc"), "\"\\C-xt\": \"run the tests\"\n");
    Path editor = project.write("editor", "echo \"$(cat \"$1\") again\" > \"$1\"\n");
    project.environment.put("EDITOR", "sh " + editor);
    start("");
    expect("one tow" + ctrl('T'), "> one two");
    expect(ESC + "t", "> two one");
    expect(ctrl('A') + ESC + "u", "> TWO one");
    expect(ESC + "c", "> TWO One");
    expect(ctrl('A') + ESC + "l", "> two One");
    expect(ctrl('K'), "> two");
    expect(ctrl('X') + ctrl('U'), "> two One");
    expect(ESC + "_", "> two");
    expect(ctrl('E') + " a.b" + ESC + BACKSPACE, "> two a.");
    expect(ESC + "b" + ESC + "b" + ESC + "f" + ESC + "d", "> two.");
    expect(ctrl('E') + ctrl('U') + ctrl('X') + "t", "> run the tests");
    expect(ctrl('X') + ctrl('E'), "> run the tests again");
    terminal.press(ESC + ENTER);
    terminal.awaitCursorRow("");
    terminal.press("now");
    terminal.awaitCursorRow("  now");
    expect(ESC + "[5~" + "1 ", "> 1 run the tests again");
    expect(ESC + "[6~" + "!", "  now!");
  }

  @Test
  void aQuestionMarkListsTheKeysAndCtrlZGivesTheShellBack() throws Exception {
    open(48, 24);
    start("");
    expect("?", "> ?");
    terminal.await("Enter shows the rest");
    assertThat(terminal.text()).contains("edit last message");
    expect(BACKSPACE + "a draft", "> a draft");
    terminal.press(ctrl('Z'));
    terminal.awaitCursorRow("$");
    assertThat(terminal.stty("-a")).doesNotContain("-icanon");
    expect("fg" + ENTER, "> a draft");
    expect(" more", "> a draft more");
  }

  @Test
  void upFollowsTheRowsOfALongDraftAndTabCompletesPaths() throws Exception {
    Files.writeString(project.home.resolve("notes.txt"), "from home");
    project.write("src/a file.txt", "in the project");
    open(40, 24);
    start("");
    expect("one two three four five six seven eight nine ten", "  eight nine ten");
    expect(UP + "!", "> one two three !four five six seven");
    expect(ESC + "[1;5H" + ESC + "[3;5~", ">  two three !four five six seven");
    expect(ESC + "[1;5F" + ctrl('U'), ">");

    terminal.type("@~/no");
    terminal.await("~/notes.txt");
    terminal.press("\t");
    terminal.awaitCursorRow("> @~/notes.txt");
    expect(ctrl('U') + "!cat s", "> !cat s");
    terminal.press("\t");
    terminal.awaitCursorRow("> !cat src/");
    terminal.press("\t");
    terminal.awaitCursorRow("> !cat src/a\\ file.txt");
    terminal.press(ENTER);
    terminal.await("in the project");
  }

  @Test
  void viComesFromTheInputrcAndItsEscapeStopsNothing() throws Exception {
    Files.writeString(project.home.resolve(".inputrc"), "set editing-mode vi\n");
    Path editor = project.write("editor", "echo editing; read more; echo \"$more\" > \"$1\"\n");
    project.environment.put("EDITOR", "sh " + editor);
    stallAfter("Working");
    start("");
    terminal.enter("go");
    terminal.await("Working");
    terminal.press("one two");
    terminal.awaitCursorRow("> one two");
    expect(ESC, ": one two");
    expect("0daw", ": two");
    expect("x.", ": o");
    assertThat(terminal.text()).contains("Esc stop");
    terminal.type(ESC);
    awaitTurns(1);

    terminal.type("v");
    terminal.await("editing");
    expect("from the editor" + ENTER, ": from the editor");
    turn("");
    assertThat(lastSent()).endsWith("from the editor");
    terminal.awaitCursorRow(">");
  }

  @Test
  void escapeTwiceEditsTheLastMessageAndNothingIsRewoundUntilEnter() throws Exception {
    start("");
    turn("first");
    turn(paste("a\nb") + " secnod");
    terminal.press(ESC + ESC);
    terminal.awaitCursorRow("> [pasted 2 lines] secnod");
    expect(ESC, ">");
    terminal.press(ESC + ESC);
    terminal.await("Enter replaces your last message");
    expect(ctrl('W') + "second", "> [pasted 2 lines] second");
    turn("");

    assertThat(server.contents("user")).containsExactly("first", "a\nb second");
  }

  @Test
  void aRefusedRewindKeepsTheEditedMessageAndARewindPutsTheOldOneBack() throws Exception {
    server.then(call("write_file", "path", "a.txt", "content", "x\n"), says("Written."));
    start("");
    turn("write it");
    terminal.press(ESC + ESC);
    terminal.awaitCursorRow("> write it");
    terminal.confirm(" again");
    terminal.await("Files and conversation");
    expect(ESC, "> write it again");
    assertThat(server.requests()).hasSize(2);

    expect(ctrl('U'), ">");
    terminal.enter("/rewind last");
    terminal.await("Files and conversation");
    terminal.await("Enter picks");
    terminal.confirm("");
    terminal.await("The conversation is back");
    terminal.awaitCursorRow("> write it");
    assertThat(project.root.resolve("a.txt")).doesNotExist();
  }
}
