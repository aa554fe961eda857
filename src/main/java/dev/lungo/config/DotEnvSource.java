package dev.lungo.config;

import dev.lungo.platform.files.DotEnv;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The {@code .env} file of the folder where lungo starts, as a source of endpoints and keys.
 *
 * @param tracked whether it names an endpoint, a model or a key and git may track it. It then came
 *     with the project, and needs trust.
 */
record DotEnvSource(Path folder, Map<String, String> variables, boolean tracked) {
  private static final Duration GIT_LIMIT = Duration.ofSeconds(10);

  static DotEnvSource read(Path folder, Map<String, String> environment, Consumer<String> warn) {
    Map<String, String> variables = parse(folder.resolve(".env"));
    boolean namesEndpoint = false;
    for (String name : List.copyOf(variables.keySet())) {
      String value = isForEndpoint(name) ? variables.getOrDefault(name, "") : "";
      if (value.contains("${")) {
        variables.remove(name);
        warn.accept(
            name
                + " in .env is not used: lungo does not expand ${…} there. Write the value itself.");
      } else {
        namesEndpoint |= !value.isBlank();
      }
    }
    return new DotEnvSource(folder, variables, namesEndpoint && mayBeTracked(folder, environment));
  }

  static boolean mayBeTracked(Path folder, Map<String, String> environment) {
    return GitRepository.find(folder).isPresent()
        && new Git(folder, environment).mayTrack(".env", GIT_LIMIT);
  }

  /** Whether a variable of this name holds an endpoint's URL, model or key. */
  static boolean isForEndpoint(String name) {
    return name.startsWith("OPENAI_")
        || name.endsWith("_API_KEY")
        || name.equals("AZURE_OPENAI_KEY");
  }

  private static Map<String, String> parse(Path file) {
    try {
      return TextFile.read(file).map(DotEnv::parse).orElse(Map.of());
    } catch (IOException unreadable) {
      return Map.of(); // It may belong to the project's own program and to another user.
    }
  }
}
