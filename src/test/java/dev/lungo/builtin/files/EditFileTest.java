package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EditFileTest {
  private static final ScriptedModel.Step READ = call("read_file", "path", "a.txt");

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step edit(String old, String now) {
    return call("edit_file", "path", "a.txt", "old_text", old, "new_text", now);
  }

  /** Each character of {@code before} and {@code after} stands for one byte. */
  static Stream<Arguments> edits() {
    String bom = "\u00ef\u00bb\u00bf";
    String gbk = "// \u00d6\u00d0\u00ce\u00c4\n";
    return Stream.of(
        Arguments.of("a=1\r\nb=2\nc=3\r\n", "b=2", "b=9", "a=1\r\nb=9\nc=3\r\n"),
        Arguments.of("a\r\nb\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\n"),
        Arguments.of("a\r\nb\nc\r\n", "a\nb\nc", "A\nb\nC", "A\r\nb\nC\r\n"),
        Arguments.of("a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"),
        Arguments.of("e\u00cc\u0081\nb\n", "é\nb", "é\nc", "e\u00cc\u0081\nc\n"),
        Arguments.of("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
        Arguments.of(bom + "n=1\n", "n=1", "n=2", bom + "n=2\n"),
        Arguments.of(gbk + "int n=1;\n", "n=1", "n=2", gbk + "int n=2;\n"),
        Arguments.of("name=Ren\u00e9\nport=1\n", "port=1", "port=2", "name=Ren\u00e9\nport=2\n"),
        Arguments.of("x\ny", "x", "z", "z\ny"),
        Arguments.of("x\ny\n\n", "x", "z", "z\ny\n\n"),
        Arguments.of("v=OLD;\n", "OLD", "$$ $1 $& $' \\d", "v=$$ $1 $& $' \\d;\n"),
        Arguments.of("all:\n\techo a\n", "    echo a", "    echo b", "all:\n\techo b\n"),
        Arguments.of(
            "if a:\n\tb()  \n\tc()\n",
            "if a:\n    b()\n    c()\n",
            "if a:\n    b()\n    if d:\n        c()\n",
            "if a:\n\tb()  \n\tif d:\n\t\tc()\n"),
        Arguments.of(
            "def f():\n    a()\n    b()\n",
            "a()\nb()",
            "a()\nx()\nb()",
            "def f():\n    a()\n    x()\n    b()\n"),
        Arguments.of("", "", "new\n", "new\n"));
  }

  @ParameterizedTest
  @MethodSource("edits")
  void changesNoOtherByte(String before, String old, String now, String after) throws IOException {
    Path file = project.write("a.txt", before.getBytes(ISO_8859_1));
    assertThat(project.play(READ, edit(old, now)).lastToolResult()).startsWith("Edited a.txt at");
    assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(after);
  }

  static Stream<Arguments> tolerantEdits() {
    String block = "def f(x):\n    if x:\n        save(x)\n    return 2\n";
    String both = "def f(x):\n    if x:\n        check(x)\n        save(x)\n    return 2\n";
    return Stream.of(
        Arguments.of(block, "    save(x)", "    check(x)\n    save(x)", both),
        Arguments.of(block, "save(x)", "check(x)\nsave(x)", both),
        Arguments.of(block, "    save(x)\n", "    check(x)\n    save(x)\n", both),
        Arguments.of(block, "save(x)", "check(x)\n        save(x)", both),
        Arguments.of(both, "    check(x)\n", "", block),
        Arguments.of(block, "return 2", "return 2\n\ng = 1", block + "\ng = 1\n"),
        Arguments.of(
            "Prix\u00a0: 10\u202f€ le kilo\n",
            "Prix : 10 € le kilo",
            "Prix : 12 € la livre",
            "Prix\u00a0: 12\u202f€ la livre\n"),
        Arguments.of("cafe\u0301 noir\n", "café noir", "cafés crème", "cafe\u0301s crème\n"),
        Arguments.of("one  \ntwo\n", "one\ntwo", "first\ntwo", "first  \ntwo\n"),
        Arguments.of("a road  \ntwo\n", "a road\ntwo", "a lane\nnew\ntwo", "a lane  \nnew\ntwo\n"),
        Arguments.of("a   = 1  # x\nb\n", "a = 1 # x", "a = 2 # x", "a   = 2  # x\nb\n"),
        Arguments.of("a\u00a0b \nc\nd\n", "a b\nc\nd", "c\nd\na b", "c\nd\na\u00a0b \n"),
        Arguments.of("a\n  \nb \n", "a\n\nb\n", "a\n\nc\n", "a\n  \nc \n"));
  }

  @ParameterizedTest
  @MethodSource("tolerantEdits")
  void keepsEveryLineInItsBlockAndEveryCharacterThatWasNotChanged(
      String before, String old, String now, String after) throws IOException {
    project.write("a.txt", before);
    assertThat(project.play(edit(old, now)).lastToolResult()).startsWith("Edited");
    assertThat(project.read("a.txt")).isEqualTo(after);
  }

  @Test
  void showsWhatWasSavedIfThatIsNotWhatWasSent() throws IOException {
    project.write("a.txt", "x\n\ta\u00a0= 1\n\tb = 2\n");
    assertThat(
            project
                .play(
                    edit("a = 1", "a = 3"), edit("b = 2", "b = 4"), edit("b = 4", "b = 5\n\nc = 6"))
                .toolResults())
        .satisfiesExactly(
            loose ->
                assertThat(loose)
                    .contains("U+00A0 NO-BREAK SPACE")
                    .endsWith("Saved:\n2\t\ta\u00a0= 3"),
            exact -> assertThat(exact).isEqualTo("Edited a.txt at line 3."),
            uneven -> assertThat(uneven).endsWith("before old_text:\n3\t\tb = 5\n5\tc = 6"));
  }

  static Stream<Arguments> doubtfulEdits() {
    return Stream.of(
        Arguments.of("a()\nb()", "a()\ns = \"\"\"\ntext\n\"\"\"\nb()"),
        Arguments.of("a()\nb()", "a()\ns = `\n  text`\nb()"),
        Arguments.of("a()\nb()", "a()\ncat <<END\ntext\nEND\nb()"),
        Arguments.of("a()\n    b()", "c()\na()\n    b()"),
        Arguments.of("a()\n    b()", "    b()"));
  }

  @ParameterizedTest
  @MethodSource("doubtfulEdits")
  void refusesToIndentAStringOrToMoveALineIntoAnotherBlock(String old, String now)
      throws IOException {
    project.write("a.txt", "if x:\n    a()\n    b()\n");
    assertThat(project.play(edit(old, now)).lastToolResult())
        .startsWith("Error")
        .contains("2\t    a()");
    assertThat(project.read("a.txt")).isEqualTo("if x:\n    a()\n    b()\n");
  }

  static Stream<Arguments> lookAlikes() {
    return Stream.of(
        Arguments.of(
            "It’s the “old” way.",
            "It's the \"old\" way.",
            "U+2019 RIGHT SINGLE QUOTATION MARK, U+201C"),
        Arguments.of("In a rather long line it’s hard to see a quote.", "it's", "U+2019"),
        Arguments.of("int to\u200btal = 1;", "total", "U+200B ZERO WIDTH SPACE"),
        Arguments.of("It costs 10\u00a0€ or so.", "10 €", "U+00A0"),
        Arguments.of("int c\u043eunt = 1;", "int count = 1;", "U+043E CYRILLIC SMALL LETTER O"),
        Arguments.of("pages 1-2", "pages 1–2", "old_text has U+2013 EN DASH"));
  }

  @ParameterizedTest
  @MethodSource("lookAlikes")
  void aMissNamesCharactersThatCannotBeToldApart(String line, String old, String named)
      throws IOException {
    project.write("a.txt", "first\n" + line + "\n");
    assertThat(project.play(edit(old, "x")).lastToolResult()).contains("not found", named);
  }

  @Test
  void editsUtf16InItsOwnEncoding() throws IOException {
    Path file = project.write("a.txt", "\uFEFFa\r\nold\r\n".getBytes(UTF_16LE));
    assertThat(project.play(READ, edit("old", "新\nb")).toolResults().get(0))
        .isEqualTo("1\ta\n2\told");
    assertThat(file).hasBinaryContent("\uFEFFa\r\n新\r\nb\r\n".getBytes(UTF_16LE));
  }

  @Test
  void refusesACharacterThatTheEncodingLacks() throws IOException {
    byte[] bytes = "// 中文\nint n=1;\n".getBytes("GBK");
    Path file = project.write("a.txt", bytes);
    assertThat(project.play(READ, edit("n=1", "n=😀")).lastToolResult())
        .contains("U+1F600 is not encodable");
    assertThat(file).hasBinaryContent(bytes);
  }

  @Test
  void keepsAStrayByteInUtf8OrRefuses() throws IOException {
    byte[] bytes = "één ? één\n".getBytes(UTF_8);
    bytes[6] = (byte) 0xff;
    project.write(".editorconfig", "[*]\ncharset = utf-8\n");
    Path file = project.write("a.txt", bytes);
    ScriptedModel model =
        project.play(edit("n \uFFFD é", "x \uFFFD y"), edit("n \uFFFD", "x \uFFFD"));
    assertThat(model.toolResults().get(0)).contains("would be lost");
    bytes[4] = 'x';
    assertThat(file).hasBinaryContent(bytes);
  }

  @Test
  void editsAcrossAReplacementCharacterThatIsReallyInTheFile() throws IOException {
    project.write("a.txt", "one \uFFFD two\n");
    project.play(edit("one \uFFFD two", "1 \uFFFD 2"));
    assertThat(project.read("a.txt")).isEqualTo("1 \uFFFD 2\n");
  }

  @Test
  void savesQuotesAsTheyWereSent() throws IOException {
    project.write("a.txt", "s = \"“hi”\"\nit's\n");
    project.play(READ, edit("s = \"“hi”\"", "s = \"“hi”\" + 'x'"), edit("it's", "it’s"));
    assertThat(project.read("a.txt")).isEqualTo("s = \"“hi”\" + 'x'\nit’s\n");
  }

  @Test
  void namesEachPlaceOfAnAmbiguousMatchUnlessToldToReplaceAll() throws IOException {
    project.write("a.txt", "old\nb\nold\n");
    ScriptedModel model =
        project.play(
            edit("old", "new"),
            call(
                "edit_file",
                "path",
                "a.txt",
                "old_text",
                "old",
                "new_text",
                "x",
                "replace_all",
                true));
    assertThat(model.toolResults().get(0)).contains("2 places (lines 1, 3)", "replace_all");
    assertThat(project.read("a.txt")).isEqualTo("x\nb\nx\n");
  }

  @Test
  void toleratesWhiteSpaceOnlyWhereTheMatchIsUnique() throws IOException {
    project.write("a.txt", "\tx  = 1\n\t\tx = 1 \n");
    assertThat(project.play(edit("    x = 1\n", "    x = 2\n")).lastToolResult())
        .contains("not found", "uses a tab");
    assertThat(project.read("a.txt")).isEqualTo("\tx  = 1\n\t\tx = 1 \n");
  }

  @Test
  void makesAllEditsOfACallOrNone() throws IOException {
    project.write("a.txt", "one\ntwo\n");
    Map<String, String> first = Map.of("old_text", "one", "new_text", "1");
    ScriptedModel model =
        project.play(
            call("edit_file", "path", "a.txt", "edits", List.of(first, first)),
            READ,
            call(
                "edit_file",
                "path",
                "a.txt",
                "edits",
                List.of(first, Map.of("old_text", "1\ntwo", "new_text", "1\n2"))));
    assertThat(model.toolResults().get(0)).contains("Nothing was changed. Edit 2:");
    assertThat(model.toolResults().get(1)).isEqualTo("1\tone\n2\ttwo");
    assertThat(project.read("a.txt")).isEqualTo("1\n2\n");
  }

  @Test
  void aMissShowsTheNearestRealLines() throws IOException {
    project.write("a.txt", "import x;\n\nint total(int a) {\n  return a + tax;\n}\nint other;\n");
    assertThat(project.play(edit("int total(int a) {\n  return a + vat;", "")).lastToolResult())
        .endsWith("first differ at line 4:\n3\tint total(int a) {\n4\t  return a + tax;");
  }

  @Test
  void twoFailedEditsRequireAFreshRead() throws IOException {
    project.write("a.txt", "old\n");
    ScriptedModel model =
        project.play(
            READ, edit("p", "x"), edit("q", "x"), edit("old", "early"), READ, edit("old", "new"));
    assertThat(model.toolResults().get(3)).contains("Read it again");
    assertThat(project.read("a.txt")).isEqualTo("new\n");
  }

  @Test
  void tellsNothingOfAFileOutsideThatWasNotRead() throws IOException {
    Path outside = Files.writeString(project.home.resolve("notes"), "private words\n");
    ScriptedModel model =
        project.play(
            call(
                "edit_file",
                "path",
                outside.toString(),
                "old_text",
                "private word.",
                "new_text",
                ""));
    assertThat(model.lastToolResult()).contains("first").doesNotContain("private words");
  }

  @Test
  void refusesBinariesFoldersAndPipes() throws Exception {
    project.write("blob", new byte[] {'a', 0, 'b'});
    project.sh("mkdir folder && mkfifo pipe");
    ScriptedModel model =
        project.play(
            Stream.of("blob", "folder", "pipe", "blobs")
                .map(name -> call("edit_file", "path", name, "old_text", "a", "new_text", "b"))
                .toArray(ScriptedModel.Step[]::new));
    assertThat(model.toolResults())
        .containsExactly(
            "Error: blob is a binary file.",
            "Error: folder is a folder.",
            "Error: pipe is not a regular file.",
            "Error: blobs does not exist. Nearest: blob");
  }
}
