package dev.lungo.bench;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The input of a 32-step fix, as a provider that charges a tenth for a cached prefix bills it. */
public final class BilledInputBenchmark {
  private static final String TESTS =
      "seq -f '[INFO] Running demo.Suite%g ... ok' 3000; echo '[INFO] Tests run: 3000, Failures: 0'";

  private BilledInputBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("lungo-bench");
    try (var server = new ScriptedServer()) {
      Project project = new Project(folder);
      for (int file = 0; file < 200; file++) {
        String methods =
            "  int orderBuffer12(int streamIndex) {\n    return streamIndex * 123;\n  }\n\n"
                .repeat(40);
        project.write(
            "src/p" + file / 20 + "/C" + file + ".java",
            "class C%d {\n%s  // mark-%d-end\n}\n".formatted(file, methods, file));
      }
      project.commitAll();
      // As slow as a real model once, so that the repository map is billed too.
      server.then(
          request -> {
            Thread.sleep(4000);
            return call("search_code", "pattern", "mark-0-end").reply(request);
          });
      for (int file = 0; file < 8; file++) {
        String path = "src/p0/C" + file + ".java";
        if (file > 0) {
          server.then(call("search_code", "pattern", "mark-" + file + "-end"));
        }
        server.then(
            call("read_file", "path", path),
            call(
                "edit_file", "path", path, "old_text", "mark-" + file, "new_text", "fixed-" + file),
            call("run_command", "command", TESTS + "; echo round " + file));
      }
      assertThat(Lungo.run(Lungo.task(project, server)).status()).isZero();
      assertThat(project.read("src/p0/C7.java")).contains("fixed-7");
      assertThat(server.contents("user").toString()).contains("Repository map");

      double billed = 0;
      char[] previous = {};
      for (JsonNode request : server.requests()) {
        char[] text =
            (Json.write(request.path("tools")) + Json.write(request.path("messages")))
                .toCharArray();
        int cached = Arrays.mismatch(previous, text);
        billed += text.length - 0.9 * cached;
        previous = text;
      }
      System.out.printf("| 32-step fix with the map, billed input, KB | %.0f |%n", billed / 1000);
    } finally {
      new ProcessBuilder("rm", "-rf", folder.toString()).start().waitFor();
    }
  }
}
