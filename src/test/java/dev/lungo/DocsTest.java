package dev.lungo;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the docs show must work. */
class DocsTest {

  /** The first block of code in a language. */
  static String block(String page, String language) throws IOException {
    Matcher block =
        Pattern.compile("(?s)```" + language + "\n(.*?)\n```")
            .matcher(Files.readString(Path.of("docs", page)));
    assertThat(block.find()).isTrue();
    return block.group(1);
  }

  @Test
  void theJavaExampleCompilesAndRuns(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    Path source =
        Files.writeString(project.home.resolve("Example.java"), block("java-api.md", "java"));
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, source.toString()))
        .isZero();

    try (var server = new ScriptedServer(call("ticket", "id", 7), says("It is the total."))) {
      ProcessBuilder example =
          Lungo.command(
              project,
              "-cp",
              classPath + File.pathSeparator + project.home,
              "Example",
              server.url(),
              "scripted");
      example.command().set(0, Path.of(System.getProperty("java.home"), "bin/java").toString());
      assertThat(Lungo.run(example).out()).startsWith("It is the total.\nAnswered");
      assertThat(server.contents("tool")).containsExactly("Ticket 7: wrong total");
      assertThat(server.requests().get(0).path("tools").findValuesAsText("name"))
          .contains("read_file")
          .doesNotContain("run_command");
    }
  }

  @Test
  @Tag("peers")
  void theWorkflowPassesActionlint(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write("lungo.yml", block("scripting.md", "yaml") + "\n");
    project.environment.put(
        "PATH", Machine.peer("actionlint").resolve("bin") + ":" + System.getenv("PATH"));
    assertThat(project.sh("actionlint lungo.yml")).isEmpty();
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    List<String> broken = new ArrayList<>();
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page :
          Stream.concat(docs, Stream.of(Path.of("README.md"), Path.of("AGENTS.md"))).toList()) {
        Matcher link = Pattern.compile("]\\((?!https?:)([^)#]+)").matcher(Files.readString(page));
        while (link.find()) {
          if (!Files.exists(page.resolveSibling(link.group(1)))) {
            broken.add(page + " -> " + link.group(1));
          }
        }
      }
    }
    assertThat(broken).isEmpty();
  }
}
