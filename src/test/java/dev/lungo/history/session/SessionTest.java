package dev.lungo.history.session;

import static dev.lungo.testing.Project.slash;
import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  void continueSendsTheSameMessagesAndThenTheNewOne() {
    var picture = List.of(new Message.Image("image/png", "AAAA"));
    var odd =
        new Message.Assistant(
            "line\r\n\0\ud83d 文",
            List.of(new ToolCall("a", "nothing", "{broken", true)),
            new Message.Replay("there", "{\"signature\":1}"),
            new Usage(5, 2, 1, 0.25));
    List<Message> before;
    try (Agent agent = project.agent(new ScriptedModel(request -> odd)).build()) {
      agent.run(new Message.User("Look.", picture, true), List.of());
      before = agent.controls().messages();
    }
    List<Message> sent = go("continue", "true", "More.").lastRequest().messages();
    assertThat(sent.subList(0, before.size())).isEqualTo(before).contains(odd);
    assertThat(sent).hasSize(before.size() + 1);
  }

  @Test
  void aSessionWithoutMessagesLeavesNoFile() throws IOException {
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      slash(agent, "title", "Nothing yet");
      slash(agent, "clear", "");
    }
    assertThat(SessionFixture.files(project)).isEmpty();
    assertThatThrownBy(() -> go("continue", "true", "Hi."))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("no session to continue");
  }

  @Test
  void onlyTheUserCanReadASession() throws IOException {
    say("Hi.");
    Path file = SessionFixture.only(project);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void wholeRecordsLoadPastZerosAndATornEnd() throws IOException {
    String id = say("one", "two", "three");
    Path file = SessionFixture.only(project);
    String text = Files.readString(file);
    int third = text.lastIndexOf('\n', text.indexOf("\"three\"")) + 1;
    Files.writeString(
        file,
        text.substring(0, third)
            + "\0".repeat(300)
            + "\n"
            + text.substring(third)
            + "{\"type\":\"us");

    go("resume", id, "four");
    assertThat(go("resume", id, "five").userTexts())
        .containsExactly("one", "two", "three", "four", "five");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("damaged records in 2"));
  }

  @Test
  void aCallWithoutAResultIsClosedAndNotRunAgain() throws IOException {
    project.play(call("write_file", "path", "a.txt", "content", "x"));
    Path file = SessionFixture.only(project);
    String text = Files.readString(file);
    Files.writeString(file, text.substring(0, text.indexOf("{\"type\":\"result\"")));
    Files.deleteIfExists(project.root.resolve("a.txt"));

    assertThat(go("continue", "true", "hi").toolResults())
        .singleElement()
        .asString()
        .startsWith("Interrupted");
    assertThat(go("continue", "true", "again").toolResults()).hasSize(1);
    assertThat(project.root.resolve("a.txt")).doesNotExist();
  }

  @Test
  void aPartialAnswerOutlastsCancellingAndResuming() {
    Model stalling =
        (request, turn) -> {
          turn.emit(new AgentEvent.Text("Half an ans"));
          turn.cancellation().cancel(new Outcome.Interrupted());
          throw new InterruptedException();
        };
    try (Agent agent = project.agent(stalling).build()) {
      assertThat(agent.run("Explain.")).isInstanceOf(Outcome.Interrupted.class);
    }
    assertThat(go("continue", "true", "Go on.").lastRequest().messages())
        .contains(new Message.Assistant("Half an ans", List.of()));
  }

  @Test
  void aSessionThatIsOpenCanBeForkedButNotResumed() {
    var model = new ScriptedModel();
    try (Agent first = project.agent(model).build()) {
      first.run("shared");
      assertThatThrownBy(() -> go("continue", "true", "no")).hasMessageContaining("--fork");

      var other = new ScriptedModel();
      try (Agent fork = project.agent(other).set("continue", "true").set("fork", "true").build()) {
        fork.run("mine");
        first.run("theirs");
        assertThat(fork.controls().sessionId()).isNotEqualTo(first.controls().sessionId());
      }
      assertThat(other.userTexts()).containsExactly("shared", "mine");
      assertThat(model.userTexts()).containsExactly("shared", "theirs");
    }
  }

  @Test
  void clearBeginsAfreshAndThePickerGoesBack() {
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("Fix the \u001b[2Jcart\nand more");
      slash(agent, "clear", "");
      agent.run("Another matter");
      assertThat(model.userTexts()).containsExactly("Another matter");
      assertThat(agent.controls().lastSession()).contains("\"Fix the cart…\", just now");
      slash(agent, "title", "Renamed");

      var choice = (SlashCommand.Choice) slash(agent, "resume", "");
      assertThat(choice.options()).hasSize(1);
      assertThat(agent.controls().run(choice.options().get(0).handler(), ""))
          .isInstanceOf(SlashCommand.Switched.class);
      agent.run("Back");
      assertThat(model.userTexts()).hasSize(2).endsWith("Back");
      assertThat(((SlashCommand.Choice) slash(agent, "resume", "")).options().get(0).label())
          .endsWith("Renamed");
    }
  }

  @Test
  void aFailedResumeLeavesTheConversationAsItWas() throws IOException {
    String id = say("old");
    Path file = SessionFixture.only(project);
    Files.writeString(file, Files.readString(file).replace("\"version\":1", "\"version\":2"));
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("one");
      assertThat(slash(agent, "resume", id.substring(0, 6)).toString()).contains("newer lungo");
      assertThat(slash(agent, "resume", "../x").toString()).contains("no session");
      agent.run("two");
    }
    assertThat(model.userTexts()).containsExactly("one", "two");
  }

  @Test
  void aHomeThatCannotBeWrittenIsReportedOnceAndNothingIsLostWhenItCanAgain() throws IOException {
    Path obstacle = Files.createDirectories(project.home.resolve(".local/share/lungo"));
    Files.writeString(obstacle.resolve("sessions"), "");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(agent.run("one")).isInstanceOf(Outcome.Answered.class);
      agent.run("two");
      assertThat(project.notices()).filteredOn(text -> text.contains("not being saved")).hasSize(1);
      Files.delete(obstacle.resolve("sessions"));
      agent.run("three");
    }
    assertThat(go("continue", "true", "four").userTexts())
        .containsExactly("one", "two", "three", "four");
    assertThat(MarkdownExport.markdown(SavedSession.read(SessionFixture.only(project))))
        .containsSubsequence(
            "# one", "User\n\none", "User\n\ntwo", "User\n\nthree", "User\n\nfour");
  }

  @Test
  void turnsThatReachedTheFileOnlyInASnapshotAreShownOnce() throws IOException {
    String id = say("one");
    Path file = SessionFixture.only(project);
    List<Message> all =
        List.of(
            Message.User.of("one"),
            new Message.Assistant("Done.", List.of()),
            Message.User.of("two"),
            new Message.Assistant("Done.", List.of()));
    String snapshot =
        Json.write(
                Json.object()
                    .put("type", "snapshot")
                    .put("id", "s")
                    .set("messages", MessageCodec.encodeValue(all)))
            + "\n";
    Files.writeString(file, snapshot, StandardOpenOption.APPEND);
    go("resume", id, "three");

    assertThat(MarkdownExport.brief(SavedSession.read(file)))
        .endsWith("> one\nDone.\n\n> two\nDone.\n\n> three\nDone.\n")
        .containsOnlyOnce("> one");
  }

  @Test
  void exportKeepsOutputInsideItsFenceAndOverwritesNothing() throws IOException {
    project.write("a.md", "```\ncode\n```\n");
    try (Agent agent =
        project.agent(new ScriptedModel(call("read_file", "path", "a.md"))).build()) {
      agent.run("Read it.");
      slash(agent, "export", "out.md");
      assertThat(slash(agent, "export", "a.md").toString()).contains("exists");
    }
    assertThat(project.read("out.md")).contains("## User\n\nRead it.", "````\n", "code", "Done.");
    assertThat(project.read("a.md")).startsWith("```");
  }

  @Test
  void theLogHoldsHashesOfAnEditAndWhatASubagentDid() throws IOException {
    project.play(
        call("subagent", "agent", "implementer", "prompt", "Write it."),
        call("write_file", "path", "a.txt", "content", "abc"),
        request ->
            new Message.Assistant("Did.", List.of(), Message.Replay.NONE, new Usage(8, 1, 2, 0.5)));
    assertThat(Files.readString(SessionFixture.only(project)))
        .contains(
            "\"before\":null",
            "\"after\":\"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\"");
    assertThat(SessionStats.of(List.of(SavedSession.read(SessionFixture.only(project)))))
        .contains("$0.5000", "25% of input", "2, of which 50% changed", "write_file");
    assertThat(go("continue", "true", "Next.").toolResults()).hasSize(1);
  }

  @Test
  void theLogTellsADeletedFileFromAnEmptyOne() throws IOException {
    project.write("empty.txt", "");
    project.play(
        call("read_file", "path", "empty.txt"),
        call("apply_patch", "input", "*** Begin Patch\n*** Delete File: empty.txt\n*** End Patch"));
    assertThat(project.root.resolve("empty.txt")).doesNotExist();
    assertThat(Files.readString(SessionFixture.only(project)))
        .containsPattern("\"path\":\"empty.txt\",\"before\":\"e3b0c442\\w+\",\"after\":null");
  }

  @Test
  void aSessionOfVersionOneOpens() throws IOException {
    Path file = SessionFixture.store(project).file("0123456789ab");
    Files.createDirectories(file.getParent());
    try (InputStream fixture = getClass().getResourceAsStream("version-1.jsonl")) {
      Files.copy(fixture, file);
    }
    ScriptedModel model = go("resume", "0123", "And now?");
    assertThat(model.userTexts())
        .filteredOn(text -> !text.startsWith("Resumed."))
        .containsExactly("Fix the total.", "A summary.", "Test it.", "And now?");
    assertThat(model.lastRequest().messages())
        .contains(
            new Message.Assistant(
                "Testing.",
                List.of(new ToolCall("c2", "run_command", "{\"command\":\"sh test.sh\"}")),
                new Message.Replay("local/m", "{}"),
                new Usage(300, 20, 100, 0.5)),
            new Message.ToolResult(
                "c2",
                "run_command",
                new ToolOutput(ToolOutput.Status.FAILED, "1 failed", List.of(), 1)));
    assertThat(MarkdownExport.brief(SavedSession.read(file)))
        .contains("edit_file")
        .doesNotContain("Taken back");
  }

  /** The fixture is a file that version 0.1.0 wrote. It has every type of record but a note. */
  @Test
  void aSessionOfTheFirstReleaseOpensWhole() throws IOException {
    Path file = SessionFixture.store(project).file("d0a24e863ceb");
    Files.createDirectories(file.getParent());
    try (InputStream fixture = getClass().getResourceAsStream("release-0.1.0.jsonl")) {
      Files.copy(fixture, file);
    }
    assertThat(Files.readString(file))
        .contains("\"snapshot\"", "\"change\"", "\"subagent\"", "\"approval\"", "\"receipt\"")
        .contains("\"summary\"", "\"compaction\"", "\"rewind\"", "\"fork\"");
    assertThat(MarkdownExport.brief(SavedSession.read(file)))
        .contains("edit_file", "make test", "Explain.", "Finish.")
        .doesNotContain("Taken back.");
    ScriptedModel model = go("resume", "d0a2", "And now?");
    assertThat(model.userTexts())
        .containsSubsequence("Hello.", "Fix the total.", "Explain.", "Finish.", "And now?")
        .doesNotContain("Taken back.");
    assertThat(model.lastRequest().messages())
        .anyMatch(message -> message.text().equals("Second answer."));
  }

  private String say(String... prompts) {
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      List.of(prompts).forEach(agent::run);
      return agent.controls().sessionId();
    }
  }

  private ScriptedModel go(String key, String value, String prompt) {
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).set(key, value).build()) {
      assertThat(agent.run(prompt)).isInstanceOf(Outcome.Answered.class);
    }
    return model;
  }
}
