package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.builtin.shell.HelperFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to make Maven or Gradle write a report on a build, and how to read it.
 *
 * <p>A report is a JSON object. It has a {@code problem} in words, or else {@code projects}, each
 * with its {@code folder}; {@code inputs}, the files and folders that the build was read from; and
 * {@code switches}, those that matter only by being there. The rest is the system's own.
 */
interface BuildSystem {
  /** The name of the report in the helper's output folder. */
  String REPORT = "report.json";

  JvmBuild.Kind kind();

  /** The installed program. Its wrapper script has a {@code w} more. */
  String program();

  /** Writes what the program needs into the folder, and returns its arguments. */
  List<String> arguments(Path root, HelperFolder folder) throws IOException;

  /** Adds the inputs that every build has, and that count even if there is no report. */
  void addInputs(Path root, Path home, Map<String, String> environment, BuildInputs inputs);

  List<BuildModule> modules(JsonNode report, BuildInputs inputs);

  /** Whether a real build would download something, after which the report would differ. */
  boolean lacksDownloads(JsonNode report);
}
