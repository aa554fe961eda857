package dev.lungo.platform.document;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentsIT {
  private static final String SOURCE =
      "package com.shop;\n/** Adds tax. */\npublic class Till {\n  public int total(String s) { return 1; }\n}\n";

  private Project project;
  private JsonNode lastRequest;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private List<String> run(ScriptedModel.Step... steps) throws Exception {
    try (ScriptedServer server = new ScriptedServer(steps)) {
      Lungo.Run run = Lungo.run(Lungo.task(project, server));
      assertThat(run.status()).as(run.err()).isZero();
      lastRequest = server.requests().get(steps.length);
      return server.contents("tool");
    }
  }

  private static ScriptedModel.Step read(String path) {
    return call("read_file", "path", path);
  }

  @Test
  void readsAPdfByPage() throws Exception {
    project.write("报告.pdf", SampleDocuments.pdf("", "First words", "", "Last words"));
    assertThat(
            run(
                read("报告.pdf"),
                call("read_file", "path", "报告.pdf", "offset", 2, "limit", 1),
                call("search_code", "path", "报告.pdf", "pattern", "Last")))
        .containsExactly(
            "PDF, 3 pages.\n--- page 1 ---\nFirst words\n--- page 2 ---\n[No text: blank, or a scan.]"
                + "\n--- page 3 ---\nLast words",
            "PDF, 3 pages.\n--- page 2 ---\n[No text: blank, or a scan.]\n[More with offset=3]",
            "page 3\n1:Last words");
  }

  @Test
  void sendsImagesAndShrinksBigOnes() throws Exception {
    byte[] small = SampleDocuments.png(30, 20);
    project.write("small.png", small);
    project.write("wide.png", SampleDocuments.png(9000, 900));
    List<String> results = run(read("small.png"), read("wide.png"));
    assertThat(results.get(0)).contains("Image, 30x20.");
    assertThat(results.get(1)).contains("Image, 9000x900, shown at 2000x200.");
    assertThat(lastRequest.toString()).contains(Base64.getEncoder().encodeToString(small));
  }

  @Test
  void badDocumentsGetAShortClearResult() throws Exception {
    project.write("locked.pdf", SampleDocuments.pdf("password", "Hidden"));
    project.write("corrupt.pdf", "%PDF-1.7\nnonsense");
    project.write("bomb.pdf", SampleDocuments.pdfBomb());
    project.write("cut.png", Arrays.copyOf(SampleDocuments.png(300, 300), 60));
    project.write("bomb.png", SampleDocuments.png(10_001, 10_000));
    project.write("corrupt.zip", "PK nonsense");
    project.write("bomb.zip", SampleDocuments.zip(Map.of("big", new byte[17 << 20])));
    byte[] locked = SampleDocuments.zip(Map.of("a", new byte[1]));
    locked[new String(locked, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 8] |= 1;
    project.write("locked.zip", locked);
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put("locked.pdf", "is encrypted");
    expected.put("corrupt.pdf", "is corrupt");
    expected.put("bomb.pdf", "more memory");
    expected.put("cut.png", "is corrupt");
    expected.put("bomb.png", "100 megapixels");
    expected.put("corrupt.zip", "is corrupt");
    expected.put("bomb.zip!/big", "limit of 16 MB");
    expected.put("locked.zip", "is encrypted");

    Iterator<String> results =
        run(expected.keySet().stream().map(DocumentsIT::read).toArray(ScriptedModel.Step[]::new))
            .iterator();

    expected.forEach(
        (name, words) -> assertThat(results.next()).as(name).contains(words).hasSizeLessThan(250));
    assertThat(lastRequest.toString()).doesNotContain("base64");
  }

  @Test
  void readsSearchesAndEditsANotebookByCell() throws Exception {
    project.write("n.ipynb", NotebookTest.JSON);
    List<String> results =
        run(
            read("n.ipynb"),
            call("search_code", "pattern", "print\\(\"é"),
            call("edit_file", "path", "n.ipynb", "old_text", "x = 1", "new_text", "x = 2"),
            call("write_file", "path", "n.ipynb", "content", "{}"));
    assertThat(results.get(0)).contains("3\t--- cell 2: code ---\n4\tx = 1\n", "[image/png]");
    assertThat(results.get(1)).isEqualTo("n.ipynb\n5:print(\"é\")");
    assertThat(results.get(3)).contains("Use edit_file");
    assertThat(project.read("n.ipynb")).isEqualTo(NotebookTest.JSON.replace("x = 1", "x = 2"));
  }

  @Test
  void listsSearchesAndReadsAZipWithoutItsSecrets() throws Exception {
    project.write(
        "a.zip",
        SampleDocuments.zip(
            Map.of("src/a.txt", "a word\n".getBytes(UTF_8), ".env", "KEY=word\n".getBytes(UTF_8))));
    assertThat(
            run(
                call("list_files", "path", "a.zip"),
                call("search_code", "path", "a.zip", "pattern", "word"),
                read("a.zip!/.env"),
                read("a.zip!/a.txt")))
        .containsExactly(
            "a.zip!/.env\na.zip!/src/\na.zip!/src/a.txt",
            "a.zip!/src/a.txt\n1:a word",
            "1\tKEY=[secret:KEY]",
            "Error: a.zip holds no a.txt. Nearest: src/a.txt");
  }

  @Test
  void readsTheExactVersionOfADependencyFromSourcesElseDecompiled() throws Exception {
    Path source = project.write("Till.java", SOURCE);
    ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, source.toString());
    byte[] compiled = Files.readAllBytes(source.resolveSibling("Till.class"));
    byte[] classes =
        SampleDocuments.zip(
            Map.of(
                "a/First.class",
                compiled,
                "b/Bad.class",
                "total".getBytes(UTF_8),
                "com/shop/Till.class",
                compiled,
                "z/Last.class",
                compiled));
    String gradle = "../home/.gradle/caches/modules-2/files-2.1/com.shop/till/2.0/";
    project.write("../home/.m2/repository/com/shop/till/1.0/till-1.0.jar", classes);
    project.write("../home/.m2/settings.xml", "<password>made-up</password>");
    project.write(gradle + "ab12/till-2.0.jar", classes);
    project.write(
        gradle + "cd34/till-2.0-sources.jar",
        SampleDocuments.zip(Map.of("com/shop/Till.java", SOURCE.getBytes(UTF_8))));
    List<String> results =
        run(
            read("com.shop:till:2.0!/com/shop/Till.java"),
            read("com.shop:till:1.0!/com/shop/Till.java"),
            call("search_code", "path", "com.shop:till:1.0", "pattern", "total"),
            call("list_files", "path", "com.shop:till:3.0"),
            read("~/.m2/settings.xml"));
    assertThat(results.get(0)).contains("Adds tax.");
    assertThat(results.get(1))
        .contains("public int total(String ", "return 1;", "[Decompiled")
        .doesNotContain("tax");
    assertThat(results.get(2))
        .contains(
            "com.shop:till:1.0!/com/shop/Till.class\n4:  public int total",
            "z/Last.class\n4:",
            "b/Bad.class cannot be decompiled");
    assertThat(results.get(3)).endsWith("Versions there: 1.0, 2.0.");
    assertThat(results.get(4)).doesNotContain("made-up");
  }
}
