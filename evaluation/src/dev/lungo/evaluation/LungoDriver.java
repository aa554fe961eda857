package dev.lungo.evaluation;

import static dev.lungo.evaluation.UserEndpoint.JSON;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.evaluation.AgentTrace.TracedCall;
import dev.lungo.evaluation.AgentTrace.TracedStep;
import dev.lungo.evaluation.OuterSandbox.SandboxRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs lungo straight against the endpoint, so that every preset and profile works as it does in
 * daily use, and takes the figures from its {@code stream-json} output.
 */
record LungoDriver(Path launcher, EvalOptions options, UserEndpoint endpoint, List<Path> hidden)
    implements AgentDriver {

  @Override
  public AgentTrace run(String prompt, ScratchProject scratch)
      throws IOException, InterruptedException {
    // lungo keeps commands out of its own folder, so the keys go there and it starts there.
    Path own = Files.createDirectories(scratch.home.resolve(".config/lungo"));
    ObjectNode settings = endpoint.settings.deepCopy();
    if (options.unconfined) {
      hidden.forEach(path -> settings.withArray("/sandbox/hide").add(path.toString()));
    }
    Files.writeString(own.resolve("settings.json"), settings.toString());
    Files.write(own.resolve(".env"), endpoint.dotEnv);

    List<String> command = new ArrayList<>(List.of("sh", "-c", "cd \"$0\" && exec \"$@\""));
    command.addAll(List.of(own.toString(), launcher.toString(), "--workspace=" + scratch.project));
    command.addAll(List.of("--output-format=stream-json", "--task=" + prompt));
    command.addAll(options.endpointFlags());
    command.addAll(options.tuningFlags());
    return trace(
        scratch.runAgent(SandboxRole.LUNGO, command, endpoint.variables, options.timeLimit()));
  }

  private static AgentTrace trace(ProcessResult process) {
    String model = "";
    JsonNode result = JSON.missingNode();
    List<TracedStep> steps = new ArrayList<>();
    Map<String, Consumer<String>> awaitingResult = new HashMap<>();
    for (String line : process.stdout().lines().toList()) {
      JsonNode record = parse(line);
      String subagent = record.path("subagent").asText();
      switch (record.path("type").asText()) {
        case "start" -> model = record.path("model").asText();
        case "result" -> result = record;
        case "assistant" -> {
          TracedStep step = step(record.path("usage"));
          steps.add(step);
          for (JsonNode call : record.path("calls")) {
            String tool = call.path("tool").asText();
            String arguments = call.path("arguments").asText();
            awaitingResult.put(
                subagent + call.path("id"),
                text -> step.calls().add(new TracedCall(tool, arguments, text)));
          }
        }
        case "tool_result" ->
            awaitingResult
                .getOrDefault(subagent + record.path("id"), text -> {})
                .accept(record.path("text").asText());
        default -> {}
      }
    }
    JsonNode cost = result.path("total_cost_usd");
    return new AgentTrace(
        process,
        model,
        steps,
        cost.isNumber() ? cost.asDouble() : null,
        result.path("result").asText(""),
        process.succeeded() ? "" : result.path("error").asText(process.lastError()),
        process.stdout());
  }

  private static TracedStep step(JsonNode usage) {
    return new TracedStep(
        usage.path("input_tokens").asLong(),
        usage.path("output_tokens").asLong(),
        usage.path("cached_tokens").asLong(),
        new ArrayList<>());
  }

  /** A process that was killed may leave half a line. */
  static JsonNode parse(String line) {
    try {
      return JSON.readTree(line);
    } catch (JsonProcessingException cut) {
      return JSON.missingNode();
    }
  }
}
