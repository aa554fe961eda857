package dev.lungo.provider;

import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderKeys;
import dev.lungo.provider.http.NetworkSettings;
import dev.lungo.tool.Feature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The models that an agent can ask. The settings name an endpoint ({@code endpoint/}), a {@link
 * ModelClient} writes each request in that endpoint's wire format ({@code wire/}) and streams the
 * reply over HTTP ({@code http/}). {@link ModelSelection} holds the client in use, which {@code
 * /model}, {@code /reasoning} and {@code /login} replace. Retries and the cost meter are
 * decorators, which wrap whichever model is asked.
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

  /** Model names in Claude Code's files that other endpoints lack. */
  private static final String INHERITED = "(?i)inherit|(sonnet|opus|haiku|fable)(\\[1m])?";

  private final Settings settings;
  private final CostMeter meter;
  private final ModelSelection selection;
  private @Nullable OkHttpClient httpClient;

  /**
   * Uses the embedder's {@code custom} model if there is one, or else the endpoint in the settings.
   */
  public Providers(Settings settings, @Nullable Model custom, Notices notices) {
    this.settings = settings;
    meter = CostMeter.of(settings);
    Model own =
        custom == null
            ? null
            : new WindowedModel(custom, settings.get(EndpointKeys.CONTEXT_WINDOW));
    selection = new ModelSelection(settings, own, meter, notices);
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
    return selection.current().model();
  }

  /** A model by the name that {@code /model} takes; the one in use if the name is empty. */
  public Model model(String name) {
    return model(name, "");
  }

  /**
   * As {@link #model(String)}, for a model that a skill's or a subagent's file names. Claude Code's
   * short names, such as {@code sonnet}, mean the model in use.
   *
   * @param effort a level of reasoning; anything else, such as empty text, means the one in use
   */
  public Model model(String name, String effort) {
    if (name.isEmpty() && effort.isEmpty()) {
      return model();
    }
    String other = name.matches(INHERITED) ? "" : name;
    String level = effort.toLowerCase(Locale.ROOT);
    return selection.current().endpoint() == null && !other.contains(" ")
        ? model()
        : selection.find(other, EndpointKeys.LEVELS.contains(level) ? level : "").model();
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

  /** {@code /model} and {@code /reasoning}. To save a choice they read the settings again. */
  public List<SlashCommand> switchCommands(Supplier<Settings> source) {
    return new ModelCommands(selection, source).all();
  }

  /** Saves an endpoint as the user's default, switches to it, and returns what to tell the user. */
  public String login(EndpointSetup.Choice choice, String model, Supplier<Settings> source)
      throws IOException {
    return new ModelCommands(selection, source).login(choice, model);
  }

  /** The provider or URL in use, as {@link EndpointSetup.Choice#of} takes it. */
  public String provider() {
    EndpointSettings endpoint = selection.endpoint();
    return endpoint.choice.provider().isEmpty() ? endpoint.url.whole() : endpoint.choice.provider();
  }

  /** Goes on with the model, level and keys that the user chose in an agent that this replaces. */
  public void continueFrom(Providers earlier) {
    selection.continueFrom(earlier.selection);
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "cost",
            "",
            "Show the session's tokens and cost",
            true,
            (arguments, turn) -> new SlashCommand.Text(meter.report())));
  }

  @Override
  public List<StatusEntry> status() {
    List<StatusEntry> entries = new ArrayList<>();
    entries.add(
        StatusEntry.ok(
            "model", model().name() + (reasoning().isEmpty() ? "" : ", reasoning " + reasoning())));
    if (model() instanceof ModelClient client) {
      Endpoint endpoint = client.endpoint();
      entries.add(StatusEntry.ok("endpoint", endpoint.name() + " at " + endpoint.url()));
      entries.add(
          StatusEntry.ok(
              "key",
              endpoint.key().value().isEmpty() ? "none" : "from " + endpoint.key().origin()));
    }
    entries.add(StatusEntry.ok("usage", CostMeter.describe(spent())));
    return entries;
  }

  /** Sends the endpoint in use one small request. */
  @Override
  public List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    List<StatusEntry> entries = new CopyOnWriteArrayList<>();
    if (model() instanceof ModelClient client) {
      new ProviderDoctor(settings, entries::add).check(client.endpoint(), turn.cancellation());
    }
    return entries;
  }

  @Override
  public void close() {
    selection.close();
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
