package dev.lungo.agent;

import dev.lungo.builtin.storage.StorageAccount;
import dev.lungo.builtin.storage.StorageTool;
import dev.lungo.builtin.web.FetchedContent;
import dev.lungo.builtin.web.WebFetch;
import dev.lungo.builtin.web.WebTool;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.provider.Clients;
import dev.lungo.tool.ContentViewer;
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
    ContentViewer viewer = new FetchedContent(parts.workspace);
    parts.toolbox.shelve(
        WebTool.of(() -> new WebFetch(remote.client(), viewer, parts::mask, safety::check)),
        "web_fetch");
    if (parts.settings.find("storage").isPresent()) {
      StorageTool storage =
          new StorageTool(
              account(parts.settings), remote::client, parts.workspace, viewer, parts::mask);
      parts.toolbox.add(storage.tool());
      parts.onClose(storage::close);
    }
  }

  private static StorageAccount account(Settings settings) {
    SettingValue whole = settings.find("storage").orElseThrow();
    List<String> buckets =
        settings.find("storage.bucket").map(SettingValue::items).orElse(List.of()).stream()
            .map(SettingValue::text)
            .toList();
    if (buckets.isEmpty() || buckets.contains("")) {
      throw whole.invalid("such as {\"bucket\": \"NAME\"}");
    }
    Optional<SettingValue> endpoint = settings.find("storage.endpoint");
    if (endpoint.isPresent() && !endpoint.get().text().matches("https?://\\S+")) {
      throw endpoint.get().invalid("an http or https URL");
    }
    return new StorageAccount(
        buckets,
        endpoint.map(SettingValue::text).orElse(""),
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
