package dev.lungo.agent;

import dev.lungo.config.Setting;
import dev.lungo.config.Settings;
import dev.lungo.storage.Account;
import dev.lungo.storage.Storage;
import dev.lungo.tool.Viewer;
import dev.lungo.web.WebFetch;
import dev.lungo.web.WebTool;
import java.util.List;
import java.util.Optional;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The web and object storage. */
final class RemoteWiring {
  private final Parts parts;
  private @Nullable OkHttpClient client;

  private RemoteWiring(Parts parts) {
    this.parts = parts;
  }

  static void plug(Parts parts, ProviderWiring provider, SafetyWiring safety) {
    RemoteWiring remote = new RemoteWiring(parts);
    Viewer viewer = new Fetched(parts.workspace);
    parts.toolbox.shelve(
        WebTool.of(() -> new WebFetch(remote.client(), viewer, parts::mask, safety::check)),
        "web_fetch");
    if (parts.settings.find("storage").isPresent()) {
      Storage storage =
          new Storage(
              account(parts.settings), remote::client, parts.workspace, viewer, parts::mask);
      parts.toolbox.add(storage.tool());
      parts.onClose(storage::close);
    }
  }

  private static Account account(Settings settings) {
    Setting whole = settings.find("storage").orElseThrow();
    List<String> buckets =
        settings.find("storage.bucket").map(Setting::items).orElse(List.of()).stream()
            .map(Setting::text)
            .toList();
    if (buckets.isEmpty() || buckets.contains("")) {
      throw whole.invalid("such as {\"bucket\": \"NAME\"}");
    }
    Optional<Setting> endpoint = settings.find("storage.endpoint");
    if (endpoint.isPresent() && !endpoint.get().text().matches("https?://\\S+")) {
      throw endpoint.get().invalid("an http or https URL");
    }
    return new Account(
        buckets,
        endpoint.map(Setting::text).orElse(""),
        settings.text("storage.region").orElse(""),
        settings.text("storage.profile").orElse(""),
        settings.environment(),
        settings.directories().home());
  }

  private synchronized OkHttpClient client() {
    if (client == null) {
      client = Clients.network(parts.settings).client(true);
    }
    return client;
  }
}
