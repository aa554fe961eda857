package dev.lungo.builtin.compiler;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.AgentLoop;
import dev.lungo.loop.Context;
import dev.lungo.model.Request;
import dev.lungo.platform.files.Workspace;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import dev.lungo.tool.ToolRegistry;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules for late findings, with a compiler that answers when the test lets it. */
class EditErrorsTest {
  private final CountDownLatch mayAnswer = new CountDownLatch(1);
  private final CountDownLatch hasRead = new CountDownLatch(1);
  private final Transcript transcript = new Transcript();
  private final Turn turn =
      new Turn(transcript, event -> {}, text -> text.replace("hunter2", "[secret]"));
  private Project project;
  private Workspace workspace;
  private EditErrors errors;

  /** The model's patience. It has none until the compiler may answer. */
  private volatile Duration wait = Duration.ZERO;

  private record Args(String path, String content) {}

  /** Each line of {@code a.x} is an error, unless {@code known.x} has the same line. */
  private final class SlowCompiler implements ErrorSource {
    @Override
    public boolean handles(Path file) {
      return file.toString().endsWith(".x");
    }

    @Override
    public boolean matters(SourceChange change) {
      return !"#".equals(change.after());
    }

    @Override
    public void warmUp(Path file, Turn unused) {}

    @Override
    public List<CompileError> errorsAfter(List<SourceChange> changes, Turn unused)
        throws IOException, InterruptedException {
      List<CompileError> found = errorsIn(project.read("a.x"));
      hasRead.countDown();
      mayAnswer.await();
      return found;
    }

    @Override
    public List<CompileError> errorsBefore(List<SourceChange> changes, Set<Path> files, Turn unused)
        throws IOException {
      return errorsIn(changes.get(0).before());
    }

    @Override
    public long stamp(List<SourceChange> changes, Turn unused) throws IOException {
      return Objects.hash(project.read("a.x"), project.read("known.x"));
    }

    @Override
    public void close() {}

    private List<CompileError> errorsIn(String text) throws IOException {
      List<String> known = project.read("known.x").lines().toList();
      List<String> lines = text.lines().toList();
      return IntStream.range(0, lines.size())
          .filter(at -> !known.contains(lines.get(at)))
          .mapToObj(
              at ->
                  new CompileError(
                      project.root.resolve("a.x"),
                      at + 1,
                      "unknown " + lines.get(at).replace(" ", "")))
          .toList();
    }
  }

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a.x", "");
    project.write("known.x", "");
    workspace = new Workspace(project.root, List.of());
    errors = new EditErrors(workspace, List.of(new SlowCompiler()), () -> wait);
  }

  private ScriptedModel play(ScriptedModel.Step... steps) {
    Toolbox toolbox = new Toolbox(name -> true);
    toolbox.add(
        Tool.of(
            "write_file",
            "Write.",
            Args.class,
            (args, unused) -> {
              Effect.Edit edit =
                  workspace.planWrite(
                      workspace.resolve(args.path()), args.content().getBytes(UTF_8));
              return new Action(
                  edit,
                  call -> {
                    workspace.apply(edit);
                    return ToolOutput.ok("Saved.");
                  });
            }));
    ScriptedModel model = new ScriptedModel(steps);
    turn.add(Message.User.note("Do the task."));
    Context context =
        now -> new Request("", transcript.messages(), List.of(), new Request.Observer() {});
    new AgentLoop(model, context, new ToolRegistry(toolbox, List.of(errors)), errors, 10).run(turn);
    return model;
  }

  private static ScriptedModel.Step write(String content) {
    return call("write_file", "path", "a.x", "content", content);
  }

  private void letAnswer() {
    wait = Duration.ofMinutes(5);
    mayAnswer.countDown();
  }

  /** The model's final answer. While it is written, the user changes a file. */
  private ScriptedModel.Step answersWhileUserWrites(String file, String text) {
    return request -> {
      hasRead.await();
      project.write(file, text);
      letAnswer();
      return says("All done.").reply(request);
    };
  }

  @Test
  void aLateFindingComesEvenAfterTheFinalAnswer() {
    ScriptedModel model = play(write("one"), answersWhileUserWrites("notes.txt", ""));

    assertThat(model.lastToolResult()).isEqualTo("Saved.");
    assertThat(model.requests()).hasSize(3);
    assertThat(model.userTexts()).last().asString().endsWith("a.x:1: unknown one");
  }

  @Test
  void aLateFindingIsCheckedAgainIfAnotherFileHasChanged() {
    ScriptedModel model = play(write("one\ntwo"), answersWhileUserWrites("known.x", "one"));

    assertThat(model.userTexts()).last().asString().contains("unknown two").doesNotContain("one");
  }

  @Test
  void aLateFindingIsAlsoCheckedAgainBeforeItJoinsAnotherEditsResult() {
    ScriptedModel model =
        play(
            write("one\ntwo"),
            request -> {
              answersWhileUserWrites("known.x", "one").reply(request);
              return call("write_file", "path", "comment.x", "content", "#").reply(request);
            });

    // If the first check has not quite ended, the finding comes as a note.
    assertThat(model.lastToolResult() + model.userTexts())
        .contains("unknown two")
        .doesNotContain("unknown one");
  }

  @Test
  void theModelDoesNotWaitAgainWhileTheCompilerHangs() {
    ScriptedModel model =
        play(
            write("one"),
            request -> {
              hasRead.await();
              wait = Duration.ofDays(1);
              return write("two").reply(request);
            },
            answersWhileUserWrites("notes.txt", ""));

    assertThat(model.toolResults()).containsExactly("Saved.", "Saved.");
    assertThat(model.userTexts()).last().asString().endsWith("a.x:1: unknown two");
  }

  @Test
  void aLateFindingIsDroppedIfTheFileWasRewritten() {
    assertThat(play(write("one"), answersWhileUserWrites("a.x", "the user's")).requests())
        .hasSize(2);
  }

  @Test
  void aNewFileIsJudgedAfterTheNextReplyIfItsCompilerHasYetToStart() throws IOException {
    letAnswer();
    Files.delete(project.root.resolve("a.x"));

    ScriptedModel model =
        play(
            write("one"),
            request -> {
              assertThat(hasRead.getCount()).isOne();
              return call("write_file", "path", "notes.txt", "content", "").reply(request);
            });

    assertThat(model.toolResults().get(0)).isEqualTo("Saved.");
    assertThat(model.requests()).hasSize(3);
    assertThat(model.userTexts()).last().asString().endsWith("a.x:1: unknown one");
  }

  @Test
  void ofTwoEqualErrorsTheNewOneIsNamed() throws IOException {
    letAnswer();
    project.write("a.x", "o ne");

    assertThat(play(write("on e\no ne")).lastToolResult()).endsWith("errors:\na.x:1: unknown one");
  }

  @Test
  void aReportIsShortAndMasked() {
    letAnswer();
    String lines =
        IntStream.range(0, 30).mapToObj(at -> "\nname" + at).collect(Collectors.joining());

    String result =
        play(write("x".repeat(286) + "hunter2" + "y".repeat(900) + lines)).lastToolResult();

    assertThat(result).doesNotContain("hunt").endsWith("[23 more, in a.x]").hasSizeLessThan(600);
  }
}
