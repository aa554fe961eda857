package dev.lungo.cli;

import dev.lungo.agent.ShellWiring;
import dev.lungo.config.Keys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.CheckResult;
import dev.lungo.provider.Clients;
import dev.lungo.provider.ModelClient;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.safety.sandbox.Sandbox;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.List;
import java.util.function.Consumer;

/**
 * Shows where the settings came from, and checks what lungo depends on. It asks the user nothing.
 */
public final class Doctor {
  private final Settings settings;
  private final Consumer<CheckResult> findings;

  /** {@code findings} is given each result as soon as it is known. */
  public Doctor(Settings settings, Consumer<CheckResult> findings) {
    this.settings = settings;
    this.findings = findings;
  }

  /** The settings in force, each with its source. No key is shown. */
  public void showSettings() {
    try {
      showEndpoint(new EndpointSettings(settings, EndpointChoice.strongest(settings)));
    } catch (UsageException wrong) {
      // The check of the endpoint reports it.
    }
    Clients.caFile(settings).ifPresent(file -> show("caFile", file));
    for (String key : Keys.PLAIN) {
      settings.find(key).ifPresent(value -> show(key, value));
    }
    for (String key : Keys.TABLES) {
      List<String> places =
          settings.every(key).stream().map(SettingValue::origin).distinct().toList();
      if (!places.isEmpty()) {
        findings.accept(CheckResult.ok(key, "set in " + String.join(", ", places)));
      }
    }
    settings
        .warnings()
        .forEach(warning -> findings.accept(CheckResult.warning("settings", warning)));
    if (!settings.withheld().isEmpty()) {
      findings.accept(
          CheckResult.warning(
              "project",
              "Some of its settings or its .env are left out until you trust it, in the REPL or with --trust."));
    }
  }

  /** Sends the endpoint one small request. */
  public void checkEndpoint() throws InterruptedException {
    try {
      EndpointSettings named = new EndpointSettings(settings, EndpointChoice.strongest(settings));
      String missing = named.missing(named.model());
      if (!missing.isEmpty()) {
        findings.accept(CheckResult.failed("set-up", missing));
      }
      if (!named.lacksKey()) {
        Endpoint endpoint = named.endpoint(named.model(), named.key());
        Consumer<String> notes = notice -> findings.accept(CheckResult.warning("note", notice));
        try (ModelClient client =
            Clients.open(impatient(), endpoint, Clients.meter(settings), notes)) {
          client.check(findings);
        }
      }
    } catch (UsageException wrong) {
      findings.accept(CheckResult.failed("set-up", ErrorMessages.describe(wrong)));
    }
  }

  public void checkSandbox() {
    if (!ShellWiring.isWanted(settings)) {
      findings.accept(CheckResult.warning("sandbox", "The settings switch it off."));
      return;
    }

    findings.accept(
        Sandbox.check(settings.environment(), settings.workspace())
            .map(problem -> CheckResult.failed("sandbox", "No sandbox: " + problem))
            .orElse(CheckResult.ok("sandbox", "works")));
  }

  private void showEndpoint(EndpointSettings named) {
    String origin = named.naming.isDefault() ? "the default" : named.naming.origin();
    findings.accept(
        CheckResult.ok("endpoint", named.name() + " at " + named.url + " (" + origin + ")"));
    Endpoint.Key key = named.key();
    findings.accept(
        CheckResult.ok("key", key.value().isEmpty() ? "none" : "set (" + key.origin() + ")"));
    for (String name : List.of("model", "contextWindow")) {
      named.own(name).ifPresent(value -> show(name, value));
    }
    for (String name : List.of("reasoning", "temperature", "maxTokens")) {
      named.preference(name).ifPresent(value -> show(name, value));
    }
    Proxy proxy = Clients.network(settings).proxies().select(named.url.uri()).get(0);
    if (proxy.address() instanceof InetSocketAddress address) {
      findings.accept(CheckResult.ok("proxy", address.getHostString() + ":" + address.getPort()));
    }
  }

  private void show(String key, SettingValue value) {
    String text = value.json().isValueNode() ? value.text() : Json.write(value.json());
    findings.accept(CheckResult.ok(key, text + " (" + value.origin() + ")"));
  }

  /** A check should report a fault, not wait it out. */
  private Settings impatient() {
    return settings.with("http.retries", Json.object().numberNode(1), "lungo doctor");
  }
}
