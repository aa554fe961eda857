package dev.lungo;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Key;
import dev.lungo.config.KeyCatalog;
import dev.lungo.config.Settings;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.tool.Feature;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the docs show must work. */
class DocsTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** A page's blocks of code in a language. */
  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)\n```")
        .matcher(Files.readString(Path.of("docs", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static void compile(Path folder, String name, String code) throws IOException {
    String source = Files.writeString(folder.resolve(name + ".java"), code).toString();
    String[] arguments = {"-proc:none", "-cp", CLASS_PATH, "-d", folder.toString(), source};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  @Test
  void theJavaExampleCompilesAndRuns(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    compile(project.home, "Example", blocks("java-api.md", "java").get(0));

    try (var server = new ScriptedServer(call("ticket", "id", 7), says("It is the total."))) {
      ProcessBuilder example =
          Lungo.command(
              project,
              "-cp",
              CLASS_PATH + File.pathSeparator + project.home,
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
  void theCookbooksFeatureCompilesAndRuns(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write("issues/7.md", "The total is wrong.");
    project.settings("{\"tickets\": {\"folder\": \"issues\"}}");
    compile(project.home, "Tickets", blocks("cookbook.md", "java").get(0));

    try (var loader =
        new URLClassLoader(new URL[] {project.home.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass("dev.lungo.builtin.ticket.Tickets");
      List<Key<?>> keys = new ArrayList<>();
      ((List<?>) type.getField("KEYS").get(null)).forEach(key -> keys.add((Key<?>) key));
      var catalog = new KeyCatalog(List.of(AllSettings.CATALOG.keys(), keys));
      var settings =
          new Settings(catalog, project.root, project.root, project.environment, List.of());
      var tickets =
          (Feature)
              type.getConstructor(Settings.class, Workspace.class)
                  .newInstance(settings, new Workspace(project.root, List.of()));
      var toolbox = new Toolbox(name -> true);
      tickets.start(toolbox);
      var tools = new ToolRegistry(toolbox, List.of());
      var turn = new Turn(new Transcript(), event -> {});

      assertThat(tools.call("read_ticket", Json.object().put("id", 7), turn).text())
          .isEqualTo("The total is wrong.");
      assertThat(tools.call("read_ticket", Json.object().put("id", 8), turn).text())
          .contains("No such ticket");
      assertThat(tickets.commands().get(0).handler().run("7", turn))
          .isEqualTo(new SlashCommand.Prompt("Read ticket 7 and do what it asks."));
    }
  }

  @Test
  void theCookbooksOtherRecipesCompile(@TempDir Path folder) throws IOException {
    List<String> code = blocks("cookbook.md", "java");
    assertThat(code).hasSize(4);
    String imports =
        """
        import com.fasterxml.jackson.core.*;
        import com.fasterxml.jackson.databind.*;
        import com.fasterxml.jackson.databind.node.*;
        import dev.lungo.conversation.*;
        import dev.lungo.loop.*;
        import dev.lungo.model.*;
        import dev.lungo.platform.json.*;
        import dev.lungo.provider.http.*;
        import dev.lungo.tool.*;
        import java.io.*;
        """;
    String unclosed = code.get(0).substring(0, code.get(0).lastIndexOf('}'));
    compile(
        folder,
        "Tickets",
        unclosed.replaceFirst(";", ";" + imports) + code.get(1) + code.get(2) + "}");
    compile(folder, "PlainModel", "package dev.lungo.provider.wire;" + imports + code.get(3));
  }

  @Test
  void theWalkthroughQuotesTheRealLoop() throws IOException {
    String loop = Files.readString(Path.of("src/main/java/dev/lungo/loop/AgentLoop.java"));
    assertThat(loop.replaceAll("//.*", ""))
        .containsIgnoringWhitespaces(blocks("walkthrough.md", "java").get(0));
  }

  @Test
  @Tag("peers")
  void theWorkflowPassesActionlint(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write("lungo.yml", blocks("scripting.md", "yaml").get(0) + "\n");
    project.environment.put(
        "PATH", Machine.peer("actionlint").resolve("bin") + ":" + System.getenv("PATH"));
    assertThat(project.sh("actionlint lungo.yml")).isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    Stream<Path> top = Stream.of("README.md", "AGENTS.md", "CHANGELOG.md").map(Path::of);
    try (Stream<Path> docs =
        Files.list(Path.of("docs")).filter(page -> page.toString().endsWith(".md"))) {
      for (Path page : Stream.concat(docs, top).toList()) {
        Matcher link =
            Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?").matcher(Files.readString(page));
        while (link.find()) {
          Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
          if (!Files.exists(target)
              || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
            broken.add(page + " -> " + link.group().substring(2));
          }
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
