package dev.lungo.provider.endpoint;

import static dev.lungo.provider.endpoint.Quirk.CACHE_KEY;
import static dev.lungo.provider.endpoint.Quirk.CACHE_MARKERS;
import static dev.lungo.provider.endpoint.Quirk.EMPTY_MEANS_OVERFLOW;
import static dev.lungo.provider.endpoint.Quirk.MAX_COMPLETION_TOKENS;
import static dev.lungo.provider.endpoint.Quirk.NO_REPLAY;
import static dev.lungo.provider.endpoint.Quirk.PLAIN_SCHEMAS;
import static dev.lungo.provider.endpoint.Quirk.QUOTA_MEANS_RATE;
import static dev.lungo.provider.endpoint.Quirk.REASONING_ALWAYS;
import static dev.lungo.provider.endpoint.Quirk.SHORT_IDS;
import static dev.lungo.provider.endpoint.Quirk.SIGNED_CALLS;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The built-in knowledge about a provider: its URL, its key variables and its quirks. */
public final class ProviderPreset {
  /** OpenAI's models that take no tools through Chat Completions, or only without reasoning. */
  private static final String NEED_RESPONSES =
      "(o\\d|gpt-[\\d.]+)-pro.*|.*codex.*|gpt-(5\\.([6-9]|\\d\\d)|[6-9])\\b.*";

  /** A server that no preset describes. */
  public static final ProviderPreset UNKNOWN = new ProviderPreset("", "", "");

  public static final ProviderPreset OPENAI =
      new ProviderPreset("openai", "OpenAI", "https://api.openai.com/v1")
          .hosted("gpt-5.5", "OPENAI_API_KEY")
          .onDomains("api.openai.com")
          .with(MAX_COMPLETION_TOKENS, CACHE_KEY)
          .responsesFor(NEED_RESPONSES);

  public static final List<ProviderPreset> ALL =
      List.of(
          OPENAI,
          new ProviderPreset("azure", "Azure OpenAI", "/openai/v1")
              .hosted("", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_KEY")
              .onDomains("openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com")
              .with(MAX_COMPLETION_TOKENS)
              .responsesFor(NEED_RESPONSES)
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
              .caution(
                  "Anthropic's OpenAI-compatible endpoint caches no prompts, so long sessions cost"
                      + " several times more. Claude through OpenRouter is cached."),
          new ProviderPreset("mistral", "Mistral", "https://api.mistral.ai/v1")
              .hosted("devstral-medium-latest", "MISTRAL_API_KEY")
              .onDomains("mistral.ai")
              .with(SHORT_IDS),
          new ProviderPreset("groq", "Groq", "https://api.groq.com/openai/v1")
              .hosted("openai/gpt-oss-120b", "GROQ_API_KEY")
              .onDomains("api.groq.com")
              .with(NO_REPLAY),
          new ProviderPreset("xai", "xAI", "https://api.x.ai/v1")
              .hosted("grok-4.6", "XAI_API_KEY")
              .onDomains("api.x.ai"),
          new ProviderPreset("kimi", "Kimi", "https://api.moonshot.ai/v1")
              .hosted("kimi-k2.6", "MOONSHOT_API_KEY")
              .onDomains("api.moonshot.ai", "api.moonshot.cn")
              .with(REASONING_ALWAYS)
              .thinking(ReasoningSwitch.THINKING),
          new ProviderPreset("glm", "GLM", "https://api.z.ai/api/paas/v4")
              .hosted("glm-5.3", "ZAI_API_KEY")
              .onDomains("api.z.ai", "open.bigmodel.cn")
              .thinking(ReasoningSwitch.THINKING_RETAINED),
          new ProviderPreset(
                  "dashscope",
                  "DashScope",
                  "https://dashscope-intl.aliyuncs.com/compatible-mode/v1")
              .hosted("qwen3.7-max", "DASHSCOPE_API_KEY")
              .onDomains("dashscope-intl.aliyuncs.com", "dashscope-us.aliyuncs.com")
              .onDomains("dashscope.aliyuncs.com")
              .with(QUOTA_MEANS_RATE)
              .thinking(ReasoningSwitch.ENABLE_THINKING),
          new ProviderPreset("ollama", "Ollama", "http://localhost:11434/v1")
              .onPort(11434)
              .adviseForLargerWindow(
                  "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or set num_ctx in a Modelfile."),
          new ProviderPreset("llama.cpp", "llama.cpp", "http://localhost:8080/v1")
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
  private String responsesModels = "";
  private ReasoningSwitch reasoning = ReasoningSwitch.EFFORT;
  private String caution = "";
  private String largerWindowAdvice =
      "Give the server a larger one (Ollama: OLLAMA_CONTEXT_LENGTH=32768; llama-server: -c 32768),"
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
    if (!responsesModels.isEmpty() && model.matches(responsesModels)) {
      all.add(Quirk.RESPONSES);
    }
    return all;
  }

  /** The headers that carry a key. */
  public Map<String, String> credentials(String key) {
    Map<String, String> filled = new LinkedHashMap<>();
    headers.forEach((header, value) -> filled.put(header, value.replace("KEY", key)));
    return filled.isEmpty() ? Map.of("Authorization", "Bearer " + key) : filled;
  }

  public ReasoningSwitch reasoning() {
    return reasoning;
  }

  /** A warning that the user should see before spending money here; empty for most providers. */
  public String caution() {
    return caution;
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

  private ProviderPreset responsesFor(String models) {
    responsesModels = models;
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

  private ProviderPreset caution(String text) {
    caution = text;
    return this;
  }

  private ProviderPreset adviseForLargerWindow(String advice) {
    largerWindowAdvice = advice;
    return this;
  }
}
