package dev.lungo.builtin.search;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.tree.FileTree;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchAndListTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private String search(Object... arguments) {
    return project.play(call("search_code", arguments)).lastToolResult();
  }

  private String list(Object... arguments) {
    return project.play(call("list_files", arguments)).lastToolResult();
  }

  @Test
  void showsMatchesByFileWithContext() throws IOException {
    project.write("b.txt", "1\nhit\n3\n4\n5\n6\nhit\nhit\n");
    project.write("a/c.md", "Hit\r\n");
    assertThat(search("pattern", "(?i)^hit$", "context", 1))
        .isEqualTo("a/c.md\n1:Hit\nb.txt\n1-1\n2:hit\n3-3\n--\n6-6\n7:hit\n8:hit");
    assertThat(search("pattern", "it", "glob", "*.{md,c}")).isEqualTo("a/c.md\n1:Hit");
    assertThat(search("pattern", "it", "glob", "!a", "names_only", true)).isEqualTo("b.txt (3)");
  }

  @Test
  void showsAnExcerptOfAVeryLongLine() throws IOException {
    project.write("app.min.js", "x".repeat((1 << 20) - 3) + "needle" + "y".repeat(1 << 20));
    project.write("b.txt", "needle\n");
    assertThat(search("pattern", "needle"))
        .matches("app.min.js\n1:…x+needley+…\nb.txt\n1:needle")
        .hasSizeLessThan(400);
  }

  @Test
  void findsTextInAnyEncodingButNotInBinaries() throws IOException {
    project.write("a", "Le café est déjà prêt\n".getBytes(ISO_8859_1));
    project.write("b", "un café\n".getBytes(UTF_16));
    project.write("c", "\uFEFFcafé\n");
    project.write("d", "café\0");
    project.write("e", "old mac\rcafe\u0301\r");
    assertThat(search("pattern", "café"))
        .isEqualTo(
            "a [read as windows-1252, which is a guess]\n1:Le café est déjà prêt\nb\n1:un café\nc\n1:café\ne\n2:cafe\u0301"
                + "\n[Binary, so skipped: d]");
  }

  @Test
  void neitherBlocksOnPipesNorFollowsLinks() throws Exception {
    Files.writeString(project.home.resolve("outside"), "word\n");
    project.sh("mkfifo .env notes.txt .gitignore && ln -s ../home away && ln -s . loop");
    assertThat(search("pattern", "word"))
        .isEqualTo(
            "No matches.\n[Links, not followed unless given as path: away, loop]"
                + "\n[Not regular files, so skipped: .env, .gitignore, notes.txt]");
    assertThat(list()).contains("notes.txt (not a regular file)", "away -> ../home", "loop -> .");
  }

  @Test
  void skipsWhatGitIgnoresUnlessItIsAskedFor() throws IOException {
    project.write(".gitignore", "build/\n*.log\n");
    project.write("build/out.log", "word\n");
    assertThat(search("pattern", "word")).contains("No matches.", "Git-ignored", "build/");
    assertThat(search("pattern", "word", "path", "build")).isEqualTo("build/out.log\n1:word");
    assertThat(list()).isEqualTo(".gitignore\nbuild/ (ignored)");
  }

  @Test
  void seesTrackedFilesInIgnoredFoldersAndNamesWhatItSkipped() throws Exception {
    project.write("src/build/Plan.java", "word\n");
    project.commitAll();
    project.write(".gitignore", "build/\n");
    project.write("src/build/Made.java", "word\n");
    project.write("spec.pdf", "%PDF-1.4 word");
    project.sh("for n in 1 2 3 4 5; do printf 'word\\0' > $n.bin; done");
    assertThat(search("pattern", "word"))
        .isEqualTo(
            """
            src/build/Plan.java
            1:word
            [Git-ignored, so skipped unless given as path: src/build/Made.java]
            [Documents and archives, skipped unless given as path: spec.pdf]
            [Binary, so skipped: 1.bin, 2.bin, 3.bin and 2 more]""");
    assertThat(search("pattern", "word", "glob", "P*.java"))
        .isEqualTo("src/build/Plan.java\n1:word");
    assertThat(list("glob", "*.java"))
        .isEqualTo("src/build/Made.java (ignored)\nsrc/build/Plan.java");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app/[id]/**",
        "app/[id]",
        "app/[id]/*/*/page.[jt]sx",
        "**/[[...all]]/**",
        "app/\\[id\\]/",
        "./app/[id]/{{name}}/[[...all]]/page.tsx",
        "app/[id]/**/*.{ts,tsx}",
        "ROOT/app/[id]/**"
      })
  void aRealPathWorksAsAGlob(String glob) throws IOException {
    project.write("app/[id]/{{name}}/[[...all]]/page.tsx", "word\n");
    project.write("app/other/page.tsx", "word\n");
    assertThat(search("pattern", "word", "glob", glob.replace("ROOT", project.root.toString())))
        .isEqualTo("app/[id]/{{name}}/[[...all]]/page.tsx\n1:word");
  }

  @Test
  void longResultsAreCutAtTheSamePlaceEveryTime() throws IOException {
    for (int file = 1000; file < 2500; file++) {
      project.write("d" + file / 100 + "/file" + file, "word\n".repeat(25));
    }
    project.write("z", "");
    String found = search("pattern", "word");
    assertThat(found)
        .startsWith("d10/file1000\n1:word")
        .contains("20:word\n[5 more in this file]\nd10/file1001\n", "More files match")
        .hasSizeLessThan(10_200)
        .isEqualTo(search("pattern", "word"));
    assertThat(list())
        .contains("d24/\nz\n[There are more")
        .hasSizeLessThan(10_200)
        .isEqualTo(list());
  }

  @Test
  void listsByDepthOrByGlob() throws IOException {
    project.write("src/a/b/C.java", "");
    project.write("src/D.txt", "");
    assertThat(list()).isEqualTo("src/\nsrc/D.txt\nsrc/a/");
    assertThat(list("depth", 1)).isEqualTo("src/");
    assertThat(list("glob", "**/*.java")).isEqualTo("src/a/b/C.java");
    assertThat(list("path", "src", "glob", "src/*.txt")).isEqualTo("src/D.txt");
  }

  @Test
  void noPatternHangsIt() throws IOException {
    project.write("a".repeat(200), "a".repeat(5000) + "!");
    project.write(".gitignore", "*a".repeat(50) + "*[b]");
    assertThat(search("pattern", "(a+)+$", "glob", "a*")).isEqualTo("No matches.");
    assertThat(search("pattern", "((a{1000}){1000}){1000}")).contains("repeats too much");
    assertThat(search("pattern", "(".repeat(1500) + ")".repeat(1500))).contains("Simplify");
    assertThat(list("glob", "*a".repeat(50) + "*[b]")).isEqualTo("No files.");
    assertThat(list("glob", "{a,b}".repeat(50))).contains("too many choices");
    assertThat(search("pattern", "call(")).contains("not valid", "Put \\ before");
  }

  @Test
  void aChangeOfTheSameSizeAndDateIsFoundByTheNextSearch() throws Exception {
    Path file = project.write("a", "alpha\n");
    long written = FileTree.entry(file, "a").changed() / 1_000_000;
    Project.await("the file to settle", () -> System.currentTimeMillis() - written > 2100);
    ScriptedModel.Step search = call("search_code", "pattern", "omega");
    ScriptedModel model =
        project.play(
            search,
            request -> {
              FileTime date = Files.getLastModifiedTime(file);
              Files.setLastModifiedTime(project.write("a", "omega\n"), date);
              return search.reply(request);
            });
    assertThat(model.toolResults()).containsExactly("No matches.", "a\n1:omega");
  }

  @Test
  void grepsHabitsAreUnderstoodOrNamed() throws IOException {
    project.write("a.log", "needle");
    project.write("b.txt", "needle");
    assertThat(search("pattern", "needle", "glob", "*.log, *.txt")).contains("a.log", "b.txt");
    assertThat(search("pattern", "needle\\|other")).contains("a.log", "basic regex");
  }
}
