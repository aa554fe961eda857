package dev.lungo.agent;

import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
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
  private volatile List<Path> addedFolders = List.of();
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

  /** The settings in force. */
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
    List<Path> folders = new ArrayList<>(addedFolders);
    folders.addAll(moreFolders);
    Settings wanted = next;
    for (Path folder : folders) {
      wanted = wanted.with(GeneralKeys.ADD_DIRS, Json.array().add(folder.toString()), "/add-dir");
    }
    Assembly old = assembly;
    Settings resuming = old.sessions.resuming(wanted);
    Settings fallback = old.sessions.resuming(settings);
    Mode mode = old.permissions.mode();
    old.close(); // It holds the session's lock, and its servers may hold ports.
    try {
      assembly = factory.apply(resuming);
      settings = wanted;
      addedFolders = folders;
    } catch (UsageException wrong) {
      assembly = factory.apply(fallback);
      throw new UsageException(wrong.getMessage() + " The earlier settings stay in force.", wrong);
    } finally {
      assembly.permissions.setMode(mode);
      try {
        assembly.providers.keepChoicesOf(old.providers);
      } catch (UsageException gone) {
        notices.accept("Back to the model in the settings. " + gone.getMessage());
      }
    }
  }

  synchronized void close() {
    closed = true;
    assembly.close();
  }
}
