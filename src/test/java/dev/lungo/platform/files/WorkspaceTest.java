package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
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
  void aFolderNamedTildeIsNotShownAsTheHomeFolder() throws Exception {
    workspace = new Workspace(project.root, List.of(), project.home, null);
    Path literal = project.root.resolve("~/a");

    assertThat(workspace.resolve("~/a")).isEqualTo(project.home.resolve("a"));
    assertThat(workspace.resolve(workspace.display(literal))).isEqualTo(literal);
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
  void aSaveAtTheLastMomentIsNotWrittenOver() throws Exception {
    Path file = project.write("a", "saved");
    assertThat(SafeWrite.replace(file, "older".getBytes(UTF_8), new byte[1])).isFalse();
    assertThat(project.read("a")).isEqualTo("saved");
    assertThat(project.root.toFile().list()).containsExactly("a");
  }

  @Test
  void noEditThatWasReportedDoneIsLostAmongProcessesAndTheirAgents() throws Exception {
    project.write("a", "");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder writer =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", Writer.class.getName(), project.root.toString());
    writer.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    for (Process process : List.of(writer.start(), writer.start(), writer.start())) {
      assertThat(process.waitFor()).isZero();
    }
    assertThat(project.read("a")).hasSize(3 * 2 * Writer.EDITS);
  }

  /** Two agents that each add letters to a file, and try again when they are refused. */
  static final class Writer {
    static final int EDITS = 60;

    private Writer() {}

    public static void main(String[] arguments) {
      for (int agent = 0; agent < 2; agent++) {
        new Thread(() -> addLetters(Path.of(arguments[0]))).start();
      }
    }

    private static void addLetters(Path root) {
      for (int done = 0; done < EDITS; ) {
        try {
          Path file = root.resolve("a");
          byte[] before = Files.readAllBytes(file);
          byte[] after = Arrays.copyOf(before, before.length + 1);
          new Workspace(root, List.of()).apply(new Effect.Edit(file, before, after, null));
          done++;
        } catch (ToolException refused) {
          Thread.onSpinWait();
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      }
    }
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
