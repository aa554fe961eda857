package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteFileTest {
  private static final ScriptedModel.Step READ = call("read_file", "path", "a.txt");

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step write(String content) {
    return call("write_file", "path", "a.txt", "content", content);
  }

  private static ScriptedModel.Step edit(String path, String old, String now) {
    return call("edit_file", "path", path, "old_text", old, "new_text", now);
  }

  private ScriptedModel.Step after(String command, ScriptedModel.Step step) {
    return request -> {
      project.sh(command);
      return step.reply(request);
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          cat a.txt                       ; true
          cat -n "./a.txt"                ; true
          nl -ba a.txt | sed -n 1,200p    ; true
          cd sub && cat ../a.txt && false ; true
          head -1 a.txt                   ; false
          wc -l a.txt                     ; false
          cat a.txt > /dev/null           ; false
          cat a.txt && echo more >> a.txt ; false
          """)
  void aFileThatACommandPrintedWholeMayBeOverwritten(String command, boolean allowed)
      throws IOException {
    project.write("a.txt", "3\r\n\r\ntwo\r\n");
    project.write("sub/b.txt", "");
    project.play(call("run_command", "command", command), write("new\n"));
    assertThat(project.read("a.txt").contains("new")).isEqualTo(allowed);
  }

  @Test
  void aPrintedFileMayNotBeOverwrittenUnseenOrOnceTheUserHasShortenedIt() throws IOException {
    project.write("a.txt", "one\ntwo\n");
    ScriptedModel.Step cat = call("run_command", "command", "cat a.txt");
    project.play(calls(cat, write("new\n")), after("echo one > a.txt", write("new\n")));
    assertThat(project.read("a.txt")).isEqualTo("one\n");
  }

  @Test
  void makesFoldersAndLeavesNothingElse() throws IOException {
    project.play(call("write_file", "path", "x/y/a.txt", "content", "é\r\nb\n"));
    assertThat(project.read("x/y/a.txt")).isEqualTo("é\r\nb\n");
    assertThat(project.root.resolve("x/y").toFile().list()).containsExactly("a.txt");
  }

  @Test
  void keepsExactlyOneBomAndTheLineEnds() throws IOException {
    project.write("a.txt", "\uFEFFn=1\r\n");
    ScriptedModel model = project.play(READ, edit("a.txt", "n=1", "n=2"), write("n=3\nm=4\n"));
    assertThat(model.toolResults().get(0)).isEqualTo("1\tn=1");
    assertThat(project.read("a.txt")).isEqualTo("\uFEFFn=3\r\nm=4\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rwxr-xr-x", "rw-------", "rw-rw-rw-"})
  void keepsTheMode(String mode) throws IOException {
    Path file = project.write("a.txt", "one\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    project.play(READ, edit("a.txt", "one", "two"), write("three\n"));
    assertThat(file).hasContent("three");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file))).isEqualTo(mode);
  }

  @Test
  void writesThroughALinkAndNamesItsTarget() throws IOException {
    Path real = project.write("data/real.txt", "old\n");
    Path link = Files.createSymbolicLink(project.root.resolve("a.txt"), Path.of("data/real.txt"));
    project.play(READ, write("new\n"));
    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("new");
    assertThat(project.events(AgentEvent.ToolStarted.class).get(1).effect())
        .isInstanceOfSatisfying(Effect.Edit.class, edit -> assertThat(edit.path()).isEqualTo(real));
  }

  @Test
  void refusesWhatTheModelHasNotSeen() throws IOException {
    project.write("a.txt", "one\ntwo\n");
    ScriptedModel.Step first = call("read_file", "path", "a.txt", "limit", 1);
    ScriptedModel.Step second = call("read_file", "path", "a.txt", "offset", 2);
    ScriptedModel model =
        project.play(write("x"), first, write("x"), calls(second, write("x")), READ, write("y"));
    assertThat(model.toolResults().get(0)).contains("have not seen it");
    assertThat(model.toolResults().get(2)).contains("has parts that you have not seen");
    assertThat(model.toolResults().get(4))
        .as("sent before the read came back")
        .contains("not seen");
    assertThat(model.toolResults().get(5)).isEqualTo("1\tone\n2\ttwo");
    assertThat(project.read("a.txt")).isEqualTo("y");
  }

  @Test
  void refusesWhatChangedEvenWithTheSameSizeAndDate() throws IOException {
    project.write("a.txt", "n=1\n");
    String sneak = "cp -p a.txt was && echo n=7 > a.txt && touch -r was a.txt";
    ScriptedModel model = project.play(READ, after(sneak, write("n=1\nm=2\n")));
    assertThat(model.lastToolResult()).contains("has changed since you read it");
    assertThat(project.read("a.txt")).isEqualTo("n=7\n");
  }

  @Test
  void anEditDoesNotCountAsSeeingTheUsersChange() throws IOException {
    project.write("a.txt", "one\n");
    project.play(READ, after("echo mine >> a.txt", edit("a.txt", "one", "two")), write("three\n"));
    assertThat(project.read("a.txt")).isEqualTo("two\nmine\n");
  }

  @Test
  void aBareTouchIsNoChange() throws IOException {
    project.write("a.txt", "n=1\n");
    project.play(READ, after("touch -t 203001010000 a.txt", write("n=2\n")));
    assertThat(project.read("a.txt")).isEqualTo("n=2\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// ... other methods as before ...",
        "# rest of the file unchanged",
        "/* existing code... */",
        "<!-- The remaining lines stay the same -->",
        "// ...",
        "// rest of code here"
      })
  void refusesAPlaceholderForRealCode(String placeholder) throws IOException {
    project.write("a.txt", methods(200));
    assertThat(project.play(READ, write(methods(9) + placeholder)).lastToolResult())
        .contains("looks like a placeholder");
    assertThat(project.read("a.txt")).isEqualTo(methods(200));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// ... other methods as before ...",
        "// Skip the rest of the line",
        "// Both lines are the same.",
        "...rest,",
        "[...existing, added]",
        "// The other methods throw."
      })
  void allowsWhatOnlyResemblesOneOrWasThereBefore(String line) throws IOException {
    project.write("a.txt", methods(200) + "// ... other methods as before ...\n");
    project.play(READ, write(methods(9) + line));
    assertThat(project.read("a.txt")).isEqualTo(methods(9) + line);
  }

  private static String methods(int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> "void m" + number + "() {}\n")
        .collect(Collectors.joining());
  }
}
