package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jline.keymap.KeyMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComposerTest {
  private static final Pattern KEY = Pattern.compile("<(\\^.+?)>|.");

  private Path home;
  private Composer composer;

  @BeforeEach
  void prepare(@TempDir Path temporary) {
    home = temporary;
    composer = new Composer(Map.of("HOME", home.toString(), "TERM", "xterm-256color"));
  }

  /** Each character is a key, and so is a sequence such as {@code <^W>} or {@code <^[b>}. */
  private static String type(Composer into, String keys) {
    into.startEditor();
    KEY.matcher(keys)
        .results()
        .map(
            key -> KeyPress.of(key.group(1) == null ? key.group() : KeyMap.translate(key.group(1))))
        .filter(key -> key.name() != Name.ESCAPE || !into.escape())
        .filter(key -> !into.complete(key))
        .forEach(into::edit);
    return into.text().replace('\n', '¶');
  }

  private String type(String keys) {
    return type(composer, keys);
  }

  private void inputrc(String text) throws IOException {
    Files.writeString(home.resolve(".inputrc"), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one two three<^W><^A><^Y><^[f><^K>      | threeone
          see src/a.py<^W>x                       | see x
          see src/a.py<^[^?>x                     | see src/a.x
          one two<^B><^B><^U><^E><^Y>             | woone t
          a 😀<^W>b<^W><^Y><^[y>                  | a 😀
          one two<^W><^W><^_>                     | one
          one two<^_>                             | one
          one two<^U><^X><^U>                     | one two
          one<^U><^_><^[_>x                       | x
          a<^J>b<^[[1;5H>x<^[[1;5F>y              | xa¶by
          one two<^A><^[[3;5~>                    | two
          one two<^[b><^W><^E><^_>x               | one xtwo
          ab<^T>                                  | ba
          one two<^A><^[f>s<^[[1;5C>s             | ones twos
          one two<^[t>                            | two one
          one<^A><^[u>                            | ONE
          <^[3>x                                  | xxx
          <^[9><^[9><^[9><^[9><^[9>x              | x
          f(x) [y] {z}                            | f(x) [y] {z}
          a<^J>b<^A><^A>x<^[[A><^E><^E>y          | ay¶xb
          a<^[[15~><^[[1;2A><^[q><^Q><^X>qb       | ab
          ไปที่<^?>                                 | ไปที
          ไปที่<^B><^B>x                            | ไxปที่
          ไปที่<^B><^D>                             | ไป
          नमस्ते<^?>                                 | नमस्त
          a नमस्ते<^[^?>b                            | a b
          بِ<^?>                                   | ب
          ae\u0301<^?>                            | a
          a👩‍💻👍🏽❤️1️⃣<^?><^?><^?><^?>               | a
          🇩🇪🇫🇷<^B>x<^F>y<^?><^?>                  | 🇩🇪x
          """)
  void theKeysOfEmacsEdit(String keys, String text) {
    assertThat(type(keys).strip()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one two three<^[>0dw              | two three
          one two three<^[>0d2w             | three
          one two three<^[>02dwu            | one two three
          one two three<^[>0wcwsix<^[>A!    | one six three!
          one two three<^[>0dfe             | two three
          a.b c<^[>0dW                      | c
          one two<^[>0d<^[>x                | ne two
          one<^[>0$x                        | on
          one<^[>0rXlsY                     | XYe
          ab<^[>0xp                         | ba
          one<^J>two<^J>six<^[>kdd          | one¶six
          one<^J>two<^[>ddP                 | two¶one
          one<^J>two<^[>kyyjp               | one¶two¶one
          one<^J>two<^[>kccsix              | six¶two
          one<^J>two<^[>k0lCx               | ox¶two
          one<^[>Oa<^[>job                  | a¶one¶b
          a👩‍💻<^[>x                         | a
          a👩‍💻<^[>ab                        | a👩‍💻b
          one twö six<^[>bblciwx            | one x six
          one two six<^[>bbdaw              | one six
          one two<^[>daw0yiwP               | oneone
          a 😀.b c<^[>0wdiW                 | a  c
          say "a b" now<^[>0ci"x            | say "x" now
          f(a, g(b), c)<^[>Fcdi(            | f()
          f(a, g(b), c)<^[>Fbdab            | f(a, g, c)
          f()<^[>ci(x                       | f(x)
          one<^[>ci(x                       | on
          a b c d<^[>0dw.                   | c d
          abcdefg<^[>02x.3.                 | ''
          a b c<^[>0ciwx y<^[>w.            | x y x y c
          a<^J>b<^[>A;<^[>k.                | a;¶b;
          a.b.c<^[>0df..                    | c
          abc<^[>0xlu.                      | bc
          abc<^[>.                          | abc
          a<^J>b<^[>ggxGx                   | ¶
          a<^[>ж#ib<^Q><^[[15~>             | ba
          one two<^[b>D                     | one
          one<^[>0ix<^[>iy                  | yxone
          a.b c.d e<^[>BBx                  | .b c.d e
          a.b c.d<^[>0Ex                    | a. c.d
          a bc<^J> d<^[>k$bdw               | a ¶ d
          a<^J>b<^J>c<^J>d<^[>ggjdj         | a¶d
          a<^J>b<^J>c<^J>d<^[>kdk           | a¶d
          a<^J>b<^J>c<^[>kdG                | a
          a<^J>b<^J>c<^[>2Gcggx             | x¶c
          a<^J>  b<^J>c<^[>gg3J             | a b c
          a<^J>b<^[>X                       | a¶b
          a<^J><^J>b<^[>krx~dfb             | a¶¶b
          ab<^[>yy2p                        | ab¶ab¶ab
          one two<^[>0cwa b c<^[>u          | one two
          """)
  void theKeysOfViEdit(String keys, String text) throws IOException {
    inputrc("set editing-mode vi\n");
    assertThat(type(keys).strip()).isEqualTo(text);
  }

  @Test
  void anInputrcIsReadAsReadlineReadsIt() throws IOException {
    inputrc(
        """
        nonsense
        set keyseq-timeout 600000
        $if Bash
        "\\C-t": "bash"
        $endif
        $if lungo
        set editing-mode vi
        $endif
        "jk": vi-movement-mode
        "\\C-xl": "\\C-xl"
        "\\C-xq": "\\"\\"\\e[D"
        set keymap vi-command
        "H": beginning-of-line
        """
            .replace("\n", "\r\n"));

    assertThat(type("jam<^X>l<^X>qxjkHi>")).isEqualTo(">jam\"x\"");
    composer.take();
    assertThat(type("abc<^T>")).isEqualTo("acb");
  }

  @Test
  void lettersThatAreTypedBeforeTheEditorStartsAreShownAndThenGivenToIt() throws IOException {
    inputrc("set keyseq-timeout 600000\n\"qq\": \"quick\"\n");
    "a😀 qq".codePoints().forEach(letter -> composer.edit(KeyPress.of(Character.toString(letter))));
    assertThat(composer.text()).isEqualTo("a😀 qq");
    assertThat(type("!")).isEqualTo("a😀 quick!");
  }

  @Test
  void anIncludedFileBindsKeysAndALoopOfThemEnds() throws IOException {
    Files.writeString(home.resolve("more"), "$include ~/more\n\"\\C-xg\": \"git \"\n");
    inputrc("$include ~/more\n$if term=rxvt\n\"\\C-xg\": \"rxvt\"\n$endif\n");
    assertThat(type("<^X>gst")).isEqualTo("git st");
  }

  @Test
  void upGoesThroughLinesThenHistoryAndDownReturnsToTheDraft() {
    composer.set(" /earlier ");
    composer.take();
    assertThat(type("a<^J>b<^[[A>")).isEqualTo("a¶b");
    assertThat(type("<^[[A>")).isEqualTo(" /earlier ");
    assertThat(type("<^[[B>")).isEqualTo("a¶b");
  }

  @Test
  void aLongDraftWrapsBetweenWordsAndUpAndDownFollowItsRows() {
    type("earlier");
    composer.take();
    type("one two three 中文字 five six");
    assertThat(composer.frame(new LiveFrame.Room(12, 3, false)).rows())
        .map(row -> row.text().stripTrailing())
        .containsExactly("  three", "  中文字", "  five six");

    assertThat(type("<^A><^F><^F><^[[B><^[[B>a")).isEqualTo("one two three 中a文字 five six");
    assertThat(type("<^[[A><^[[A>b")).isEqualTo("oneb two three 中a文字 five six");
    assertThat(type("<^[[A>")).isEqualTo("earlier");
  }

  @Test
  void upPassesOverAnEntryOfSeveralLinesUntilAnotherKeyIsPressed() {
    for (String earlier : List.of("first", "a\nb")) {
      composer.set(earlier);
      composer.take();
    }
    assertThat(type("<^[[A><^[[A>")).isEqualTo("first");
    assertThat(type("<^[[B><^E><^[[A>x")).isEqualTo("ax¶b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          see @~/My<^I>n<^I>      | see @"~/My Files/notes (1).txt"
          @../my<^I><^I>          | @"../My Files/notes (1).txt"
          @bu<^I><^I>             | @build/out.log
          @build/.<^I>            | @build/.hidden
          @nowhere/<^I>           | @nowhere/
          !cat <^I><^I>o<^I>      | !cat build/out.log
          !wc <bu<^I><^I>-l       | !wc <build/out.log -l
          !cat ~/My<^I><^I>       | !cat ~/My\\ Files/notes\\ \\(1\\).txt
          /add-dir ~/My<^I>n<^I>  | /add-dir ~/My Files/notes (1).txt
          bu<^I>                  | bu
          """)
  void tabCompletesAPathFolderByFolder(String keys, String text) throws Exception {
    Path root = home.resolve("project");
    for (String file :
        List.of(
            "My Files/notes (1).txt",
            "project/build/out.log",
            "project/build/.hidden",
            "project/x")) {
      Files.createDirectories(home.resolve(file).getParent());
      Files.createFile(home.resolve(file));
    }
    Files.writeString(root.resolve(".gitignore"), "build\n");
    Workspace workspace = new Workspace(root, List.of());
    CountDownLatch listed = new CountDownLatch(1);
    CompletionIndex index = new CompletionIndex(() -> workspace, Map.of(), listed::countDown);
    index.refresh();
    listed.await();
    composer.connect(new Completions(List::of, index, home), List.of());

    assertThat(type(keys).strip()).isEqualTo(text);
  }

  @Test
  void aScreenshotThatMacOsWillDeleteIsCopiedWhenItIsDropped() throws IOException {
    Path shot = Files.createDirectories(home.resolve("TemporaryItems")).resolve("a.gif");
    composer.edit(KeyPress.paste(Files.writeString(shot, "GIF89a").toString()));
    Files.delete(shot);

    Path copy = Path.of(composer.pastes().expand(composer.text()).split("\"", -1)[1]);
    assertThat(copy).hasContent("GIF89a");
    composer.clipboard().close();
    assertThat(copy).doesNotExist();
  }

  @Test
  void upCanBeBoundToSearchForWhatWasTyped() throws IOException {
    inputrc("\"\\e[A\": history-search-backward\n");
    for (String earlier : List.of("fix the cart", "fix a test", "other")) {
      composer.set(earlier);
      composer.take();
    }
    assertThat(type("fix th<^[[A>")).isEqualTo("fix the cart");
  }

  @Test
  void aPasteIsOneStepForBackspaceAndUndo() {
    composer.edit(KeyPress.paste("one\ntwo"));
    assertThat(type("<^?>")).isEmpty();
    assertThat(composer.pastes().expand(type("<^_>"))).isEqualTo("one\ntwo");
  }

  @Test
  void whatFollowsLoginIsNotKept() {
    type("/login groq sk-123");
    assertThat(composer.take()).isEqualTo("/login");
    assertThat(composer.history()).containsExactly("/login");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HOME/it's a.PNG",
        "\"HOME/it's a.PNG\" ",
        "HOME/it\\'s\\ a.PNG ",
        "'HOME/it'\\''s a.PNG'",
        "file://HOME/it's%20a.PNG\r\n",
        "file://localhostHOME/it%27s%20a.PNG",
        "~/it's a.PNG"
      })
  void thePathOfAnImageAttachesIt(String pasted) throws IOException {
    Path image = Files.createFile(home.resolve("it's a.PNG"));
    type("see");
    composer.edit(KeyPress.paste(pasted.replace("HOME", home.toString())));

    assertThat(composer.pastes().label(composer.text())).isEqualTo("see [image it's a.PNG] ");
    assertThat(composer.pastes().mentionImages(composer.text()))
        .isEqualTo("see @\"" + image + "\" ");
  }

  @Test
  void otherPathsStayTextUnlessAnAtSignComesFirst() throws IOException {
    Files.createFile(home.resolve("a.png"));
    Files.createFile(home.resolve("my notes.txt"));
    assertThat(afterPaste("", "~/a.png ~/a.png")).isEqualTo("[image a.png] [image a.png] ");
    assertThat(afterPaste("", "~/missing.png")).isEqualTo("~/missing.png");
    assertThat(afterPaste("", "delete ~/a.png")).isEqualTo("delete ~/a.png");
    assertThat(afterPaste("!open ", "~/a.png")).isEqualTo("!open ~/a.png");
    assertThat(afterPaste("/undo ", "~/a.png")).isEqualTo("/undo ~/a.png");
    assertThat(afterPaste("", "~/my\\ notes.txt")).isEqualTo("~/my\\ notes.txt");
    assertThat(afterPaste("@", "~/my\\ notes.txt")).isEqualTo("@\"" + home + "/my notes.txt\" ");
  }

  private String afterPaste(String typed, String pasted) {
    composer.set(typed);
    composer.edit(KeyPress.paste(pasted));
    return composer.pastes().label(composer.text());
  }

  @Test
  void aMessageThatComesBackIsNeitherACommandNorItsPasteAMention() {
    composer.edit(KeyPress.paste("one\n@/etc/passwd"));
    String typed = composer.take();
    assertThat(composer.draftOf("one\n@/etc/passwd")).isEqualTo(typed);
    assertThat(composer.draftOf("!rm x")).isEqualTo(" !rm x");
  }

  @Provide
  Arbitrary<List<String>> keys() {
    return Arbitraries.oneOf(
            Arbitraries.chars().range('!', '~').map(letter -> "" + letter),
            Arbitraries.chars().range('@', '_').map(letter -> "<^" + letter + ">"),
            Arbitraries.chars().range('a', 'z').map(letter -> "<^[" + letter + ">"),
            Arbitraries.of(" ", "中", "😀", "\u0301", "<^?>", "<^J>", "<^[[A>", "<^X><^V>"))
        .list()
        .ofMaxSize(80);
  }

  @Property(seed = "1", tries = 300)
  void theFrameAlwaysFitsAndHoldsTheCursor(@ForAll("keys") List<String> keys) {
    Composer typing = new Composer(Map.of());
    for (String key : keys) {
      String text = type(typing, key);
      LiveFrame frame = typing.frame(new LiveFrame.Room(11, 3, false));

      assertThat(frame.rows()).hasSizeBetween(1, 3).allMatch(row -> row.width() <= 11);
      assertThat(frame.cursorIndex())
          .isBetween(2, frame.rows().get(frame.cursorRow()).text().length());
      assertThat(text.codePoints())
          .noneMatch(point -> Character.getType(point) == Character.SURROGATE || point < ' ');
    }
  }
}
