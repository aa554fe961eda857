package dev.lungo.builtin.storage;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tool decides before it sends a request. {@link StorageIT} has the rest. */
class StorageToolTest {
  @Test
  void aTildeMeansTheHomeFolder(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    project.environment.put("AWS_ACCESS_KEY_ID", "tester");
    project.environment.put("AWS_SECRET_ACCESS_KEY", "only-for-this-test");
    project.settings(
        "{\"storage\": {\"bucket\": \"docs\", \"endpoint\": \"http://storage.invalid\"}}");

    assertThat(
            project.play(call("storage", "action", "upload", "path", "~/a.pdf")).lastToolResult())
        .contains("There is no file " + project.home.resolve("a.pdf"));
  }
}
