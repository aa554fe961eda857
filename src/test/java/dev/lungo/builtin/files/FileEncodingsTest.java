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
    assertThat(model.lastRequest().tools()).noneMatch(tool -> tool.schema().contains("encoding"));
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
}
