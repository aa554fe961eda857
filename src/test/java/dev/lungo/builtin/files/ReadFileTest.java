package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadFileTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private String read(Object... arguments) {
    return project.play(call("read_file", arguments)).lastToolResult();
  }

  private static String numbers(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> "n" + n + "\n")
        .collect(Collectors.joining());
  }

  @Test
  void pagesAndSaysHowToGetMore() throws IOException {
    project.write("a", numbers(5000));
    assertThat(read("path", "a", "offset", 7, "limit", 2))
        .isEqualTo("7\tn7\n8\tn8\n[5000 lines. More with offset=9]");
    assertThat(read("path", "a")).endsWith("2000\tn2000\n[5000 lines. More with offset=2001]");
    assertThat(read("path", "a", "offset", 5000)).isEqualTo("5000\tn5000");
    assertThat(read("path", "a", "offset", 5001)).contains("ends at line 5000");
  }

  @Test
  void readsDeepInAFileTooBigToHold() throws IOException {
    project.write("a", numbers(2_500_000));
    assertThat(read("path", "a", "offset", 1_500_000, "limit", 1))
        .isEqualTo("1500000\tn1500000\n[More with offset=1500001]");
  }

  @Test
  void cutsALongLineAndCanGoOnWithinIt() throws IOException {
    project.write("app.min.js", "x".repeat(1 << 20) + "needle" + "y".repeat(1 << 20) + "\nlast\n");
    assertThat(read("path", "app.min.js"))
        .hasSizeLessThan(2200)
        .endsWith("x… [Line cut. More with offset=1 column=2001]\n2\tlast");
    assertThat(read("path", "app.min.js", "column", 1 << 20)).startsWith("1\txneedley");
  }

  @Test
  void givesBinariesPipesAndEmptyFilesAShortNote() throws Exception {
    project.write("blob.dat", new byte[] {0x7f, 'E', 'L', 'F', 0, 0x1b, '[', '2', 'J', -1});
    project.sh("mkfifo .env notes.txt && touch empty");
    assertThat(read("path", "blob.dat")).isEqualTo("A binary file of 10 bytes.");
    assertThat(read("path", "notes.txt")).contains("not a regular file");
    assertThat(read("path", "empty")).isEqualTo("The file is empty.");
  }

  @Test
  void offersTheNearestNames() throws IOException {
    project.write("src/main/OrderService.java", "");
    project.write("src/main/Unrelated.java", "");
    assertThat(read("path", "src/orderservce.java"))
        .endsWith("does not exist. Nearest: src/main/OrderService.java");
  }

  @Test
  void listsAFolder() throws IOException {
    project.write("src/a/b.txt", "");
    assertThat(read("path", "src")).isEqualTo("src/a/");
  }

  @Test
  void aSmallWindowGetsSmallPagesAndAnyLongResultIsSaved() throws IOException {
    project.write("a", numbers(1900));
    ScriptedModel script =
        new ScriptedModel(
            call("read_file", "path", "a"),
            call("flood"),
            request -> {
              String cut = ((Message.ToolResult) request.messages().get(4)).text();
              String saved = cut.replaceAll("(?s).*(saved:\\d+).*", "$1");
              return calls(
                      call("read_file", "path", saved, "offset", 5000, "limit", 1),
                      call("search_code", "path", saved, "pattern", "n7000"))
                  .reply(request);
            });
    Model small =
        new Model() {
          @Override
          public Message.Assistant reply(Request request, Turn turn)
              throws ModelException, InterruptedException {
            return script.reply(request, turn);
          }

          @Override
          public OptionalInt contextWindow() {
            return OptionalInt.of(16_000);
          }
        };
    record None() {}
    Action flood = new Action(new Effect.Internal("flood"), call -> ToolOutput.ok(numbers(9000)));
    try (Agent agent =
        project
            .agent(small)
            .tool(Tool.of("flood", "", None.class, (none, turn) -> flood))
            .build()) {
      agent.run("Go.");
    }
    List<String> results = script.toolResults();
    assertThat(results.get(0)).hasSizeLessThan(5500).contains("More with offset=");
    assertThat(results.get(1)).hasSizeLessThan(5600).startsWith("n1\n").endsWith("n9000\n");
    assertThat(results.get(2)).startsWith("5000\tn5000\n");
    assertThat(results.get(3)).matches("saved:\\d+\n7000:n7000");
    assertThat(project.home.resolve(".cache/lungo/output")).isEmptyDirectory();
  }

  @Test
  void theSpecsStaySmall() {
    List<String> names =
        List.of("read_file", "edit_file", "write_file", "list_files", "search_code");
    List<ToolSpec> specs =
        project.play().lastRequest().tools().stream()
            .filter(s -> names.contains(s.name()))
            .toList();
    assertThat(specs).hasSize(5);
    int wrapping =
        "{'type':'function','function':{'name':'','description':'','parameters':}},".length();
    assertThat(
            specs.stream()
                .mapToInt(s -> wrapping + (s.name() + s.description() + s.schema()).length())
                .sum())
        .isLessThan(2300);
  }
}
