package dev.lungo.platform.git;

import dev.lungo.platform.files.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The git ignore files that apply in one folder, as a linked list with the strongest first. */
public final class IgnoreRules {
  /** Reads the files of one repository, with or without regard to case as that is configured. */
  private final ParsedFiles<IgnoreFile> files;

  private final @Nullable IgnoreRules weaker;
  private final @Nullable IgnoreFile file;

  /** Where, in an absolute path, the part below the file's own folder starts. */
  private final int base;

  /** Where rules start. It keeps the files that it has parsed, so later walks need not. */
  public static final class Loader {
    private final GitConfig config;
    private final ParsedFiles<IgnoreFile> exact =
        new ParsedFiles<>(bytes -> new IgnoreFile(bytes, false));
    private final ParsedFiles<IgnoreFile> anyCase =
        new ParsedFiles<>(bytes -> new IgnoreFile(bytes, true));

    /** {@code environment} says where the user's configuration is. */
    public Loader(Map<String, String> environment) {
      config = new GitConfig(environment);
    }

    /**
     * The rules that apply in {@code top} before any {@code .gitignore} is read: the user's global
     * ignore file, and the repository's {@code info/exclude}.
     */
    public IgnoreRules outermost(Path top) {
      GitConfig.IgnoreSettings settings = config.of(top);
      return new IgnoreRules(settings.ignoreCase() ? anyCase : exact, null, null, 0)
          .plus(settings.excludesFile(), top)
          .plus(GitRepository.commonFolder(top).resolve("info/exclude"), top);
    }
  }

  private IgnoreRules(
      ParsedFiles<IgnoreFile> files,
      @Nullable IgnoreRules weaker,
      @Nullable IgnoreFile file,
      int base) {
    this.files = files;
    this.weaker = weaker;
    this.file = file;
    this.base = base;
  }

  /** These rules plus a folder's {@code .gitignore}. Git does not read one that is a link. */
  public IgnoreRules inside(Path folder) {
    Path own = folder.resolve(".gitignore");
    return own.toFile().isFile() && !Files.isSymbolicLink(own) ? plus(own, folder) : this;
  }

  /** No rules so far, but the same configuration. */
  public IgnoreRules cleared() {
    return new IgnoreRules(files, null, null, 0);
  }

  public boolean ignore(String absolutePath, boolean folder) {
    for (IgnoreRules at = this; at != null && at.file != null; at = at.weaker) {
      IgnoreFile.Rule rule = at.file.lastMatch(absolutePath.substring(at.base), folder);
      if (rule != null) {
        return !rule.negated();
      }
    }
    return false;
  }

  private IgnoreRules plus(Path path, Path folder) {
    IgnoreFile parsed = files.get(path);
    return parsed == null || parsed.isEmpty()
        ? this
        : new IgnoreRules(files, this, parsed, Workspace.prefixLength(folder));
  }
}
