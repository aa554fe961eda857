package dev.lungo.agent;

import dev.lungo.config.SettingValue;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.provider.Clients;
import dev.lungo.provider.CostMeter;
import dev.lungo.provider.EndpointSetup;
import dev.lungo.provider.ModelClient;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderKeys;
import dev.lungo.provider.endpoint.ProviderProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The endpoint, its retries and its cost. */
final class ProviderWiring {
  private final Parts parts;
  private final CostMeter meter;
  private final Map<String, ModelClient> clients = new ConcurrentHashMap<>();
  private volatile Current current;

  /** With a model that the builder was given, there is neither endpoint nor client. */
  private record Current(
      Model metered, @Nullable EndpointSettings endpoint, @Nullable ModelClient client) {}

  ProviderWiring(Parts parts, @Nullable Model given) {
    this.parts = parts;
    meter = Clients.meter(parts.settings);
    parts.onClose(() -> clients.values().forEach(ModelClient::close));
    current =
        given != null
            ? new Current(meter.around(windowed(given)), null, null)
            : open(
                new EndpointSettings(parts.settings, EndpointChoice.strongest(parts.settings)), "");
    parts.commands(
        () ->
            List.of(
                new SlashCommand(
                    "model",
                    "[PROVIDER] [NAME]",
                    "Switch to another model.",
                    false,
                    this::switchModel),
                new SlashCommand(
                    "cost",
                    "",
                    "Show the session's tokens and cost.",
                    true,
                    (arguments, turn) -> new SlashCommand.Text(meter.report()))));
  }

  /** The model in use now; {@code /model} changes it. */
  Model model() {
    return current.metered();
  }

  /** Another model, by the name that {@code /model} takes; its cost counts with the session's. */
  Model model(String name) {
    return current.endpoint() == null && !name.contains(" ") ? model() : named(name).metered();
  }

  /** Usage of the whole session. */
  Usage spent() {
    return meter.total();
  }

  /** Makes the session's usage that of a resumed session, or {@code Usage.NONE} for a new one. */
  void restore(Usage usage) {
    meter.restart(usage);
  }

  /** Opens the connection in the background. */
  void warmUp() {
    ModelClient client = current.client();
    if (client != null) {
      client.warmUp();
    }
  }

  /** The environment variables that hold a provider's key; no command may inherit them. */
  Set<String> keyVariables() {
    return ProviderKeys.variables(parts.settings);
  }

  /** The keys themselves, from wherever they came; they must reach no transcript. */
  Set<String> keys() {
    return ProviderKeys.values(parts.settings);
  }

  private SlashCommand.Reply switchModel(String arguments, Turn turn) throws InterruptedException {
    ModelClient client = current.client();
    if (!arguments.isEmpty()) {
      return use(named(arguments));
    } else if (client == null) {
      return new SlashCommand.Text("The model is " + model().name() + ".");
    }
    String now = "The model is " + client.name() + " at " + client.endpoint().name() + ".";
    List<SlashCommand.Option> options = new ArrayList<>();
    for (ProviderProfile profile : ProviderProfile.all(parts.settings).values()) {
      if (profile.find("model").isPresent() && !profile.name.equals(client.endpoint().name())) {
        String name = profile.name + " " + profile.find("model").get().text();
        options.add(new SlashCommand.Option(name, (none, unused) -> use(named(name))));
      }
    }
    try {
      EndpointSettings here = Objects.requireNonNull(current.endpoint());
      for (String name : client.models(turn.cancellation())) {
        options.add(new SlashCommand.Option(name, (none, unused) -> use(open(here, name))));
      }
    } catch (ModelException unlisted) {
      now += " Its models cannot be listed: " + unlisted.getMessage();
    }
    return options.isEmpty()
        ? new SlashCommand.Text(now + " To switch: /model NAME, or /model PROVIDER NAME.")
        : new SlashCommand.Choice(now, options);
  }

  private SlashCommand.Reply use(Current other) {
    current = other;
    warmUp();
    Endpoint endpoint = Objects.requireNonNull(other.client()).endpoint();
    return new SlashCommand.Text("Now asking " + endpoint.model() + " at " + endpoint.name() + ".");
  }

  /**
   * Reads {@code MODEL}, {@code PROVIDER MODEL}, {@code URL MODEL}, or a profile that has a model.
   * A space parts them because the names of models hold slashes and colons.
   */
  private Current named(String name) {
    String[] words = name.strip().split("\\s+", 2);
    EndpointSettings here = current.endpoint();
    boolean profile =
        ProviderProfile.all(parts.settings)
            .getOrDefault(words[0], ProviderProfile.NONE)
            .find("model")
            .isPresent();
    if (words.length == 1 && !profile && here != null) {
      return open(here, words[0]);
    }
    EndpointSetup.Choice place = EndpointSetup.Choice.of(words[0]);
    EndpointChoice naming =
        EndpointChoice.picked(parts.settings, place.provider(), place.baseUrl());
    return open(new EndpointSettings(parts.settings, naming), words.length == 1 ? "" : words[1]);
  }

  private Current open(EndpointSettings settings, String model) {
    Endpoint endpoint = settings.usable(model);
    ModelClient client =
        clients.computeIfAbsent(
            endpoint.name() + " " + endpoint,
            unused -> Clients.open(parts.settings, endpoint, meter, parts::notice));
    return new Current(meter.around(client), settings, client);
  }

  /** The given model, with the window that the settings give it. */
  private Model windowed(Model given) {
    Optional<Integer> window = parts.settings.find("contextWindow").map(SettingValue::count);
    return new Model() {
      @Override
      public Message.Assistant reply(Request request, Turn turn)
          throws ModelException, InterruptedException {
        return given.reply(request, turn);
      }

      @Override
      public String name() {
        return given.name();
      }

      @Override
      public OptionalInt contextWindow() {
        OptionalInt own = given.contextWindow();
        return window.isEmpty()
            ? own
            : OptionalInt.of(Math.min(window.get(), own.orElse(window.get())));
      }
    };
  }
}
