package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FileEncodingsTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step edit(String path, String old, String now) {
    return call("edit_file", "path", path, "old_text", old, "new_text", now);
  }

  static Stream<Arguments> projects() {
    return Stream.of(
        Arguments.of(
            ".gitattributes",
            "* working-tree-encoding=UTF-8\n*.java text working-tree-encoding=CP1250 eol=lf\n",
            "cp1250"),
        Arguments.of("src/.gitattributes", "a/** working-tree-encoding=UTF-16LE\n", "UTF-16LE"),
        Arguments.of(
            ".editorconfig",
            "root = true\n[*]\ncharset = utf-8\n[src/**.{java,c}]\ncharset = Windows-1250\n",
            "cp1250"),
        Arguments.of(
            "pom.xml",
            "<project.build.sourceEncoding>ISO-8859-2</project.build.sourceEncoding>",
            "ISO-8859-2"),
        Arguments.of(
            "pom.xml",
            "<e>Cp1250</e><plugin><artifactId>maven-compiler-plugin</artifactId><encoding>${e}</encoding></plugin>",
            "cp1250"),
        Arguments.of(
            ".gitattributes", "[attr]pl working-tree-encoding=CP1250\n*.java pl\n", "cp1250"),
        Arguments.of("build.gradle", "compileOptions {\n  encoding 'Cp1250'\n}", "cp1250"),
        Arguments.of("build.xml", "<javac srcdir='src' encoding='Cp1250'/>", "cp1250"),
        Arguments.of("build.gradle", "compileJava.options.encoding = 'Cp1250'\n", "cp1250"),
        Arguments.of(
            "build.gradle.kts",
            "tasks.withType<JavaCompile> {\n options.encoding = \"latin2\"\n}",
            "ISO-8859-2"));
  }

  @ParameterizedTest
  @MethodSource("projects")
  void everyToolUsesWhatTheProjectDeclares(String name, String declaration, String charset)
      throws IOException {
    project.write(name, declaration);
    Path file = project.write("src/a/A.java", "// błąd\n".getBytes(charset));
    List<String> results =
        project
            .play(
                call("read_file", "path", "src/a/A.java"),
                call("search_code", "pattern", "błąd"),
                edit("src/a/A.java", "błąd", "ilość"),
                call("write_file", "path", "src/a/B.java", "content", "// żółw\n"))
            .toolResults();
    assertThat(results.get(0))
        .startsWith("1\t// błąd")
        .contains(" declares")
        .doesNotContain("guess");
    assertThat(results.get(1)).isEqualTo("src/a/A.java\n1:// błąd");
    assertThat(results.get(3)).contains("Saved as");
    assertThat(file).hasBinaryContent("// ilość\n".getBytes(charset));
    assertThat(file.resolveSibling("B.java")).hasBinaryContent("// żółw\n".getBytes(charset));
  }

  static Stream<Arguments> files() {
    return Stream.of(
        Arguments.of("a.xml", "<?xml version='1.0' encoding='ISO-8859-2'?><a>błąd</a>"),
        Arguments.of("a.html", "<meta charset=iso-8859-2>błąd"),
        Arguments.of(
            "a.htm",
            "<META http-equiv=\"Content-Type\" content=\"text/html; charset=latin2\">błąd"),
        Arguments.of("a.py", "#!/bin/python\n# -*- coding: iso8859_2 -*-\n# błąd"));
  }

  @ParameterizedTest
  @MethodSource("files")
  void aFileIsWrittenAndReadAsItDeclares(String name, String text) throws IOException {
    project.write(".editorconfig", "[*]\ncharset = utf-8\n");
    ScriptedModel model =
        project.play(
            call("write_file", "path", name, "content", text), call("read_file", "path", name));
    assertThat(project.root.resolve(name)).hasBinaryContent(text.getBytes("ISO-8859-2"));
    assertThat(model.lastToolResult()).contains("błąd", "as the file declares");
  }

  @Test
  void aGuessIsCalledOneAndTheModelMayNameAnother() throws IOException {
    Path file = project.write("a.txt", "zgłoś błąd\n".getBytes("cp1250"));
    ScriptedModel model =
        project.play(
            call("read_file", "path", "a.txt"),
            call("search_code", "pattern", "błąd"),
            call("read_file", "path", "a.txt", "encoding", "klingon"),
            call("read_file", "path", "a.txt", "encoding", "cp1250"),
            edit("a.txt", "błąd", "ilość"));
    List<String> results = model.toolResults();
    assertThat(results.get(0)).contains("is a guess", "the argument encoding");
    assertThat(results.get(1)).contains("No matches.", "Encoding unsure", "a.txt");
    assertThat(results.get(2)).contains("There is no encoding klingon");
    assertThat(results.get(3)).startsWith("1\tzgłoś błąd");
    assertThat(file).hasBinaryContent("zgłoś ilość\n".getBytes("cp1250"));
    assertThat(model.lastRequest().tools()).anyMatch(tool -> tool.schema().contains("encoding"));
  }

  @Test
  void bytesThatSpeakAgainstADeclarationAreReported() throws IOException {
    project.write(".editorconfig", "[a]\ncharset = latin1\n[b]\ncharset = utf-8\n");
    project.write("a", "café");
    project.write("b", "café".getBytes("cp1252"));
    assertThat(
            project
                .play(call("read_file", "path", "a"), call("read_file", "path", "b"))
                .toolResults())
        .satisfiesExactly(
            a -> assertThat(a).contains("valid UTF-8 too", "argument encoding"),
            b -> assertThat(b).contains("do not fit", "argument encoding"));
  }

  @Test
  void aNewFileGetsTheByteOrderMarkThatIsDeclaredAndAMarkBeatsADeclaration() throws IOException {
    project.write(".gitattributes", "*.rc working-tree-encoding=UTF-16\n");
    Path marked = project.write("b.rc", "\uFEFFé\n");
    project.play(
        call("write_file", "path", "a.rc", "content", "é\n"),
        edit("a.rc", "é", "è"),
        edit("b.rc", "é", "è"));
    assertThat(project.root.resolve("a.rc")).hasBinaryContent("\uFEFFè\n".getBytes(UTF_16LE));
    assertThat(marked).hasBinaryContent("\uFEFFè\n".getBytes(UTF_8));
  }

  @Test
  void anEditOfTheDeclarationSaysThatTheBytesStay() throws IOException {
    project.write("a.xml", "<?xml version='1.0' encoding='latin1'?><é/>".getBytes(ISO_8859_1));
    assertThat(project.play(edit("a.xml", "latin1", "UTF-8")).lastToolResult())
        .contains("now declares UTF-8, but its bytes were not converted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .vscode/settings.json | {"files.encoding": "windows1250"}
          .settings/org.eclipse.core.resources.prefs | encoding/<project>=Cp1250
          .idea/encodings.xml | <file url="PROJECT" charset="windows-1250" />
          .gitattributes | *.sql encoding=cp1250
          pom.xml | <project.build.sourceEncoding>Cp1250</project.build.sourceEncoding>
          """)
  void aProjectsDefaultReplacesOnlyTheGuess(String name, String setting) throws IOException {
    project.write(name, setting);
    project.write("old.sql", "błąd".getBytes("cp1250"));
    project.write("new.sql", "błąd");
    assertThat(
            project
                .play(call("read_file", "path", "old.sql"), call("read_file", "path", "new.sql"))
                .toolResults())
        .containsExactly("1\tbłąd\n[Read as windows-1250, as " + name + " declares.]", "1\tbłąd");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.jsp | <%@ page pageEncoding="cp1250" %> błąd | cp1250
          a.po | x "Content-Type: text/plain; charset=ISO-8859-2" błąd | ISO-8859-2
          a.tex | \\usepackage[cp1250]{inputenc} błąd | cp1250
          a.c | /* -*- coding: cp1250 -*- */ błąd | cp1250
          a.html | <meta charset="iso-8859-1">“€” | cp1252
          """)
  void readsWhatAFormatDeclares(String name, String text, String charset) throws IOException {
    project.write(name, text.getBytes(charset));
    assertThat(project.play(call("read_file", "path", name)).lastToolResult()).contains(text);
  }

  @Test
  void namingUtf8OutOfHabitDoesNotBeatADeclaration() throws IOException {
    project.write(".gitattributes", "*.pas working-tree-encoding=CP1250\n");
    Path file = project.write("a.pas", "old\n");
    project.play(
        call("read_file", "path", "a.pas", "encoding", "utf-8"), edit("a.pas", "old", "błąd"));
    assertThat(file).hasBinaryContent("błąd\n".getBytes("cp1250"));
  }

  @ParameterizedTest
  @CsvSource({"ISO-2022-JP, 表示する, 示, 示能", "IBM037, déjà vu, vu, lu"})
  void searchesAndEditsWhereBytesAreNotAscii(String charset, String text, String old, String now)
      throws IOException {
    project.write(".gitattributes", "*.t working-tree-encoding=" + charset);
    Path file = project.write("a.t", text.getBytes(charset));
    ScriptedModel model = project.play(call("search_code", "pattern", text), edit("a.t", old, now));
    assertThat(model.toolResults().get(0)).contains("1:" + text);
    assertThat(file).hasBinaryContent(text.replace(old, now).getBytes(charset));
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-2022-JP, 表示する, 1",
    "IBM037, total due, 1",
    "ISO-2022-JP, 表示する, 9000",
    "IBM037, total due, 9000"
  })
  void aSearchFollowsADeclarationBelowTheSearchedFolder(String charset, String text, int lines)
      throws IOException {
    project.write("old/host/.gitattributes", "*.t working-tree-encoding=" + charset);
    project.write("old/host/a.t", ("some filler\n".repeat(lines) + text).getBytes(charset));
    assertThat(project.play(call("search_code", "pattern", text)).lastToolResult())
        .contains(":" + text);
  }

  @Test
  void aStrayByteSurvivesAnEditAndAGuessIsNamed() throws IOException {
    String rest = "\nIt\u00e2\u0080\u0099s \u00e2\u0080\u009d\nstray \u00e9\n";
    Path file = project.write("a.txt", ("old" + rest).getBytes(ISO_8859_1));
    assertThat(project.play(edit("a.txt", "old", "né")).lastToolResult())
        .contains("Saved as windows-1252, which is a guess");
    assertThat(file).hasBinaryContent(("né" + rest).getBytes(ISO_8859_1));
  }
}
