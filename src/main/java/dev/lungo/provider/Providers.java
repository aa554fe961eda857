package dev.lungo.provider;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderKeys;
import dev.lungo.provider.endpoint.ProviderProfile;
import dev.lungo.provider.http.NetworkSettings;
import dev.lungo.tool.Feature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The models that an agent can ask. The settings name an endpoint ({@code endpoint/}), a {@link
 * ModelClient} writes each request in that endpoint's wire format ({@code wire/}) and streams the
 * reply over HTTP ({@code http/}). This class holds the client in use, which {@code /model}
 * replaces. Retries and the cost meter are decorators, which wrap whichever model is asked.
 */
public final class Providers implements Feature {
  public static final List<Key<?>> KEYS =
      List.of(
          EndpointKeys.PROVIDER,
          EndpointKeys.BASE_URL,
          EndpointKeys.MODEL,
          EndpointKeys.API_KEY,
          EndpointKeys.API_KEY_ENV,
          EndpointKeys.CONTEXT_WINDOW,
          EndpointKeys.REASONING,
          EndpointKeys.TEMPERATURE,
          EndpointKeys.MAX_TOKENS,
          EndpointKeys.PROFILES,
          CostMeter.PRICES,
          CostMeter.MAX_COST,
          ConnectionSettings.CA_FILE,
          ConnectionSettings.TIMEOUT,
          ConnectionSettings.RETRIES,
          ConnectionSettings.RETRY_DELAY);

  private final Settings settings;
  private final Notices notices;
  private final CostMeter meter;
  private final Map<String, ModelClient> clients = new ConcurrentHashMap<>();
  private volatile Selection current;
  private @Nullable OkHttpClient httpClient;

  /** A model, and its endpoint unless it is an embedder's own. */
  private record Selection(Model model, @Nullable EndpointSettings endpoint) {}

  /**
   * Uses the embedder's {@code custom} model if there is one, or else the endpoint in the settings.
   */
  public Providers(Settings settings, @Nullable Model custom, Notices notices) {
    this.settings = settings;
    this.notices = notices;
    meter = CostMeter.of(settings);
    current =
        custom != null
            ? new Selection(
                new WindowedModel(custom, settings.get(EndpointKeys.CONTEXT_WINDOW)), null)
            : open(new EndpointSettings(settings, EndpointChoice.strongest(settings)), "");
  }

  /** The environment variables that may hold a provider's key. No command may inherit them. */
  public static Set<String> keyVariables(Settings settings) {
    return ProviderKeys.variables(settings);
  }

  /** Every provider's key, from wherever it came. None may reach a transcript. */
  public static Set<String> keys(Settings settings) {
    return ProviderKeys.values(settings);
  }

  /** The proxies, certificates and timeouts that hold for any server. */
  public static NetworkSettings network(Settings settings) {
    return ConnectionSettings.network(settings);
  }

  /** The model in use now, without decorators. */
  public Model model() {
    return current.model();
  }

  /** A model by the name that {@code /model} takes; the one in use if the name is empty. */
  public Model model(String name) {
    return name.isEmpty() || (current.endpoint() == null && !name.contains(" "))
        ? model()
        : select(name).model();
  }

  /** The level of reasoning in use; empty if the server chooses. */
  public String reasoning() {
    return model() instanceof ModelClient client ? client.endpoint().tuning().reasoning() : "";
  }

  public ModelDecorator costMeter() {
    return meter;
  }

  public ModelDecorator retries() {
    return new RetryPolicy(network(settings));
  }

  /** Usage of the whole session. */
  public Usage spent() {
    return meter.total();
  }

  /** Makes the session's usage that of a resumed session, or {@code Usage.NONE} for a new one. */
  public void restore(Usage usage) {
    meter.restart(usage);
  }

  /** Opens the connection in the background. */
  public void warmUp() {
    if (model() instanceof ModelClient client) {
      client.warmUp();
    }
  }

  /** The client for tools that reach other servers. It is made on first use, which is slow. */
  public synchronized OkHttpClient httpClient() {
    if (httpClient == null) {
      httpClient = network(settings).client(true);
    }
    return httpClient;
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "model", "[PROVIDER] [NAME]", "Switch to another model.", false, this::switchModel),
        new SlashCommand(
            "cost",
            "",
            "Show the session's tokens and cost.",
            true,
            (arguments, turn) -> new SlashCommand.Text(meter.report())));
  }

  @Override
  public void close() {
    clients.values().forEach(ModelClient::close);
  }

  private SlashCommand.Reply switchModel(String arguments, Turn turn) throws InterruptedException {
    if (!arguments.isEmpty()) {
      return use(select(arguments));
    }
    if (!(model() instanceof ModelClient client)) {
      return new SlashCommand.Text("The model is " + model().name() + ".");
    }
    String now = "The model is " + client.name() + " at " + client.endpoint().name() + ".";
    List<SlashCommand.Option> options = new ArrayList<>();
    for (ProviderProfile profile : ProviderProfile.all(settings).values()) {
      Optional<SettingValue> model = profile.find(EndpointKeys.MODEL);
      if (model.isPresent() && !profile.name.equals(client.endpoint().name())) {
        String name = profile.name + " " + model.get().text();
        options.add(new SlashCommand.Option(name, (none, unused) -> use(select(name))));
      }
    }
    try {
      EndpointSettings currentEndpoint = Objects.requireNonNull(current.endpoint());
      for (String name : client.models(turn.cancellation())) {
        options.add(
            new SlashCommand.Option(name, (none, unused) -> use(open(currentEndpoint, name))));
      }
    } catch (ModelException unlisted) {
      now += " Its models cannot be listed: " + unlisted.getMessage();
    }
    return options.isEmpty()
        ? new SlashCommand.Text(now + " To switch: /model NAME, or /model PROVIDER NAME.")
        : new SlashCommand.Choice(now, options);
  }

  private SlashCommand.Reply use(Selection other) {
    current = other;
    warmUp();
    String target = Objects.requireNonNull(other.endpoint()).name();
    return new SlashCommand.Text("Now asking " + other.model().name() + " at " + target + ".");
  }

  /**
   * Reads {@code MODEL}, {@code PROVIDER MODEL}, {@code URL MODEL}, or a profile that has a model.
   * A space separates them because the names of models hold slashes and colons.
   */
  private Selection select(String name) {
    String[] words = name.strip().split("\\s+", 2);
    EndpointSettings currentEndpoint = current.endpoint();
    ProviderProfile profile =
        ProviderProfile.all(settings).getOrDefault(words[0], ProviderProfile.NONE);
    if (words.length == 1
        && profile.find(EndpointKeys.MODEL).isEmpty()
        && currentEndpoint != null) {
      return open(currentEndpoint, words[0]);
    }
    EndpointSetup.Choice target = EndpointSetup.Choice.of(words[0]);
    EndpointChoice choice = EndpointChoice.picked(settings, target.provider(), target.baseUrl());
    return open(new EndpointSettings(settings, choice), words.length == 1 ? "" : words[1]);
  }

  /** An empty name means the endpoint's usual model. */
  private Selection open(EndpointSettings target, String model) {
    Endpoint endpoint;
    try {
      endpoint = target.endpoint(new EndpointSetup(settings).model(target, model), target.key());
    } catch (IOException missing) {
      throw new UsageException(ErrorMessages.describe(missing), missing);
    }
    ModelClient client =
        clients.computeIfAbsent(
            endpoint.name() + " " + endpoint,
            unused -> ConnectionSettings.open(settings, endpoint, meter, notices));
    return new Selection(client, target);
  }

  /** An embedder's model, whose window is at most the one in the settings unless that is zero. */
  private record WindowedModel(Model custom, int window) implements Model {
    @Override
    public Message.Assistant reply(Request request, Turn turn)
        throws ModelException, InterruptedException {
      return custom.reply(request, turn);
    }

    @Override
    public String name() {
      return custom.name();
    }

    @Override
    public OptionalInt contextWindow() {
      OptionalInt stated = custom.contextWindow();
      return window == 0 ? stated : OptionalInt.of(Math.min(window, stated.orElse(window)));
    }
  }
}
