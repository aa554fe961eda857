package dev.lungo.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.acp.PlainEditor;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** How long an editor waits for {@code lungo acp}. Run it with {@code -Dlungo.launcher=PATH}. */
public final class AcpBenchmark {
  private static final int RUNS = 7;
  private static final int READS = 60;

  private AcpBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("lungo-acp");
    try {
      Project project = new Project(folder);
      for (int at = 0; at < READS; at++) {
        project.write("f" + at + ".txt", ("line of file " + at + "\n").repeat(20));
      }
      run(project); // The launcher prepares its archive, and this JVM warms up.
      List<double[]> runs = new ArrayList<>();
      for (int at = 0; at < RUNS; at++) {
        runs.add(run(project));
      }
      List<String> names =
          List.of("launch to the initialize reply", "launch to the first request", "a read step");
      for (int at = 0; at < names.size(); at++) {
        int figure = at;
        double median = runs.stream().mapToDouble(run -> run[figure]).sorted().toArray()[RUNS / 2];
        System.out.printf(Locale.ROOT, "| ACP: %s | %.1f ms |%n", names.get(at), median);
      }
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static double[] run(Project project) throws Exception {
    try (ScriptedServer server = new ScriptedServer()) {
      List<Long> requests = Reads.script(server, READS);
      long launched = System.nanoTime();
      try (PlainEditor editor =
          new PlainEditor(project, "--base-url", server.url(), "-m", "scripted")) {
        editor.ask("initialize", Json.object().put("protocolVersion", 1));
        long initialized = System.nanoTime();
        assertThat(editor.prompt(editor.newSession(), "Read them.")).isEqualTo("end_turn");
        return new double[] {
          (initialized - launched) / 1e6,
          (requests.get(0) - launched) / 1e6,
          (requests.get(READS - 1) - requests.get(0)) / 1e6 / (READS - 1)
        };
      }
    }
  }
}
