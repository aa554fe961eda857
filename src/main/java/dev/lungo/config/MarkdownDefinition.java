package dev.lungo.config;

import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Markdown file that defines a skill, a command or a subagent.
 *
 * @param name from the file's place: {@code review} for {@code review.md} or {@code
 *     review/SKILL.md}
 * @param fromProject whether it came with the project, and not from the user's own folders
 */
public record MarkdownDefinition(String name, Path file, FrontMatter content, boolean fromProject) {
  private static final int MAX_FILES = 500;
  private static final int DEPTH = 3;

  /**
   * A folder such as {@code .claude}, whose subfolders hold definitions.
   *
   * @param boundary for a project's folder, the repository that its links must stay in; else null
   */
  record Location(Path folder, @Nullable Path boundary) {}

  /** Every definition in the subfolder {@code kind}. Of two with one name, the first is kept. */
  static List<MarkdownDefinition> findAll(
      List<Location> locations, String kind, Consumer<String> warn) {
    Map<String, MarkdownDefinition> found = new TreeMap<>();
    for (Location location : locations) {
      Map<String, Path> files = new TreeMap<>();
      collect(location.folder().resolve(kind).toFile(), kind.equals("skills"), "", DEPTH, files);
      files.forEach(
          (name, file) -> {
            try {
              Path real = file.toRealPath();
              if (SecretFiles.holdsSecrets(real)
                  || (location.boundary() != null && !real.startsWith(location.boundary()))) {
                warn.accept(file + " is left out: it leads outside the project, or to secrets.");
              } else if (!found.containsKey(name)) {
                found.put(
                    name,
                    new MarkdownDefinition(
                        name, real, FrontMatter.read(real), location.boundary() != null));
              }
            } catch (IOException unreadable) {
              warn.accept("Cannot read " + ErrorMessages.describe(unreadable));
            }
          });
    }
    return List.copyOf(found.values());
  }

  /** The {@code description} field, or else the first line of the text. */
  public String description() {
    String given = content.text("description");
    return PlainText.line(
        given.isEmpty() ? content.body().lines().findFirst().orElse("") : given, 1024);
  }

  private static void collect(
      File folder, boolean skills, String prefix, int depth, Map<String, Path> files) {
    for (File entry : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      String name = entry.getName().replace(' ', '-');
      if (files.size() >= MAX_FILES) {
        return;
      } else if (entry.isDirectory()) {
        if (depth > 1 && !(skills && depth < DEPTH)) {
          collect(entry, skills, skills ? name : prefix + name + ":", depth - 1, files);
        }
      } else if (skills) {
        if (name.equalsIgnoreCase("SKILL.md") && !prefix.isEmpty()) {
          files.put(prefix, entry.toPath());
        }
      } else if (name.toLowerCase(Locale.ROOT).endsWith(".md")) {
        files.put(prefix + name.substring(0, name.length() - 3), entry.toPath());
      }
    }
  }
}
