package dev.lungo.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
  private Project project;
  private Workspace workspace;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    workspace = new Workspace(project.root, List.of());
  }

  private Effect.Edit plan(String name, String text) throws Exception {
    return workspace.planWrite(workspace.resolve(name), text.getBytes(UTF_8));
  }

  @Test
  void judgesAPathByWhereItsLinksLead() throws Exception {
    project.sh("mkdir ../home/deep && ln -s ../home/deep door && ln -s ../home/new dangling");
    assertThat(workspace.resolve("dangling")).isEqualTo(project.home.resolve("new"));
    assertThat(workspace.resolve("door/../x")).isEqualTo(project.home.resolve("x"));
    assertThat(workspace.resolve("missing/../door/x")).isEqualTo(project.home.resolve("deep/x"));
    assertThat(workspace.contains(workspace.resolve("../project-2/x"))).isFalse();
  }

  @Test
  void refusesLoopsAndInvalidNames() throws Exception {
    project.sh("ln -s loop loop");
    assertThatThrownBy(() -> workspace.resolve("loop")).hasMessageContaining("form a loop");
    assertThatThrownBy(() -> workspace.resolve("a\0b")).hasMessageContaining("not a valid path");
  }

  @Test
  void keepsHardLinks() throws Exception {
    project.sh("echo a long old text > a && ln a b");
    workspace.apply(plan("a", "new\n"));
    assertThat(project.read("b")).isEqualTo("new\n");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void refusesIfTheFileOrItsPathChangedSinceThePlan() throws Exception {
    project.sh("echo old > a && mkdir folder");
    List<Effect.Edit> edits = List.of(plan("a", "x"), plan("b", "x"), plan("folder/c", "x"));
    project.sh("echo mine | tee a b && rmdir folder && ln -s ../home folder");
    for (Effect.Edit edit : edits) {
      assertThatThrownBy(() -> workspace.apply(edit)).hasMessageContaining("changed just now");
    }
    assertThat(project.read("a") + project.read("b")).isEqualTo("mine\nmine\n");
    assertThat(project.home).isEmptyDirectory();
  }

  @Test
  void doesNotBringBackAWorkspaceThatVanished() throws Exception {
    Effect.Edit edit = plan("a", "x");
    Files.delete(project.root);
    assertThatThrownBy(() -> workspace.apply(edit)).hasMessageContaining("no longer exists");
    assertThat(project.root).doesNotExist();
  }

  @Test
  void savedOutputIsPrivateBoundedAndFallsBackFromAnUnwritableFolder() throws Exception {
    try (SavedOutput saved = workspace.saved()) {
      saved.keepIn(project.write("not a folder", ""));
      String first = saved.save("first");
      Path folder = workspace.resolve(first).getParent();
      assertThat(Files.getPosixFilePermissions(folder))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
      assertThat(workspace.isReadable(workspace.resolve(first))).isTrue();
      assertThatThrownBy(() -> workspace.resolve("saved:..")).isInstanceOf(ToolException.class);
      for (int more = 0; more < 510; more++) {
        saved.create();
      }
      assertThatThrownBy(() -> workspace.resolve(first)).hasMessageContaining("no longer kept");
    }
  }
}
