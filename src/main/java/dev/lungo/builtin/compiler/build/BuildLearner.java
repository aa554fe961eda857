package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.HelperCommand;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.builtin.shell.HelperProcesses;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs Maven or Gradle in the sandbox, for its report. */
final class BuildLearner {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final int MAX_REPORT_BYTES = 64 << 20;

  private final HelperProcesses helpers;
  private final BuildSystem system;
  private final Path root;

  BuildLearner(HelperProcesses helpers, BuildSystem system, Path root) {
    this.helpers = helpers;
    this.system = system;
    this.root = root;
  }

  /** The wrapper if the project has one, and otherwise the installed program. */
  String preferredProgram() {
    return Files.isExecutable(root.resolve(system.program() + "w"))
        ? "./" + system.program() + "w"
        : system.program();
  }

  /**
   * The report, with the {@code program} that gave it. A wrapper that has yet to download its
   * distribution gives none, and then the installed program is asked.
   *
   * @throws IOException if the program may not or cannot be started
   */
  ObjectNode learn(boolean approved, Turn turn) throws IOException, InterruptedException {
    ObjectNode report = ask(preferredProgram(), approved, turn);
    if (report.path("silent").asBoolean()
        && !preferredProgram().equals(system.program())
        && ProgramPath.of(helpers.environment()).find(system.program()).isPresent()) {
      ObjectNode installed = ask(system.program(), approved, turn);
      return installed.has("problem") ? report : installed;
    }
    return report;
  }

  private ObjectNode ask(String program, boolean approved, Turn turn)
      throws IOException, InterruptedException {
    HelperFolder folder = helpers.beforeClosing(helpers::newFolder);
    List<String> words = new ArrayList<>(List.of(program));
    words.addAll(helpers.beforeClosing(() -> system.arguments(root, folder)));
    // The JVM ends before its optimizing compiler would pay off.
    String options = helpers.environment().getOrDefault("JDK_JAVA_OPTIONS", "");
    Map<String, String> variables =
        Map.of("JDK_JAVA_OPTIONS", (options + " -XX:TieredStopAtLevel=1").strip());
    HelperCommand command =
        new HelperCommand(
            words,
            root,
            variables,
            List.of(folder),
            List.of(),
            system.kind() == JvmBuild.Kind.GRADLE,
            approved);
    ChildProcess.Result result;
    try (ChildProcess child = helpers.start(command, turn)) {
      result = child.finish("", TIMEOUT, new Cancellation());
    }
    ObjectNode report = Json.object();
    try (InputStream in = folder.open(BuildSystem.REPORT)) {
      JsonNode read =
          Json.parse(new String(in.readNBytes(MAX_REPORT_BYTES), StandardCharsets.UTF_8));
      read.properties().forEach(entry -> report.set(entry.getKey(), entry.getValue()));
    } catch (IOException none) {
      report.put("problem", cause(result)).put("silent", !result.timedOut());
    }
    return report.put("program", program);
  }

  /** The line of the output that is likeliest to say what went wrong. */
  private static String cause(ChildProcess.Result result) {
    if (result.timedOut()) {
      return "it took over " + TIMEOUT.toMinutes() + " minutes";
    }
    String output = PlainText.strip(result.out() + "\n" + result.err());
    if (output.contains("UnsupportedClassVersionError") || output.contains("\"lungo-probe\"")) {
      return "Maven does not load lungo's extension, which needs Java 17";
    }
    String heading = "What went wrong:";
    return output
        .substring(output.contains(heading) ? output.indexOf(heading) + heading.length() : 0)
        .lines()
        .map(line -> line.replaceAll("^(\\[\\w+] *)+", "").strip())
        .filter(line -> !line.matches("|.*Picked up .*|WARNING.*|Some problems were .*"))
        .findFirst()
        .orElse("it ended with status " + result.status());
  }
}
