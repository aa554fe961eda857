package dev.lungo.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.config.Directories;
import dev.lungo.context.repomap.MapBuilder;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The time to draw a map: of generated trees, or of the folders given as arguments. */
public final class RepoMapBenchmark {
  private RepoMapBenchmark() {}

  public static void main(String[] folders) throws Exception {
    Path scratch = Files.createTempDirectory("lungo-bench").toRealPath();
    try {
      for (String folder : folders) {
        measure(Path.of(folder).toRealPath(), scratch);
      }
      for (int files : folders.length > 0 ? List.<Integer>of() : List.of(1000, 10_000)) {
        measure(generate(scratch.resolve("tree" + files), files), scratch);
      }
    } finally {
      new ProcessBuilder("rm", "-rf", scratch.toString()).start().waitFor();
    }
  }

  private static Path generate(Path root, int files) throws IOException {
    Random random = new Random(files);
    for (int file = 0; file < files; file++) {
      StringBuilder text = new StringBuilder("class Type" + file + " {\n");
      for (int method = 0; method < 40; method++) {
        int used = random.nextInt(1 + random.nextInt(files));
        text.append(
            "  int get%d(Type%d other) {\n    return other.get%d(null);\n  }\n"
                .formatted(method, used, used % 40));
      }
      Path folder = Files.createDirectories(root.resolve("m" + file / 400 + "/p" + file / 20 % 20));
      Files.writeString(folder.resolve("Type" + file + ".java"), text + "}\n");
    }
    return root;
  }

  private static void measure(Path root, Path scratch) throws Exception {
    MapBuilder mapper =
        new MapBuilder(
            new Workspace(root, List.of()),
            new FileTree(root, Map.of()),
            new Parsers(scratch),
            scratch.resolve(Directories.nameFor(root)));
    for (String when : List.of("first", "cached")) {
      long begun = System.nanoTime();
      MapBuilder.Survey survey = mapper.survey(root, () -> {}, new Cancellation());
      assertThat(mapper.draw(survey, 2000, () -> {}, new Cancellation())).isNotBlank();
      System.out.printf(
          "| map of %,d source files, %s, ms | %d |%n",
          survey.code().size(), when, (System.nanoTime() - begun) / 1_000_000);
    }
  }
}
