package dev.lungo.platform.git;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The git ignore rules that apply in one folder, as a linked list with the strongest rule first.
 * JGit's rules are not used here: they match with backtracking regular expressions, so one line in
 * a project's {@code .gitignore} could stall every walk.
 */
public final class IgnoreRules {
  public static final IgnoreRules NONE = new IgnoreRules(null, "", 0);

  private final @Nullable IgnoreRules weaker;
  private final Glob glob;
  private final boolean negated;
  private final boolean foldersOnly;

  /** Where, in an absolute path, the part below the rule's own folder starts. */
  private final int base;

  private IgnoreRules(@Nullable IgnoreRules weaker, String line, int base) {
    this.weaker = weaker;
    this.base = base;
    negated = line.startsWith("!");
    String pattern = negated ? line.substring(1) : line;
    foldersOnly = pattern.endsWith("/");
    glob = new Glob(foldersOnly ? pattern.substring(0, pattern.length() - 1) : pattern);
  }

  /**
   * The rules that apply in {@code top} before any {@code .gitignore} is read: the user's global
   * ignore file, and the repository's {@code info/exclude}.
   */
  public static IgnoreRules outermost(Path top, Map<String, String> environment) {
    Path home = Path.of(environment.getOrDefault("HOME", "/"));
    String xdg = environment.getOrDefault("XDG_CONFIG_HOME", "");
    Path git = (xdg.isEmpty() ? home.resolve(".config") : Path.of(xdg)).resolve("git");
    Path repository = GitRepository.commonFolder(top);
    Path global = git.resolve("ignore");
    for (Path config :
        List.of(git.resolve("config"), home.resolve(".gitconfig"), repository.resolve("config"))) {
      for (String line : GitRepository.lines(config)) {
        String[] setting = line.split("=", 2);
        if (setting.length == 2 && setting[0].strip().equalsIgnoreCase("excludesFile")) {
          String name = setting[1].strip().replace("\"", "");
          global = name.startsWith("~/") ? home.resolve(name.substring(2)) : top.resolve(name);
        }
      }
    }
    return NONE.plus(global, top).plus(repository.resolve("info/exclude"), top);
  }

  /**
   * These rules plus the stronger ones in a file, whose patterns are relative to {@code folder}.
   */
  public IgnoreRules plus(Path file, Path folder) {
    int start = Workspace.prefixLength(folder);
    IgnoreRules rules = this;
    for (String line : GitRepository.lines(file)) {
      int end = line.length();
      while (line.startsWith(" ", end - 1) && !line.startsWith("\\", end - 2)) {
        end--;
      }
      if (end > 0 && !line.startsWith("#")) {
        rules = new IgnoreRules(rules, line.substring(0, end), start);
      }
    }
    return rules;
  }

  public boolean ignore(String absolutePath, boolean folder) {
    for (IgnoreRules rule = this; rule.weaker != null; rule = rule.weaker) {
      if ((folder || !rule.foldersOnly) && rule.glob.matches(absolutePath, rule.base)) {
        return !rule.negated;
      }
    }
    return false;
  }
}
