package dev.lungo.agent;

import dev.lungo.builtin.compiler.SyntaxCheck;
import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.context.repomap.MapBuilder;
import dev.lungo.context.repomap.OutlineTool;
import dev.lungo.context.repomap.RepoMap;
import dev.lungo.platform.files.FileTree;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.tool.Interceptor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** The repository map, outlines and syntax errors. */
final class RepoMapWiring {
  private static final int MOST_TOKENS = 2000;
  private static final int WINDOW_SHARE = 32;
  private static final int USUAL_WINDOW = 32_000;

  private RepoMapWiring() {}

  static void plug(Parts parts, ProviderWiring provider) {
    Directories directories = parts.settings.directories();
    Path root = parts.workspace.root();
    Parsers parsers = parts.parsers;
    Supplier<MapBuilder> mapper =
        () ->
            new MapBuilder(
                parts.workspace,
                new FileTree(root, parts.settings.environment()),
                parsers,
                directories.cache().resolve("map").resolve(Directories.nameFor(root)));
    parts.toolbox.shelve(new OutlineTool(parts.workspace, parsers, mapper).tool(), "outline");
    // Just inside the permission check, so that parsing overlaps the checkpoint.
    parts.intercept(Interceptor.Stage.PERMISSION, new SyntaxCheck(parsers));

    // A home directory, or a folder above it, is no project.
    if (parts.settings.flag("repoMap.enabled", !directories.home().startsWith(root))) {
      Optional<Integer> chosen = parts.settings.find("repoMap.tokens").map(SettingValue::count);
      RepoMap map = new RepoMap(root, mapper, () -> chosen.orElseGet(() -> budget(provider)));
      parts.supervise(Parts.Rank.BOOKKEEPING, map);
      parts.intercept(Interceptor.Stage.RECORD, map);
      parts.onClose(map::close);
      map.prepare(parts.transcript);
    }
  }

  private static int budget(ProviderWiring provider) {
    return Math.min(
        MOST_TOKENS, provider.model().contextWindow().orElse(USUAL_WINDOW) / WINDOW_SHARE);
  }
}
