package dev.lungo.builtin.search;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.config.Directories;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeRepositoryTest {
  private final ScriptedModel model = new ScriptedModel();
  private Project project;
  private Path saved;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.sh(
        "mkdir many a b; (cd many; seq -f file-with-a-long-name-%g 2500 | xargs touch)"
            + "; echo 'old needle' > a/one; (seq 99999; echo 'far needle') > b/long"
            + "; git init -q; git add -A; touch last");
    Project.await("the clock", () -> FileTree.entry(project.root.resolve("last"), "").isSettled());
    saved = project.home.resolve(".cache/lungo/search/" + Directories.nameFor(project.root));
  }

  @Test
  void searchSeesWhatChangedOutsideInAndBetweenSessions() throws Exception {
    try (Agent agent = project.agent(model).build()) {
      assertThat(search(agent, "needle")).contains("a/one", "100000:far needle");
      Project.await("the saved filters", () -> Files.exists(saved));
      project.sh("echo 'new thread' > a/one; mv b c");
      assertThat(search(agent, "thread|needle")).contains("a/one", "c/long").doesNotContain("old");
    }
    project.sh("echo 'new button' > a/one");
    try (Agent agent = project.agent(model).build()) {
      assertThat(search(agent, "button|needle")).contains("a/one", "c/long");
    }
  }

  @Test
  void damagedFiltersAreNotUsed() throws Exception {
    try (Agent agent = project.agent(model).build()) {
      search(agent, "needle");
      Project.await("the saved filters", () -> Files.exists(saved));
    }
    byte[] bytes = Files.readAllBytes(saved);
    Arrays.fill(bytes, 100, bytes.length - 100, (byte) 1);
    Files.write(saved, bytes);
    try (Agent agent = project.agent(model).build()) {
      assertThat(search(agent, "needle")).contains("a/one", "b/long");
    }
  }

  private String search(Agent agent, String pattern) {
    model.then(call("search_code", "pattern", pattern));
    agent.run("Go.");
    return model.lastToolResult();
  }
}
