package dev.lungo.provider;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of {@code lungo doctor} that shows the endpoint's settings and tests it. */
public final class ProviderDoctor {
  private final Settings settings;
  private final Consumer<StatusEntry> results;

  /** {@code results} is given each result as soon as it is known. */
  public ProviderDoctor(Settings settings, Consumer<StatusEntry> results) {
    this.settings = settings;
    this.results = results;
  }

  /** Whether {@link #showSettings} reports this setting, so that the caller need not. */
  public static boolean shows(Key<?> key) {
    return EndpointKeys.IN_PROFILE.contains(key)
        || key == EndpointKeys.PROVIDER
        || key == ConnectionSettings.CA_FILE;
  }

  /** The endpoint's settings in force, each with its source. No API key is shown. */
  public void showSettings() {
    try {
      showEndpoint(EndpointSettings.configured(settings));
    } catch (UsageException wrong) {
      // The check of the endpoint reports it.
    }
    show(ConnectionSettings.CA_FILE, ConnectionSettings.caFile(settings));
  }

  /** Sends the endpoint one small request. */
  public void check() throws InterruptedException {
    try {
      EndpointSettings named = EndpointSettings.configured(settings);
      String model = model(named);
      if (!named.lacksKey()) {
        check(named.endpoint(model, named.key()), new Cancellation());
      }
    } catch (UsageException wrong) {
      results.accept(StatusEntry.failed("set-up", ErrorMessages.describe(wrong)));
    }
  }

  void check(Endpoint endpoint, Cancellation cancellation) throws InterruptedException {
    // A check should report a failure, not wait for it to pass.
    Settings oneRetry =
        settings.with(ConnectionSettings.RETRIES, Json.object().numberNode(1), "doctor");
    Consumer<String> notes = notice -> results.accept(StatusEntry.warning("note", notice));
    try (ModelClient client =
            ConnectionSettings.open(oneRetry, endpoint, CostMeter.of(settings), notes);
        Cancellation.Registration unused = cancellation.onCancel(client::close)) {
      client.check(results);
    }
  }

  /** The model to test; empty if none is set. The rest of the endpoint can still be checked. */
  private String model(EndpointSettings named) {
    try {
      return new EndpointSetup(settings).model(named, "");
    } catch (IOException missing) {
      results.accept(StatusEntry.failed("set-up", ErrorMessages.describe(missing)));
      return "";
    }
  }

  private void showEndpoint(EndpointSettings named) {
    String origin = named.choice.isDefault() ? "the default" : named.choice.origin();
    results.accept(
        StatusEntry.ok("endpoint", named.name() + " at " + named.url + " (" + origin + ")"));
    Endpoint.ApiKey apiKey = named.key();
    results.accept(
        StatusEntry.ok("key", apiKey.value().isEmpty() ? "none" : "set (" + apiKey.origin() + ")"));
    for (Key<?> key : List.of(EndpointKeys.MODEL, EndpointKeys.CONTEXT_WINDOW)) {
      show(key, named.own(key));
    }
    for (Key<?> key :
        List.of(EndpointKeys.REASONING, EndpointKeys.TEMPERATURE, EndpointKeys.MAX_TOKENS)) {
      show(key, named.preference(key));
    }
    Proxy proxy = ConnectionSettings.network(settings).proxies().select(named.url.uri()).get(0);
    if (proxy.address() instanceof InetSocketAddress address) {
      results.accept(StatusEntry.ok("proxy", address.getHostString() + ":" + address.getPort()));
    }
  }

  private void show(Key<?> key, Optional<SettingValue> value) {
    value.ifPresent(set -> results.accept(StatusEntry.ok(key.name(), set.withOrigin())));
  }
}
