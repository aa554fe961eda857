package dev.lungo.evaluation;

import dev.lungo.evaluation.OuterSandbox.SandboxRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs any agent's command behind a {@link RecordingProxy}. Its stdout is its answer. */
final class CommandDriver implements AgentDriver {
  private final Path launcher;
  private final EvalOptions options;
  private final UserEndpoint endpoint;
  private final String script;
  private final String url;
  private final String model;
  private final String key;

  CommandDriver(Path checkout, Path launcher, EvalOptions options, UserEndpoint endpoint)
      throws IOException {
    this.launcher = launcher;
    this.options = options;
    this.endpoint = endpoint;
    Path known = checkout.resolve("evaluation/agents");
    boolean named = options.agent.matches("\\w+") && Files.exists(known.resolve(options.agent));
    script = named ? Files.readString(known.resolve(options.agent)) : options.agent;
    url = flagOrVariable(options.baseUrl, "OPENAI_BASE_URL");
    model = flagOrVariable(options.model, "OPENAI_MODEL");
    key = flagOrVariable("", options.apiKeyEnv.isEmpty() ? "OPENAI_API_KEY" : options.apiKeyEnv);
    if (!(options.provider + options.contextWindow + options.maxCost).isEmpty()) {
      throw EvalException.usage(
          "--provider, --context-window and --max-cost are lungo's own. Leave them out with --agent.");
    }
    if (!url.matches("https?://[^\\s/].*") || model.isEmpty()) {
      throw EvalException.usage(
          "--agent needs --base-url http(s)://... and --model, or OPENAI_BASE_URL and OPENAI_MODEL.");
    }
  }

  @Override
  public AgentTrace run(String prompt, ScratchProject scratch)
      throws IOException, InterruptedException {
    try (RecordingProxy proxy = new RecordingProxy(url, key, options)) {
      ProcessResult process =
          scratch.runAgent(
              options.agent.equals("lungo") ? SandboxRole.LUNGO : SandboxRole.AGENT,
              List.of("sh", "-c", script, "agent", prompt),
              Map.of(
                  "OPENAI_BASE_URL",
                  proxy.url(),
                  "OPENAI_API_KEY",
                  proxy.token,
                  "OPENAI_MODEL",
                  model,
                  "LUNGO",
                  launcher.toString()),
              options.timeLimit());
      return proxy.trace(process, model, endpoint.settings.path("prices").path(model));
    }
  }

  private String flagOrVariable(String flag, String variable) {
    return (flag.isEmpty() ? endpoint.variables.getOrDefault(variable, "") : flag).strip();
  }
}
