package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A small model makes paths up. Each error must show it a way forward. */
class MadeUpPathsTest {
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("src/cart.py", "total = 1\n");
    project.write("Makefile", "test:\n");
  }

  @Test
  void aMissingFileGetsItsNearestNameOrElseWhatTheWorkspaceHolds() {
    ScriptedModel model =
        project.play(
            call("read_file", "path", "/path/to/cart.py"),
            call("read_file", "path", "your_notes.txt"));
    assertThat(model.toolResults().get(0)).endsWith("Nearest: src/cart.py");
    assertThat(model.toolResults().get(1)).endsWith("The workspace's top has Makefile, src/.");
  }

  @Test
  void aGlobInAnotherArgumentIsPointedToItsOwn() {
    ScriptedModel model =
        project.play(call("read_file", "path", "*.txt"), call("search_code", "pattern", "*.{c,h}"));
    assertThat(model.toolResults()).hasSize(2).allMatch(result -> result.contains("goes in glob"));
  }

  @Test
  void noFileIsCreatedUnderAGlobOrAWindowsPath() {
    ScriptedModel model =
        project.play(
            call("write_file", "path", "*.{c,h}", "content", "a"),
            call("write_file", "path", "C:\\Users\\me\\todo\\", "content", "a"));
    assertThat(model.toolResults()).hasSize(2).allMatch(result -> result.contains("Name one file"));
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("src", "Makefile");
  }

  @Test
  void writingTheSameContentAgainSaysThatNothingChanged() {
    ScriptedModel.Step write = call("write_file", "path", "a.txt", "content", "a\n");
    assertThat(project.play(write, write).lastToolResult()).contains("nothing changed");
  }
}
