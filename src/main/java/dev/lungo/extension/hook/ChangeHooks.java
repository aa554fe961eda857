package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs the hooks for changed files and settings. Nothing watches in the background: the files are
 * compared before each prompt and after each reply's calls, which is when a change can matter.
 */
final class ChangeHooks {
  private static final String MISSING = "";

  private final HookDispatcher hooks;
  private final Settings settings;
  private final Path root;
  private final Map<Path, String> files = new HashMap<>();
  private final Map<Path, String> settingsFiles = new HashMap<>();
  private List<Path> requested = List.of();

  ChangeHooks(HookDispatcher hooks, Settings settings, Path root) {
    this.hooks = hooks;
    this.settings = settings;
    this.root = root;
  }

  /** Takes the {@code watchPaths} of an answer in place of the earlier ones. */
  synchronized void watch(HookVerdict verdict) {
    if (verdict.field("watchPaths").isArray()) {
      requested =
          verdict
              .field("watchPaths")
              .valueStream()
              .map(path -> settings.directories().resolve(root, path.asText()))
              .toList();
    }
  }

  synchronized void check(Turn turn) throws InterruptedException {
    Set<Path> watched = new LinkedHashSet<>(requested);
    for (HookDefinition hook : hooks.matching(HookEvent.FILE_CHANGED, List.of(), turn)) {
      hook.matcher()
          .parts()
          .forEach(name -> watched.add(settings.directories().resolve(root, name)));
    }
    for (Path file : watched) {
      String before = files.put(file, stamp(file));
      if (before != null && !before.equals(stamp(file))) {
        String change = before.equals(MISSING) ? "add" : Files.exists(file) ? "change" : "unlink";
        List<String> names =
            List.of(
                String.valueOf(file.getFileName()),
                file.toString(),
                "~/" + settings.directories().home().relativize(file));
        ObjectNode fields = Json.object().put("file_path", file.toString()).put("event", change);
        HookVerdict verdict =
            hooks.run(hooks.matching(HookEvent.FILE_CHANGED, names, turn), fields, turn);
        verdict.objection().ifPresent(turn::notice);
        watch(verdict);
        files.put(file, stamp(file)); // The hook's own change is no new event.
      }
    }
    if (!hooks.matching(HookEvent.CONFIG_CHANGE, List.of(), turn).isEmpty()) {
      checkSettings(settings.directories().settingsFile(), "user_settings", turn);
      checkSettings(settings.claude().folder().resolve("settings.json"), "user_settings", turn);
      checkSettings(root.resolve(".lungo/settings.json"), "project_settings", turn);
      checkSettings(root.resolve(".claude/settings.json"), "project_settings", turn);
      checkSettings(root.resolve(".claude/settings.local.json"), "local_settings", turn);
    }
  }

  /** There is nothing to block: changed settings apply only when the user reloads them. */
  private void checkSettings(Path file, String source, Turn turn) {
    String before = settingsFiles.put(file, stamp(file));
    if (before != null && !before.equals(stamp(file))) {
      hooks.announce(
          HookEvent.CONFIG_CHANGE,
          "source",
          source,
          Json.object().put("file_path", file.toString()),
          turn);
    }
  }

  /** Text that changes whenever the file does. */
  private static String stamp(Path file) {
    try {
      return Files.getLastModifiedTime(file) + " " + Files.size(file);
    } catch (IOException missing) {
      return MISSING;
    }
  }
}
