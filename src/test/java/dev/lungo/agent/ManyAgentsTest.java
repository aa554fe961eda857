package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyAgentsTest {

  @Test
  void agentsInOneJvmShareNothing(@TempDir Path temporary) throws Exception {
    int count = 6;
    var allWorking = new CyclicBarrier(count);
    List<Future<Project>> runs = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      String name = "agent" + at;
      runs.add(
          BackgroundThreads.call(
              name,
              () -> {
                Project project = new Project(temporary.resolve(name));
                project.write("AGENTS.md", "You are " + name + ".");
                ScriptedModel model =
                    project.play(
                        request -> {
                          allWorking.await(60, TimeUnit.SECONDS);
                          return call("write_file", "path", name, "content", name).reply(request);
                        },
                        call("list_files"));
                assertThat(model.lastRequest().toString().replace(name, ""))
                    .doesNotContainPattern("agent\\d");
                return project;
              }));
    }
    for (int at = 0; at < count; at++) {
      assertThat(runs.get(at).get().root.toFile().list())
          .containsExactlyInAnyOrder("AGENTS.md", "agent" + at);
    }
  }
}
