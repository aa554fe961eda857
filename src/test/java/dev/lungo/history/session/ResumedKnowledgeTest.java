package dev.lungo.history.session;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the model may still rely on, after a resume or a compaction. */
class ResumedKnowledgeTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  void loadedToolsStayKnownAndTheModelHearsWhatIsGone() {
    try (Agent agent =
        project
            .agent(
                new ScriptedModel(
                    call("load_tools", "query", "outline, subagents"),
                    call("run_command", "command", "pwd")))
            .mode(Mode.BYPASS)
            .build()) {
      agent.run("First.");
    }
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).set("continue", "true").build()) {
      agent.run("Second.");
      agent.run("Third.");
    }
    assertThat(model.toolResults().get(0)).contains("Tool outline:", "Tool subagent:");
    assertThat(model.userTexts())
        .filteredOn(text -> text.startsWith("Resumed."))
        .singleElement()
        .asString()
        .contains("jobs");
  }

  @Test
  void anotherFoldersSessionGoesOnHereOnlyAsAFork() throws IOException {
    String id;
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      agent.run("First.");
      id = agent.controls().sessionId();
    }
    var model = new ScriptedModel();
    Path other = Files.createDirectory(project.root.resolveSibling("other"));
    AgentBuilder there =
        Agent.builder(model, other).environment(project.environment).set("resume", id);
    assertThatThrownBy(there::build)
        .hasMessageContainingAll(project.root.toString(), "--workspace", "--fork");
    try (Agent agent = there.set("fork", "true").build()) {
      agent.run("Second.");
    }
    assertThat(model.userTexts()).anyMatch(text -> text.contains("another folder"));
  }

  @Test
  void aFileWhoseTextWasCutToFitTheWindowCannotBeOverwritten() throws IOException {
    var reads = new ScriptedModel.Step[12];
    for (int at = 0; at < reads.length; at++) {
      project.write("f" + at + ".txt", ("a line of some thirty letters " + at + "\n").repeat(130));
      reads[at] = call("read_file", "path", "f" + at + ".txt");
    }
    var model =
        new ScriptedModel(calls(reads), call("write_file", "path", "f1.txt", "content", "new\n"));
    try (Agent agent = project.agent(model).set("contextWindow", "16000").build()) {
      agent.run("Go.");
    }
    assertThat(project.events(AgentEvent.ToolFinished.class))
        .last()
        .extracting(finished -> finished.output().text())
        .asString()
        .contains("no longer see");
    assertThat(project.read("f1.txt")).hasLineCount(130);
  }
}
