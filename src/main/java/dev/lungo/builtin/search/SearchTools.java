package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileTools;
import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.nio.file.Path;

/**
 * The {@code search_code} tool. It walks the tree on several threads and skips what git ignores. A
 * search first works out which literal text a match must hold ({@link RequiredLiterals}), and uses
 * that to rule out most files by a cached filter ({@link TrigramFilter}) or by their raw bytes
 * ({@link BytePrefilter}) before it runs the pattern. In a large repository the {@link
 * BackgroundIndexer} has the filters ready before the first search.
 */
public final class SearchTools implements Feature {
  private final FileTools files;
  private final Secrets secrets;

  private final TrigramCache cache;
  private final BackgroundIndexer indexer;

  public SearchTools(Settings settings, Workspace workspace, FileTools files, Secrets secrets) {
    this.files = files;
    this.secrets = secrets;
    Path saved = settings.directories().cache().resolve("search");
    cache = new TrigramCache(saved.resolve(Directories.nameFor(workspace.root())));
    indexer = new BackgroundIndexer(workspace, settings, cache);
  }

  /** Gets a large repository ready for searching while the model thinks. */
  public Supervisor warmUp() {
    return indexer;
  }

  @Override
  public void close() {
    indexer.close();
  }

  @Override
  public void start(Toolbox toolbox) {

    toolbox.add(
        Tool.of(
            "search_code",
            "Find lines by RE2 regex; (?i) ignores case. Skips git-ignored files.",
            SearchCodeTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new SearchCodeTool(files, cache, secrets::mask)));
  }
}
