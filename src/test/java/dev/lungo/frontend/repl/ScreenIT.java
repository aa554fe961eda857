package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Message;
import dev.lungo.testing.ScriptedServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScreenIT extends AtTheTerminal {
  private static final String CHINESE = "这是一行很长的中文句子，用来检查终端改变大小之后的显示。";

  private static List<String> numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(number -> prefix + number).toList();
  }

  @Test
  void theShellsLinesSurviveATurnAndResizes() throws Exception {
    open(100, 30);
    terminal.enter("seq -f shell-%g 60");
    terminal.await("shell-60");
    start("");
    turn("hello");
    String draft = "a draft that is wider than fifty columns, so that it has to be wrapped";
    terminal.type(draft);
    terminal.awaitCursorRow("> " + draft);

    terminal.resize(50, 30);
    terminal.awaitCursorRow("  that it has to be wrapped");
    terminal.resize(100, 30);
    terminal.awaitCursorRow("> " + draft);

    assertThat(terminal.text().lines())
        .containsSubsequence(numbered("shell-", 60))
        .containsOnlyOnce("> hello", "Done.", "> " + draft);
    assertThat(terminal.count("> a draft")).isOne();
    assertThat(terminal.count(IDLE)).isOne();
  }

  @Test
  void aLongReplyIsPrintedOnceAndNothingIsCleared() throws Exception {
    server.then(says(String.join("\n", numbered("line ", 150))));
    open(80, 24);
    terminal.enter("echo MARK");
    terminal.await("\nMARK");
    start("");
    turn("go");
    terminal.type(ctrl('L'));
    terminal.await("a fresh page", () -> terminal.variable("cursor_y").equals("1"));

    assertThat(terminal.text().lines().filter(line -> line.startsWith("line ")))
        .containsExactlyElementsOf(numbered("line ", 150));
    assertThat(terminal.text().lines()).containsOnlyOnce("MARK");
    assertThat(terminal.raw()).doesNotContain(ESC + "[2J", ESC + "[3J", "?1049h", "?1000h");
  }

  @Test
  void shrinkingToNothingWhileChineseStreamsRepeatsAndLosesNothing() throws Exception {
    CountDownLatch release = stallAfter("开头" + CHINESE.repeat(3) + "结尾");
    open(120, 24);
    start("");
    terminal.enter("go");
    terminal.await("结尾");
    terminal.type("half typed 中文 and then some");
    terminal.await("then some");

    resizeAndAwaitQuestion(20);
    int before = terminal.raw().length();
    terminal.stty("cols 0");
    awaitQuestion(before);
    resizeAndAwaitQuestion(2);
    resizeAndAwaitQuestion(120);
    terminal.type("!");
    terminal.awaitCursorRow("> half typed 中文 and then some!");
    release.countDown();
    awaitTurns(1);

    assertThat(terminal.text().replace("\n", ""))
        .containsOnlyOnce("> go开头" + CHINESE.repeat(3) + "结尾  -- done")
        .containsOnlyOnce("half typed")
        .doesNotContain("Esc stop");
  }

  /** Waits until lungo has asked where the cursor is, and so has seen this width. */
  private void resizeAndAwaitQuestion(int columns) throws Exception {
    int before = terminal.raw().length();
    terminal.resize(columns, 24);
    awaitQuestion(before);
  }

  private void awaitQuestion(int before) throws Exception {
    terminal.await("the question", () -> terminal.raw().indexOf(ESC + "[6n", before) >= 0);
  }

  @Test
  void tablesLineUpOrBecomeLabelledRowsAndCodeHasNoGutter() throws Exception {
    String table =
        """
        | 名称 | Price | Quantity in stock | Warehouse |
        | --- | ---: | --- | --- |
        | 苹果汁 | 1,234,567.89 | 12 | Rotterdam |
        | tea | 5 | 3 | 上海 |
        """;
    server.then(says(table + "\n```python\ndef f():\n    return 1\n```"), says(table));
    start("");
    turn("wide");
    assertThat(terminal.text())
        .contains("\n苹果汁  1,234,567.89  12                 Rotterdam\n")
        .contains("\ntea                5  3                  上海\n")
        .contains("\ndef f():\n    return 1\n");
    assertThat(terminal.coloured()).contains("[35mreturn");

    resizeAndAwaitQuestion(42);
    terminal.enter("narrow");
    terminal.await("名称: 苹果汁\nPrice: 1,234,567.89\nQuantity in stock: 12\nWarehouse: Rotterdam");
  }

  @Test
  void controlSequencesFromTheModelOrACommandNeverReachTheTerminal() throws Exception {
    project.write("blob", "before" + ESC + "]0;title\u0007" + ESC + "[2Jafter\n");
    server.then(
        call("run_command", "command", "cat blob"),
        says("one" + ESC + "[3J two &#27;[5m three \u009b7m" + ESC + "]52;c;eA==\u0007 end"));
    start("--mode bypass");
    turn("go");

    assertThat(terminal.text()).contains("beforeafter", "one two", "end");
    assertThat(terminal.raw())
        .doesNotContain(ESC + "]0", ESC + "]52", ESC + "[2J", ESC + "[3J", ESC + "[5m", "\u009b");
  }

  @Test
  void aHookCanSetTheTitleButNotTheClipboard() throws Exception {
    project.write(
        "../home/title", "{\"terminalSequence\": \"\\u001b]2;turn done\\u001b\\\\\\u0007\"}");
    project.write(
        "../home/copy", "{\"terminalSequence\": \"\\u001b]2;a\\u0007\\u001b]52;c;YQ==\\u0007\"}");
    project.settings(
        "{\"hooks\": {\"Stop\": [{\"command\": \"cat ~/title\"}, {\"command\": \"cat ~/copy\"}]}}");
    start("");
    turn("go");

    assertThat(terminal.variable("pane_title")).isEqualTo("turn done");
    assertThat(terminal.count("Not used: a hook's terminalSequence")).isOne();
    assertThat(terminal.raw()).doesNotContain("]52;");
  }

  @Test
  void noColourMeansNone() throws Exception {
    project.environment.put("NO_COLOR", "1");
    server.then(call("write_file", "path", "a.txt", "content", "x\n"), says("See `a.txt`."));
    start("");
    turn("go");

    assertThat(terminal.text()).contains("1 + x", "See a.txt.");
    assertThat(terminal.raw()).doesNotContainPattern("\\[([0-9]+;)*3[0-8](;[0-9]+)*m");
  }

  @Test
  void aLongerReplyCostsProportionallyMoreAndIdlingCostsNothing() throws Exception {
    String paragraph = "Some **bold** text, `code` and 中文的句子，" + "more words ".repeat(8);
    start("--context-window 2000000");
    List<Long> millis = new ArrayList<>();
    for (int size : List.of(100_000, 100_000, 400_000)) {
      String reply = paragraph.repeat(size / 2 / paragraph.length());
      String lines = ("\n- " + paragraph).repeat(size / 2 / paragraph.length());
      server.thenAnswer(
          (exchange, request) ->
              ScriptedServer.stream(exchange, new Message.Assistant(reply + lines, List.of()), 10));
      long before = cpuMillis();
      turn("go");
      millis.add(cpuMillis() - before);
    }
    assertThat(millis.get(2)).as("CPU of %s", millis).isLessThan(10 * millis.get(1));

    terminal.await(
        "a second with no CPU and no output",
        () -> {
          long before = cpuMillis();
          int written = terminal.raw().length();
          Thread.sleep(1000);
          return cpuMillis() == before && terminal.raw().length() == written;
        });
  }

  private long cpuMillis() throws Exception {
    return terminal.cpu().toMillis();
  }
}
