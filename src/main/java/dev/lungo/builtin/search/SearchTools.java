package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileTools;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;

/**
 * The {@code search_code} tool. It walks the tree on several threads and skips what git ignores. A
 * search first works out which literal text a match must hold ({@link RequiredLiterals}), and uses
 * that to rule out most files by a cached filter ({@link TrigramFilter}) or by their raw bytes
 * ({@link BytePrefilter}) before it runs the pattern.
 */
public final class SearchTools implements Feature {
  private final FileTools files;
  private final Secrets secrets;

  public SearchTools(FileTools files, Secrets secrets) {
    this.files = files;
    this.secrets = secrets;
  }

  @Override
  public void start(Toolbox toolbox) {

    toolbox.add(
        Tool.of(
            "search_code",
            "Find lines by RE2 regex; (?i) ignores case. Skips git-ignored files.",
            SearchCodeTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new SearchCodeTool(files, secrets::mask)));
  }
}
