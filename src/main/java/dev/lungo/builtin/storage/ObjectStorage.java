package dev.lungo.builtin.storage;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.FetchedContent;
import dev.lungo.tool.Toolbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the model list, read, upload and download objects in the S3 buckets that the settings name.
 * {@link StorageTool} is offered only if they name one, and loads the AWS SDK at its first call.
 * Credentials are found as AWS's own tools find them ({@link S3Connection}), and stay out of the
 * sandbox.
 */
public final class ObjectStorage implements Feature {
  private static final Key<List<String>> BUCKETS =
      Key.of(
          "storage.bucket",
          names -> names.items().stream().map(SettingValue::text).toList(),
          List.of());
  private static final Key<String> ENDPOINT = Key.of("storage.endpoint", ObjectStorage::url, "");
  private static final Key<String> REGION = Key.text("storage.region");
  private static final Key<String> PROFILE = Key.text("storage.profile");

  /** The whole section, whose presence switches the tool on. */
  private static final Key<List<SettingValue>> SECTION = Key.table("storage");

  public static final List<Key<?>> KEYS = List.of(SECTION, BUCKETS, ENDPOINT, REGION, PROFILE);

  private final @Nullable StorageTool storage;

  public ObjectStorage(
      Settings settings, Workspace workspace, Providers providers, Secrets secrets) {
    storage =
        settings.get(SECTION).isEmpty()
            ? null
            : new StorageTool(
                account(settings),
                providers::httpClient,
                workspace,
                new FetchedContent(workspace),
                secrets::mask);
  }

  @Override
  public void start(Toolbox toolbox) {
    if (storage != null) {
      toolbox.add(storage.tool());
    }
  }

  @Override
  public void close() {
    if (storage != null) {
      storage.close();
    }
  }

  private static StorageAccount account(Settings settings) {
    List<String> buckets = settings.get(BUCKETS);
    if (buckets.isEmpty() || buckets.contains("")) {
      throw settings.get(SECTION).get(0).invalid("such as {\"bucket\": \"NAME\"}");
    }
    return new StorageAccount(
        buckets,
        settings.get(ENDPOINT),
        settings.get(REGION),
        settings.get(PROFILE),
        settings.environment(),
        settings.directories().home());
  }

  private static String url(SettingValue endpoint) {
    if (!endpoint.text().matches("https?://\\S+")) {
      throw endpoint.invalid("an http or https URL");
    }
    return endpoint.text();
  }
}
