package dev.lungo.agent;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Holds an agent's {@link Assembly}, and replaces it for {@code /reload} and {@code /add-dir}.
 * Features read their settings and folders once, so the way to change those is to make them all
 * anew and resume the session. No feature needs code for it.
 */
final class CurrentAssembly {
  private final Supplier<Settings> source;
  private final Function<Settings, Assembly> factory;
  private final Consumer<String> notices;
  private final List<Path> addedFolders = new ArrayList<>();
  private volatile Settings settings;
  private volatile Assembly assembly;
  private boolean closed;

  /** {@code source} reads the settings from disk again. */
  CurrentAssembly(
      Settings first,
      Supplier<Settings> source,
      Function<Settings, Assembly> factory,
      Consumer<String> notices) {
    this.source = source;
    this.factory = factory;
    this.notices = notices;
    settings = first;
    assembly = factory.apply(first);
  }

  Assembly get() {
    return assembly;
  }

  /** The settings in force, without the folders of {@code /add-dir}. */
  Settings settings() {
    return settings;
  }

  /** The settings as they are on disk now. */
  Settings readSettings() {
    return source.get();
  }

  /**
   * Starts again with other settings and more folders. The conversation, the mode and the user's
   * choice of model are kept; jobs and servers are stopped. If the new settings do not work, the
   * old ones are used again.
   */
  synchronized void replace(Settings next, List<Path> moreFolders) throws IOException {
    if (closed) {
      return;
    }
    Assembly old = assembly;
    Settings earlier = withFolders(next, addedFolders, "an earlier /add-dir");
    Settings resuming = old.sessions.resuming(withFolders(earlier, moreFolders, "/add-dir"));
    Settings fallback =
        old.sessions.resuming(withFolders(settings, addedFolders, "an earlier /add-dir"));
    old.close(); // It holds the session's lock, and its servers may hold ports.
    try {
      assembly = factory.apply(resuming);
      settings = next;
      addedFolders.addAll(moreFolders);
    } catch (RuntimeException wrong) {
      assembly = factory.apply(fallback);
      throw new UsageException(
          ErrorMessages.describe(wrong) + " The earlier settings stay in force.", wrong);
    } finally {
      keep(() -> assembly.permissions.setMode(old.permissions.mode()));
      keep(() -> assembly.providers.keepChoicesOf(old.providers));
    }
  }

  /** The new settings may forbid a mode, or lack a provider, that the user had chosen. */
  private void keep(Runnable choice) {
    try {
      choice.run();
    } catch (UsageException impossible) {
      notices.accept("Back to what the settings say. " + impossible.getMessage());
    }
  }

  private static Settings withFolders(Settings settings, List<Path> folders, String origin) {
    ArrayNode names = Json.array();
    folders.forEach(folder -> names.add(folder.toString()));
    return folders.isEmpty() ? settings : settings.with(GeneralKeys.ADD_DIRS, names, origin);
  }

  synchronized void close() {
    closed = true;
    assembly.close();
  }
}
