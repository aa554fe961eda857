package dev.lungo.agent;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds an agent's {@link Assembly}, and replaces it for {@code /reload} and {@code /add-dir}.
 * Features read their settings and folders once, so the way to change those is to make them all
 * anew and resume the session. The few that hold something which is not on disk then take it over.
 */
final class CurrentAssembly {
  private final Supplier<Settings> source;
  private final Factory factory;
  private final Consumer<String> notices;
  private volatile List<Path> addedFolders = List.of();
  private volatile Settings settings;
  private volatile Assembly assembly;
  private boolean closed;

  /** Makes an assembly. {@code earlier} is the workspace of the one that it replaces. */
  interface Factory {
    Assembly make(Settings settings, @Nullable Workspace earlier);
  }

  /** {@code source} reads the settings from disk again. */
  CurrentAssembly(
      Settings first, Supplier<Settings> source, Factory factory, Consumer<String> notices) {
    this.source = source;
    this.factory = factory;
    this.notices = notices;
    settings = first;
    assembly = factory.make(first, null);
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

  /** The folders of {@code /add-dir}. */
  List<Path> addedFolders() {
    return addedFolders;
  }

  /**
   * Starts again with these settings and added folders. If they do not work, the old ones are used
   * again.
   */
  synchronized void replace(Settings next, List<Path> folders) throws IOException {
    if (closed) {
      return;
    }
    Assembly old = assembly;
    Settings resuming = old.sessions.resuming(withFolders(next, folders));
    Settings fallback = old.sessions.resuming(withFolders(settings, addedFolders));
    old.shell.spareJobs();
    old.close(); // It holds the session's lock, and its servers may hold ports.
    try {
      GeneralKeys.KEYS.forEach(next::get); // Some are read only later, by the front end.
      assembly = successor(old, resuming);
      settings = next;
      addedFolders = List.copyOf(folders);
    } catch (RuntimeException wrong) {
      assembly = successor(old, fallback);
      throw new UsageException(
          ErrorMessages.describe(wrong) + " The earlier settings stay in force.", wrong);
    }
  }

  /** Makes the next assembly, and hands it the state of the old one that is not on disk. */
  private Assembly successor(Assembly old, Settings next) {
    Assembly fresh = factory.make(next, old.workspace);
    fresh.secrets.continueFrom(old.secrets);
    fresh.shell.continueFrom(old.shell);
    fresh.permissions.continueFrom(old.permissions);
    fresh.undo.continueFrom(old.undo);
    try {
      fresh.providers.continueFrom(old.providers);
    } catch (UsageException gone) { // The settings may now lack the provider that the user chose.
      notices.accept("Back to the model of the settings. " + gone.getMessage());
    }
    return fresh;
  }

  private static Settings withFolders(Settings settings, List<Path> folders) {
    ArrayNode names = Json.array();
    folders.forEach(folder -> names.add(folder.toString()));
    return folders.isEmpty() ? settings : settings.with(GeneralKeys.ADD_DIRS, names, "/add-dir");
  }

  synchronized void close() {
    closed = true;
    assembly.close();
    assembly.workspace.saved().close();
  }
}
