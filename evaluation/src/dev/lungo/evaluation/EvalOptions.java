package dev.lungo.evaluation;

import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. An empty text or a null is a flag that was not given. */
@Command(
    name = "./eval",
    description = "Measures lungo, or another agent, on small coding tasks.",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
final class EvalOptions {
  @Option(names = "--list", description = "Print the tasks, one a line.")
  boolean list;

  @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Run just these tasks.")
  List<String> only = new ArrayList<>();

  @Option(names = "--timeout", paramLabel = "DURATION", description = "For a task. Default: 10m.")
  String timeout = "10m";

  @Option(names = "--max-steps", paramLabel = "N", description = "For a task. Default: 100.")
  int maxSteps = 100;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: evaluation/results/TIME.")
  @Nullable Path out;

  @Option(
      names = "--agent",
      paramLabel = "AGENT",
      description = "Run pi, lungo or a shell command behind a recording proxy. $1 is the task.")
  String agent = "";

  @Option(
      names = "--force-calls",
      paramLabel = "N",
      description = "With --agent: require a tool call in the first N steps.")
  int forceCalls;

  @Option(names = "--show", paramLabel = "PATH", description = "Let agents and checks read this.")
  List<Path> show = new ArrayList<>();

  @Option(names = "--unconfined", description = "Do without bubblewrap. See docs/evaluation.md.")
  boolean unconfined;

  @Option(
      names = "--provider",
      paramLabel = "NAME",
      description = "This and the rest: as in lungo.")
  String provider = "";

  @Option(names = "--base-url", paramLabel = "URL")
  String baseUrl = "";

  @Option(
      names = {"-m", "--model"},
      paramLabel = "NAME")
  String model = "";

  @Option(names = "--api-key-env", paramLabel = "VAR")
  String apiKeyEnv = "";

  @Option(names = "--context-window", paramLabel = "N")
  String contextWindow = "";

  @Option(names = "--reasoning", paramLabel = "LEVEL")
  String reasoning = "";

  @Option(names = "--temperature", paramLabel = "T")
  @Nullable Double temperature;

  @Option(names = "--max-tokens", paramLabel = "N")
  @Nullable Integer maxTokens;

  @Option(names = "--max-cost", paramLabel = "USD", description = "For a task.")
  String maxCost = "";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  Duration timeLimit() {
    try {
      return Duration.parse("PT" + timeout + (timeout.matches("\\d+") ? "s" : ""));
    } catch (DateTimeParseException malformed) {
      throw EvalException.usage("--timeout takes a duration such as 90s, 10m or 1h30m.");
    }
  }

  /** The flags that shape a score. They hold nothing private, and are saved with it. */
  List<String> tuningFlags() {
    return given(
        "--max-steps=" + maxSteps,
        "--context-window=" + contextWindow,
        "--reasoning=" + reasoning,
        "--temperature=" + (temperature == null ? "" : temperature),
        "--max-tokens=" + (maxTokens == null ? "" : maxTokens),
        "--max-cost=" + maxCost);
  }

  List<String> endpointFlags() {
    return given(
        "--provider=" + provider,
        "--base-url=" + baseUrl,
        "--model=" + model,
        "--api-key-env=" + apiKeyEnv);
  }

  private static List<String> given(String... flags) {
    return List.of(flags).stream().filter(flag -> flag.indexOf('=') < flag.length() - 1).toList();
  }
}
