package dev.lungo.provider.endpoint;

import static dev.lungo.provider.endpoint.Quirk.CACHE_BREAKPOINTS;
import static dev.lungo.provider.endpoint.Quirk.CACHE_HEADER;
import static dev.lungo.provider.endpoint.Quirk.CACHE_KEY;
import static dev.lungo.provider.endpoint.Quirk.CACHE_MARKERS;
import static dev.lungo.provider.endpoint.Quirk.EMPTY_MEANS_OVERFLOW;
import static dev.lungo.provider.endpoint.Quirk.MAX_COMPLETION_TOKENS;
import static dev.lungo.provider.endpoint.Quirk.MESSAGES;
import static dev.lungo.provider.endpoint.Quirk.NO_REPLAY;
import static dev.lungo.provider.endpoint.Quirk.OLLAMA_SAMPLING;
import static dev.lungo.provider.endpoint.Quirk.PLAIN_SCHEMAS;
import static dev.lungo.provider.endpoint.Quirk.QUOTA_MEANS_RATE;
import static dev.lungo.provider.endpoint.Quirk.REASONING_ALWAYS;
import static dev.lungo.provider.endpoint.Quirk.RESPONSES;
import static dev.lungo.provider.endpoint.Quirk.SHORT_IDS;
import static dev.lungo.provider.endpoint.Quirk.SIGNED_CALLS;
import static dev.lungo.provider.endpoint.Quirk.THINKING_BUDGET;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The built-in knowledge about a provider: its URL, its key variables and its quirks. */
public final class ProviderPreset {
  /**
   * OpenAI's models that reason. Through Chat Completions they lose their reasoning at each step,
   * and the newest take no tools there.
   */
  private static final String REASONING_MODELS = "o\\d.*|.*codex.*|gpt-([5-9]|[12]\\d)\\b.*";

  /** Claude up to version 4.5. */
  private static final String OLDER_CLAUDE = "claude-(3|\\w+-4(-[015])?(-\\d{8})?$).*";

  /** A server that no preset describes. */
  public static final ProviderPreset UNKNOWN = new ProviderPreset("", "", "");

  public static final ProviderPreset OPENAI =
      new ProviderPreset("openai", "OpenAI", "https://api.openai.com/v1")
          .hosted("gpt-5.5", "OPENAI_API_KEY")
          .onDomains("api.openai.com")
          .with(MAX_COMPLETION_TOKENS, CACHE_KEY)
          .withFor(REASONING_MODELS, RESPONSES);

  public static final List<ProviderPreset> ALL =
      List.of(
          OPENAI,
          new ProviderPreset("azure", "Azure OpenAI", "/openai/v1")
              .hosted("", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_KEY")
              .onDomains("openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com")
              .with(MAX_COMPLETION_TOKENS)
              .withFor(REASONING_MODELS, RESPONSES)
              .headers("api-key", "KEY"),
          new ProviderPreset("deepseek", "DeepSeek", "https://api.deepseek.com/v1")
              .hosted("deepseek-v4-pro", "DEEPSEEK_API_KEY")
              .onDomains("api.deepseek.com")
              .with(REASONING_ALWAYS)
              .thinking(ReasoningSwitch.THINKING_WITH_EFFORT),
          new ProviderPreset("openrouter", "OpenRouter", "https://openrouter.ai/api/v1")
              .hosted("moonshotai/kimi-k2.6", "OPENROUTER_API_KEY")
              .onDomains("openrouter.ai")
              .with(CACHE_MARKERS)
              .thinking(ReasoningSwitch.NESTED_EFFORT),
          new ProviderPreset(
                  "gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai")
              .hosted("gemini-3.1-pro-preview", "GEMINI_API_KEY")
              .onDomains("generativelanguage.googleapis.com")
              .with(PLAIN_SCHEMAS, SIGNED_CALLS),
          new ProviderPreset("anthropic", "Anthropic", "https://api.anthropic.com/v1")
              .hosted("claude-opus-4-8", "ANTHROPIC_API_KEY")
              .onDomains("api.anthropic.com")
              .headers("Authorization", "Bearer KEY", "x-api-key", "KEY")
              .headers("anthropic-version", "2023-06-01")
              .with(MESSAGES)
              .withFor(OLDER_CLAUDE, THINKING_BUDGET),
          new ProviderPreset("mistral", "Mistral", "https://api.mistral.ai/v1")
              .hosted("mistral-medium-latest", "MISTRAL_API_KEY")
              .onDomains("mistral.ai")
              .with(SHORT_IDS, CACHE_KEY),
          new ProviderPreset("groq", "Groq", "https://api.groq.com/openai/v1")
              .hosted("openai/gpt-oss-120b", "GROQ_API_KEY")
              .onDomains("api.groq.com")
              .with(NO_REPLAY),
          new ProviderPreset("xai", "xAI", "https://api.x.ai/v1")
              .hosted("grok-4.6", "XAI_API_KEY")
              .onDomains("api.x.ai")
              .with(CACHE_HEADER),
          new ProviderPreset("kimi", "Kimi", "https://api.moonshot.ai/v1")
              .hosted("kimi-k2.6", "MOONSHOT_API_KEY")
              .onDomains("api.moonshot.ai", "api.moonshot.cn")
              .with(REASONING_ALWAYS)
              .thinkingFor("kimi-k2", ReasoningSwitch.THINKING),
          new ProviderPreset("glm", "GLM", "https://api.z.ai/api/paas/v4")
              .hosted("glm-5.3", "ZAI_API_KEY")
              .onDomains("api.z.ai", "open.bigmodel.cn")
              // Without this it is silent while a call is written, and drops the idle connection.
              .sending("tool_stream")
              .thinking(ReasoningSwitch.THINKING_RETAINED),
          new ProviderPreset(
                  "dashscope",
                  "DashScope",
                  "https://dashscope-intl.aliyuncs.com/compatible-mode/v1")
              .hosted("qwen3.7-max", "DASHSCOPE_API_KEY")
              .onDomains("dashscope-intl.aliyuncs.com", "dashscope-us.aliyuncs.com")
              .onDomains("dashscope.aliyuncs.com")
              .with(QUOTA_MEANS_RATE)
              .withFor("qwen[3-9].*", CACHE_BREAKPOINTS)
              .sending("preserve_thinking")
              .thinking(ReasoningSwitch.ENABLE_THINKING),
          new ProviderPreset("ollama", "Ollama", "http://localhost:11434/v1")
              .onPort(11434)
              .with(OLLAMA_SAMPLING)
              .adviseForLargerWindow(
                  "Start Ollama with OLLAMA_CONTEXT_LENGTH=64000, or set num_ctx in a Modelfile."),
          new ProviderPreset("llama.cpp", "llama.cpp", "http://localhost:8080/v1")
              .sending("return_progress")
              .thinking(ReasoningSwitch.CHAT_TEMPLATE)
              .adviseForLargerWindow("Start llama-server with -c 32768."),
          new ProviderPreset("vllm", "vLLM", "http://localhost:8000/v1")
              .thinking(ReasoningSwitch.CHAT_TEMPLATE)
              .adviseForLargerWindow("Start vLLM with --max-model-len 32768."),
          new ProviderPreset("lmstudio", "LM Studio", "http://localhost:1234/v1")
              .onPort(1234)
              .with(EMPTY_MEANS_OVERFLOW)
              .adviseForLargerWindow(
                  "Load the model in LM Studio with a context length of 32768."));

  private final String name;
  private final String title;
  private final String url;
  private final List<String> domains = new ArrayList<>();
  private final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  private final Map<String, String> headers = new LinkedHashMap<>();
  private List<String> keyVariables = List.of();
  private String suggestedModel = "";
  private int port;
  private final Map<Quirk, String> modelQuirks = new EnumMap<>(Quirk.class);
  private final List<String> switches = new ArrayList<>();
  private ReasoningSwitch reasoning = ReasoningSwitch.EFFORT;
  private String reasoningModels = "";
  private String largerWindowAdvice =
      "Give the server a larger one (Ollama: OLLAMA_CONTEXT_LENGTH=64000; llama-server: -c 32768),"
          + " or pick another model.";

  private ProviderPreset(String name, String title, String url) {
    this.name = name;
    this.title = title;
    this.url = url;
  }

  /** Letter case and punctuation do not count: {@code LM-Studio} is {@code lmstudio}. */
  public static Optional<ProviderPreset> named(String name) {
    for (ProviderPreset preset : ALL) {
      if (withoutPunctuation(preset.name).equalsIgnoreCase(withoutPunctuation(name))) {
        return Optional.of(preset);
      }
    }
    return Optional.empty();
  }

  /** The preset whose provider is at that address, or {@link #UNKNOWN}. */
  public static ProviderPreset at(BaseUrl url) {
    for (ProviderPreset preset : ALL) {
      if (preset.port == url.port() && !url.isHttps()) {
        return preset;
      }
      for (String domain : preset.domains) {
        if (url.isHttps() && url.isIn(domain)) {
          return preset;
        }
      }
    }
    return UNKNOWN;
  }

  public String name() {
    return name;
  }

  public String title() {
    return title;
  }

  /** Empty where each customer has an address of their own. */
  public Optional<String> url() {
    return url.startsWith("http") ? Optional.of(url) : Optional.empty();
  }

  /** The variables that may hold its key; none for a server that needs no key. */
  public List<String> keyVariables() {
    return keyVariables;
  }

  public boolean isHosted() {
    return !keyVariables.isEmpty();
  }

  /** Whether it is a server that users run themselves. */
  public boolean isLocal() {
    return !isHosted() && !name.isEmpty();
  }

  /** A model to start with; empty if the preset suggests none. */
  public String suggestedModel() {
    return suggestedModel;
  }

  /** The address, with this provider's usual path if it has none. */
  public BaseUrl complete(BaseUrl given) {
    int path = url.indexOf('/', url().isPresent() ? "https://".length() : 0);
    return path < 0 ? given : given.orPath(url.substring(path));
  }

  public Set<Quirk> quirks(String model) {
    Set<Quirk> all = EnumSet.copyOf(quirks);
    for (Map.Entry<Quirk, String> models : modelQuirks.entrySet()) {
      if (model.matches(models.getValue())) {
        all.add(models.getKey());
      }
    }
    return all;
  }

  /** The headers that carry a key. */
  public Map<String, String> credentials(String key) {
    Map<String, String> filled = new LinkedHashMap<>();
    headers.forEach((header, value) -> filled.put(header, value.replace("KEY", key)));
    return filled.isEmpty() ? Map.of("Authorization", "Bearer " + key) : filled;
  }

  public ReasoningSwitch reasoning(String model) {
    return model.startsWith(reasoningModels) ? reasoning : ReasoningSwitch.EFFORT;
  }

  /** The optional fields that are set to {@code true} in a request for Chat Completions. */
  public List<String> switches() {
    return switches;
  }

  /** How to get a larger context window. */
  public String largerWindowAdvice() {
    return largerWindowAdvice;
  }

  private static String withoutPunctuation(String name) {
    return name.replace(".", "").replace("-", "").replace("_", "").replace(" ", "");
  }

  private ProviderPreset hosted(String model, String... variables) {
    suggestedModel = model;
    keyVariables = List.of(variables);
    return adviseForLargerWindow("Pick a model with a larger one.");
  }

  private ProviderPreset onDomains(String... hosts) {
    domains.addAll(List.of(hosts));
    return this;
  }

  private ProviderPreset onPort(int defaultPort) {
    port = defaultPort;
    return this;
  }

  private ProviderPreset with(Quirk... known) {
    quirks.addAll(List.of(known));
    return this;
  }

  private ProviderPreset withFor(String modelPattern, Quirk quirk) {
    modelQuirks.put(quirk, modelPattern);
    return this;
  }

  private ProviderPreset sending(String field) {
    switches.add(field);
    return this;
  }

  private ProviderPreset headers(String... namesAndValues) {
    for (int at = 0; at < namesAndValues.length; at += 2) {
      headers.put(namesAndValues[at], namesAndValues[at + 1]);
    }
    return this;
  }

  private ProviderPreset thinking(ReasoningSwitch fields) {
    reasoning = fields;
    return this;
  }

  private ProviderPreset thinkingFor(String modelPrefix, ReasoningSwitch fields) {
    reasoningModels = modelPrefix;
    return thinking(fields);
  }

  private ProviderPreset adviseForLargerWindow(String advice) {
    largerWindowAdvice = advice;
    return this;
  }
}
