package dev.lungo.context.repomap;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepoMapTest {

  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(
        "src/Ledger.java",
        "class Ledger {\n  void post(int cents) {}\n  private void hide() {}\n}\n");
    for (int at = 0; at < 60; at++) {
      project.write(
          "src/app/Page" + at + ".java",
          "class Page%d {\n  void show(Ledger books) { books.post(1); hide(); }\n}\n%s"
              .formatted(at, "// A comment on Page7.\n".repeat(40)));
    }
  }

  @Test
  void aFoldersOutlineHasItsTreeAndMoreDetailForFewerFiles() throws IOException {
    assertThat(outline("."))
        .contains("app/(60)", "src/Ledger.java\n 1 class Ledger\n", "class Page59")
        .doesNotContain("post(");
    project.write("lib/Cart.java", "class Cart {\n  void add(int item) {}\n}\n");
    assertThat(outline("lib"))
        .isEqualTo("lib/: Cart.java\nlib/Cart.java\n 1 class Cart\n  2 void add(int item)\n");
  }

  @Test
  void whatIsIgnoredDeniedThirdPartyOrMinifiedStaysOut() throws IOException {
    project.write(".gitignore", "out/\n");
    project.write("out/Built.java", "class Built {}");
    project.write("closed/Vault.java", "class Vault {}");
    project.write("node_modules/left/pad.js", "function leftPad() {}");
    project.write("app.js", "function squeezed(){}".repeat(500));
    project.settings("{\"permissions\":{\"deny\":[\"Read(./closed/**)\"]}}");
    assertThat(outline("."))
        .contains("Ledger", "node_modules/")
        .doesNotContain("Built", "Vault", "leftPad", "squeezed");
  }

  @Test
  void aFilesOutlineIsWholeHoweverTheFileWasSaved() throws IOException {
    String text = project.read("src/Ledger.java").replace("\n", "\r\n");
    project.write("Old File.JAVA", text.getBytes(StandardCharsets.UTF_16));
    project.write("notes.txt", "Words.");
    assertThat(outline("Old File.JAVA"))
        .isEqualTo(outline("src/Ledger.java"))
        .contains("3 private void hide()");
    assertThat(outline("notes.txt")).contains("search_code");
    assertThat(outline("nowhere")).contains("no file or folder");
  }

  @Test
  void anEditIsToldOnlyOfTheErrorThatItIntroduced() throws IOException {
    project.write(
        "A.java", "class A {\n  int old = 1\n  void a() {}\n  int b = 2;\n  int c = 3;\n}\n");
    List<String> results =
        project
            .play(
                call("read_file", "path", "A.java"),
                call(
                    "edit_file",
                    "path",
                    "A.java",
                    "old_text",
                    "class A {",
                    "new_text",
                    "\nclass A {"),
                call("edit_file", "path", "A.java", "old_text", "b = 2;", "new_text", "b = 4"))
            .toolResults();
    assertThat(results.get(1)).doesNotContain("syntax");
    assertThat(results.get(2))
        .endsWith("syntax error, at or before:\nline 5, missing ;: int b = 4");
    assertThat(project.read("A.java")).contains("b = 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A.java|import module java.base;\\nclass A {}",
        "A.java|class A extends B { A(int a) {\\n check(a);\\n super(a);\\n} }",
        "A.java|class A { int f(Object o) { return switch (o) {\\n case B _, C _ -> 1;\\n case D.E(int x) -> 2;\\n}; } }",
        "a.ts|export type * from './b';\\nlet a: import('b').C<string>[];",
        "a.c|API_EXPORT int CALL f(void) {\\n FOREACH(x, xs) { g(x); } /* 1) */\\n}",
        "a.kt|context(log: Log)\\nfun f(x: Any) = when (x) { is A if x.b -> 1 else -> 2 }",
        "a.py|type A[T = int] = list[T]\\ndef f[T = int](a: T): return t'{a}'"
      })
  void soundCodeThatAGrammarLacksRaisesNoAlarm(String name, String code) {
    ScriptedModel model =
        project.play(call("write_file", "path", name, "content", code.replace("\\n", "\n") + "\n"));
    assertThat(project.root.resolve(name)).exists();
    assertThat(model.lastToolResult()).doesNotContain("syntax");
  }

  private String outline(String path) {
    return project.play(call("outline", "path", path)).lastToolResult();
  }
}
