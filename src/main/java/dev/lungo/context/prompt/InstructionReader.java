package dev.lungo.context.prompt;

import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.PathGlobs;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the instruction files of one conversation, with their imports. It returns no file twice,
 * whether through a link, an import or a copy.
 */
final class InstructionReader {
  private static final int IMPORT_DEPTH = 4;

  /**
   * Notes for the file's maintainers, on lines of their own, and the code blocks that keep them.
   */
  private static final String COMMENT = "(?ms)(^ *```.*?^ *```)|^<!--.*?(?:--> *$\\n?|(-->)|(\\z))";

  private final Settings settings;
  private final Workspace workspace;
  private final int budget;
  private final Consumer<String> warn;
  private final Set<Path> files = new HashSet<>();
  private final Set<String> texts = new HashSet<>();

  /** Imports stop once a file has {@code budget} characters. */
  InstructionReader(Settings settings, Workspace workspace, int budget, Consumer<String> warn) {
    this.settings = settings;
    this.workspace = workspace;
    this.budget = budget;
    this.warn = warn;
  }

  /**
   * The file, unless it is missing, excluded or not allowed. Its text is empty if it has been read
   * before.
   *
   * @param boundary the folder that links and imports must not leave, since a cloned repository
   *     could point at any file; null for the user's own files
   * @param ruleBase for a rule, the folder from which its {@code paths} start; else null
   */
  Optional<InstructionFile> read(Path file, @Nullable Path boundary, @Nullable Path ruleBase) {
    if (!file.toFile().isFile() || isExcluded(file, boundary == null)) {
      return Optional.empty();
    }
    Optional<String> whole = text(file, boundary);
    if (whole.isEmpty()) {
      return Optional.empty();
    }
    String text = whole.get();
    List<String> paths = List.of();
    if (ruleBase != null) {
      FrontMatter rule = FrontMatter.parse(text);
      text = rule.body();
      paths = rule.list("paths");
    }
    // A rule for some files may never be sent, so it must not stand in for another file.
    boolean isNew = !paths.isEmpty() || isNew(file, text);
    List<InstructionFile.Import> imports = new ArrayList<>();
    return Optional.of(
        new InstructionFile(
            file,
            isNew
                ? withImports(
                    text,
                    file,
                    boundary,
                    1,
                    paths.isEmpty() ? files : new HashSet<>(files),
                    imports)
                : "",
            boundary == null,
            paths,
            ruleBase == null ? workspace.root() : ruleBase,
            imports));
  }

  /** Keeps a file from being read through a link or an import. */
  void skip(Path file) {
    files.add(real(file));
  }

  /** The file's own text. Empty if it has none, or may not be read. */
  Optional<String> text(Path file, @Nullable Path boundary) {
    if (!file.toFile().isFile()) {
      return Optional.empty();
    }
    try {
      Path real = file.toRealPath();
      if (SecretFiles.holdsSecrets(real)
          || (boundary != null && (!real.startsWith(boundary) || workspace.isHidden(real)))) {
        warn.accept(
            workspace.display(file)
                + " is left out: it leads to "
                + real
                + ", which is outside the project, secret or denied.");
        return Optional.empty();
      }
      String text = withoutComments(FrontMatter.readText(real)).strip();
      return text.isEmpty() ? Optional.empty() : Optional.of(text);
    } catch (IOException unreadable) {
      warn.accept("Cannot read " + ErrorMessages.describe(unreadable));
      return Optional.empty();
    }
  }

  private boolean isNew(Path file, String text) {
    // The same words in another folder may import other files.
    return files.add(real(file))
        && (text.startsWith("@")
            || text.contains("\n@")
            || text.contains(" @")
            || texts.add(RepeatedText.key(text)));
  }

  /** A project may exclude only its own files. */
  private boolean isExcluded(Path file, boolean fromUser) {
    for (SettingValue pattern : settings.get(Prompts.EXCLUDES)) {
      if (!(fromUser && pattern.source() == SettingValue.Source.PROJECT)
          && new PathGlobs(
                  Objects.requireNonNull(file.getRoot()),
                  List.of(settings.directories().expand(pattern.text())))
              .matches(file)) {
        return true;
      }
    }
    return false;
  }

  /** Appends each file that the text names as {@code @path}, outside code, as Claude Code does. */
  private String withImports(
      String text,
      Path file,
      @Nullable Path boundary,
      int depth,
      Set<Path> seen,
      List<InstructionFile.Import> imports) {
    if (depth > IMPORT_DEPTH || !text.contains("@")) {
      return text;
    }
    StringBuilder own = new StringBuilder();
    StringBuilder imported = new StringBuilder();
    boolean inCode = false;
    for (String line : text.split("\n", -1)) {
      inCode ^= line.stripLeading().startsWith("```");
      boolean needless = false;
      for (String word : inCode ? new String[0] : line.split(" ", -1)) {
        if (word.startsWith("@") && text.length() + imported.length() < budget) {
          String name = word.substring(1).replaceFirst("[.,;:)]+$", "");
          Path named;
          try {
            named = settings.directories().resolve(real(file).resolveSibling(""), name);
          } catch (InvalidPathException noFile) {
            continue;
          }
          if (named.toFile().isFile() && !seen.add(real(named))) {
            needless = line.strip().equals(word);
          } else {
            text(named, boundary)
                .ifPresent(
                    inner -> {
                      imports.add(new InstructionFile.Import(named, file));
                      imported.append(
                          "\n\n"
                              + name
                              + ":\n"
                              + withImports(inner, named, boundary, depth + 1, seen, imports));
                    });
          }
        }
      }
      own.append(needless ? "" : line + "\n");
    }
    return (own.toString().stripTrailing() + imported).strip();
  }

  private static String withoutComments(String text) {
    return !text.contains("<!--")
        ? text
        : Pattern.compile(COMMENT)
            .matcher(text)
            .replaceAll(
                match ->
                    match.start(1) < 0 && match.start(2) < 0 && match.start(3) < 0 ? "" : "$0");
  }

  static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException missing) {
      return file;
    }
  }
}
