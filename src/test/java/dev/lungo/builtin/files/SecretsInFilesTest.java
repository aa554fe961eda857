package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file tools neither reveal a masked value nor damage it. */
class SecretsInFilesTest {
  private static final String VALUE = "made-up-7f3a9c51e0";
  private static final String CONFIG = "a = 1\ntoken = '" + VALUE + "'\n";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(".env", "SHOP_TOKEN=" + VALUE + "\n");
    project.write("config.py", CONFIG);
  }

  private static ScriptedModel.Step edit(String old, String now) {
    return call(
        "edit_file", "path", "config.py", "old_text", old, "new_text", now, "replace_all", true);
  }

  @Test
  void aRightGuessIsAnsweredAsAWrongOne() throws IOException {
    List<String> results =
        project
            .play(
                call("search_code", "pattern", "made-up-7"),
                call("search_code", "pattern", "made-up-8"),
                edit("'made-up-7", "'"),
                edit("'made-up-8", "'"))
            .toolResults();
    assertThat(results.get(0)).isEqualTo("No matches.").isEqualTo(results.get(1));
    assertThat(results.get(2)).isEqualTo(results.get(3));
    assertThat(project.read("config.py")).isEqualTo(CONFIG);
  }

  @Test
  void aPlaceholderIsNeverSavedOverTheValue() throws IOException {
    ScriptedModel.Step read = call("read_file", "path", "config.py");
    ScriptedModel model =
        project.play(
            read,
            call(
                "write_file",
                "path",
                "config.py",
                "content",
                "a = 2\ntoken = '[secret:SHOP_TOKEN]'\n"),
            edit("'[secret:SHOP_TOKEN]'", "\"[secret:SHOP_TOKEN]\""),
            read,
            edit("a", "b"),
            edit("a = 1", "a = 2"));
    assertThat(model.toolResults().get(1)).contains("only stands for a value");
    assertThat(model.toolResults().get(2)).contains("hidden from you");
    assertThat(model.toolResults().get(4)).contains("hidden from you");
    assertThat(project.read("config.py")).isEqualTo(CONFIG.replace("a = 1", "a = 2"));
  }

  @Test
  void aCutThroughAValueShowsNoPartOfIt() throws IOException {
    project.write(
        "long.js", "x".repeat(1990) + VALUE + "y".repeat(70) + "needle" + "z".repeat(999));
    assertThat(
            project
                .play(
                    call("read_file", "path", "long.js"),
                    call("read_file", "path", "long.js", "column", 1995),
                    call("search_code", "pattern", "needle"))
                .toolResults())
        .noneMatch(result -> result.contains("made-up") || result.contains("51e0"));
  }

  @Test
  void whatADenyRuleCoversIsNeitherListedNorSearched() throws IOException {
    project.write("private/plan.txt", "token\n");
    project.settings("{\"permissions\": {\"deny\": [\"Read(private/**)\"]}}");
    assertThat(
            project.play(call("list_files"), call("search_code", "pattern", "token")).toolResults())
        .allMatch(result -> result.contains("config.py") && !result.contains("plan.txt"));
  }
}
