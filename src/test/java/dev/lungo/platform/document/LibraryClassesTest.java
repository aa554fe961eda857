package dev.lungo.platform.document;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryClassesTest {
  private static final String SOURCE =
      """
      package com.shop;
      /** Adds tax. */
      public class Till {
        private int tax(int net) { return net * 19 / 100; }
        public static class Drawer {
          String open() { return "Kasse\\ngeöffnet"; }
        }
      }
      class Helper {}
      """;
  private static final String MAVEN = "../home/.m2/repository/com/shop/till/";
  private static final Map<String, byte[]> CLASSES = new HashMap<>();

  private final List<Path> classPath = new ArrayList<>();
  private Project project;
  private Workspace workspace;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    String source = Files.writeString(folder.resolve("Till.java"), SOURCE).toString();
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(System.out, System.err, "-g", "-encoding", "UTF-8", source);
    for (String name : List.of("Till.class", "Till$Drawer.class", "Helper.class")) {
      CLASSES.put("com/shop/" + name, Files.readAllBytes(folder.resolve(name)));
    }
  }

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    workspace = new Workspace(project.root, List.of());
    workspace.allowReading(project.home);
  }

  private Path jar(String path, Map<String, byte[]> files) throws IOException {
    return project.write(path, SampleDocuments.zip(files)).normalize();
  }

  private void sources(String path) throws IOException {
    jar(path, Map.of("com/shop/Till.java", SOURCE.getBytes(UTF_8)));
  }

  private String find(String name) throws Exception {
    return new LibraryClasses(workspace, turn -> new LibraryClasses.ClassPath(classPath, ""))
        .find(ClassName.parse(name).orElseThrow(), new Turn(new Transcript(), event -> {}))
        .map(source -> new String(source.text(), UTF_8) + source.note())
        .orElse("none");
  }

  private String read(String path) {
    return project.play(call("read_file", "path", path)).lastToolResult();
  }

  @Test
  void decompilesTheVersionThatTheBuildUses() throws Exception {
    sources(MAVEN + "2.0/till-2.0-sources.jar");
    jar(MAVEN + "2.0/till-2.0.jar", CLASSES);
    classPath.add(project.write("lib/broken.jar", "not a zip"));
    classPath.add(project.root.resolve("lib/missing.jar"));
    classPath.add(jar(MAVEN + "1.0/till-1.0.jar", CLASSES));
    assertThat(find("Till"))
        .contains("return net * 19 / 100;", "from com.shop:till:1.0.", "Decompiled")
        .doesNotContain("Adds tax");
    assertThat(find("Drawer")).contains("geöffnet").containsPattern("Drawer starts at line \\d");
    assertThat(find("ill.Drawer")).isEqualTo("none");
  }

  @Test
  void prefersPublishedSourcesUnderEveryFormOfTheName() throws Exception {
    String gradle = "../home/.gradle/caches/modules-2/files-2.1/com.shop/till/2.0/";
    classPath.add(jar(gradle + "ab12/till-2.0.jar", CLASSES));
    sources(gradle + "cd34/till-2.0-sources.jar");
    for (String name :
        List.of(
            "Till", "com.shop.Till", "com/shop/Till.java", "Till.Drawer", "com.shop.Till$Drawer")) {
      assertThat(find(name)).contains("Adds tax", "com.shop:till:2.0").doesNotContain("Decompiled");
    }
    assertThat(find("Helper")).contains("class Helper", "Decompiled");
  }

  @Test
  void namesTheChoicesAndTheOtherVersions() throws Exception {
    classPath.add(jar(MAVEN + "1.0/till-1.0.jar", CLASSES));
    sources(MAVEN + "1.0/till-1.0-sources.jar");
    classPath.add(jar(MAVEN + "2.0/till-2.0.jar", CLASSES));
    assertThat(find("Till")).endsWith("from com.shop:till:1.0. Also in com.shop:till:2.0.");
    classPath.add(jar("lib/other.jar", Map.of("org/other/Till.class", new byte[9])));
    assertThatThrownBy(() -> find("Till"))
        .hasMessageEndingWith("Choose: com.shop.Till, org.other.Till.");
    assertThatThrownBy(() -> find("other.Till")).hasMessageContaining("cannot be decompiled");
  }

  @Test
  void skipsAJarThatTheModelMayNotRead() throws Exception {
    classPath.add(jar("../elsewhere/till.jar", CLASSES));
    classPath.add(jar("lib/hidden.jar", CLASSES));
    workspace.hide(path -> path.endsWith("hidden.jar"));
    assertThat(find("Till")).isEqualTo("none");
  }

  @Test
  void readsAndSearchesTheJdkByName() throws Exception {
    project.write("A.java", "class A {}");
    assertThat(read("java.util.StringJoiner"))
        .contains("public StringJoiner add(", "[java.util.StringJoiner, from JDK ");
    assertThat(
            project
                .play(
                    call(
                        "search_code", "path", "java.util.Map.Entry", "pattern", "interface Entry"))
                .lastToolResult())
        .startsWith("java.util.Map\n")
        .contains("Entry starts at line");
    assertThat(read("List")).contains("java.awt.List", "java.util.List");
  }

  @Test
  void aMissingFileIsNotTakenForAClass() throws Exception {
    assertThat(read("Package")).startsWith("Error: Package does not exist.");
    project.write("src/shop/Currency.java", "package shop; class Currency {}");
    for (String name : List.of("Currency", "shop.Currency", "Currency.Code", "Currency.java")) {
      assertThat(read(name)).endsWith("Nearest: src/shop/Currency.java");
    }
    assertThat(read("src/java/util/Stack.java")).contains("does not exist.");
    assertThat(read("StringJoiner.java"))
        .endsWith("does not exist. For the library's class, read java.util.StringJoiner.");
  }

  @Test
  void readsAndSearchesTheBodiesOfClassesInAJar() throws Exception {
    jar("till.jar", CLASSES);
    assertThat(read("till.jar!/com/shop/Till$Drawer.class"))
        .contains("class Till", "class Drawer", "[Decompiled");
    for (String pattern : List.of("return \"Kasse\\\\nge", "(?i)KASSE|nowhere", "op.n\\(\\) \\{")) {
      assertThat(
              project
                  .play(call("search_code", "path", "till.jar", "pattern", pattern))
                  .lastToolResult())
          .startsWith("till.jar!/com/shop/Till.class\n")
          .contains("[Decompiled")
          .doesNotContain("Drawer.class");
    }
  }
}
