package dev.lungo.bench;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;

import com.sun.management.OperatingSystemMXBean;
import dev.lungo.agent.Agent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/**
 * Times {@code search_code} in 30,000 generated files, or in the folder given with its patterns.
 */
public final class SearchBenchmark {
  private static final int FILES = 30_000;
  private static final List<String> WORDS =
      List.of(
          "order user cache token stream buffer parse index event queue route price".split(" "));

  private SearchBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path temporary = Files.createTempDirectory("lungo-bench");
    Project project = new Project(temporary);
    try {
      if (arguments.length > 0) {
        List<String> patterns = List.of(arguments).subList(1, arguments.length);
        measure(project, Path.of(arguments[0]), patterns);
      } else {
        generate(project);
        measure(
            project,
            project.root,
            List.of(
                "end of 17$",
                "class\\s+C2345\\b",
                "end of 29999",
                "(?i)CLASS c(12345|23456) ",
                "return \\w+",
                "\\d{7}"));
      }
    } finally {
      project.sh("rm -rf '" + temporary + "'");
    }
  }

  private static void generate(Project project) throws Exception {
    Random random = new Random(0);
    for (int file = 0; file < FILES; file++) {
      StringBuilder text = new StringBuilder("class C" + file + " {\n");
      while (text.length() < 3000) {
        String name = WORDS.get(random.nextInt(WORDS.size())) + random.nextInt(100);
        text.append(
            "  int " + name + "(int " + name + ") {\n    return " + name + " * 2;\n  }\n\n");
      }
      project.write(
          "m" + file / 400 + "/p" + file / 20 % 20 + "/C" + file + ".java",
          text + "} // end of " + file + "\n");
    }
    Thread.sleep(2500); // Until then, no filter of the newest files is kept.
  }

  private static void measure(Project project, Path root, List<String> patterns) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = Agent.builder(model, root).environment(project.environment).build()) {
      agent.run("Hello.");
      String which = "first search";
      for (String pattern : patterns) {
        model.then(call("search_code", "pattern", pattern), says("Done."));
        long cpu = system.getProcessCpuTime();
        long start = System.nanoTime();
        agent.run("Search.");
        System.out.printf(
            "| %s, `%s` | %d ms (%d ms of CPU), %d lines |%n",
            which,
            pattern.replace("|", "\\|"),
            (System.nanoTime() - start) / 1_000_000,
            (system.getProcessCpuTime() - cpu) / 1_000_000,
            model.lastToolResult().lines().count());
        which = "later search";
      }
      System.gc();
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      System.out.printf("| live heap after the searches | %d MB |%n", heap >> 20);
    }
  }
}
