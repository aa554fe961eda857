package dev.lungo.config;

import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.ErrorMessages;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the definitions of one kind from several folders. Of two with one name, the first
 * counts.
 */
final class DefinitionSearch {
  private static final List<String> PROJECT_FOLDERS = List.of(".lungo", ".agents", ".claude");
  private static final int MAX_FILES = 500;
  private static final int DEPTH = 3;

  private final String kind;
  private final Consumer<String> warn;
  private final Map<String, MarkdownDefinition> found = new TreeMap<>();

  /** {@code kind} is {@code skills}, {@code commands} or {@code agents}. */
  DefinitionSearch(String kind, Consumer<String> warn) {
    this.kind = kind;
    this.warn = warn;
  }

  /** Searches a project's folder, and those above it up to the top of its repository. */
  DefinitionSearch upFrom(Path start, Path home) {
    Path top = GitRepository.rootOf(start);
    for (Path at = start; at != null && at.startsWith(top); at = at.getParent()) {
      if (!at.equals(home)) {
        inProject(at, top);
      }
    }
    return this;
  }

  /** Searches one folder of a project, whose links must stay within {@code boundary}. */
  DefinitionSearch inProject(Path folder, Path boundary) {
    for (String name : PROJECT_FOLDERS) {
      add(folder.resolve(name).resolve(kind), boundary, null);
    }
    return this;
  }

  /** Searches one of the user's own folders, such as {@code ~/.claude}. */
  void inOwn(Path folder) {
    add(folder.resolve(kind), null, null);
  }

  void inPlugin(Plugin plugin) {
    for (Path place : plugin.places(kind)) {
      add(place, null, plugin);
    }
  }

  /** Sorted by name. */
  List<MarkdownDefinition> found() {
    return new ArrayList<>(found.values());
  }

  private void add(Path place, @Nullable Path boundary, @Nullable Plugin plugin) {
    Map<String, Path> files = new TreeMap<>();
    if (plugin != null
        && (place.toFile().isFile() || place.resolve("SKILL.md").toFile().isFile())) {
      collect(place.toFile(), "", DEPTH, files); // A manifest may name one definition.
    } else {
      for (File entry : entries(place.toFile())) {
        collect(entry, "", DEPTH, files);
      }
    }
    for (Map.Entry<String, Path> file : files.entrySet()) {
      try {
        read(file.getKey(), file.getValue(), boundary, plugin);
      } catch (IOException unreadable) {
        warn.accept("Cannot read " + ErrorMessages.describe(unreadable));
      }
    }
  }

  private void read(String name, Path file, @Nullable Path boundary, @Nullable Plugin plugin)
      throws IOException {
    Path real = file.toRealPath();
    if (SecretFiles.holdsSecrets(real)
        || (boundary != null && !real.startsWith(boundary.toRealPath()))) {
      warn.accept(file + " is left out: it leads outside the project, or to secrets.");
    } else if (plugin != null) {
      FrontMatter content = FrontMatter.read(real);
      String own = kind.equals("commands") ? "" : content.text("name").replace(' ', '-');
      String prefix = plugin.name() + ":";
      String whole = own.startsWith(prefix) ? own : prefix + (own.isEmpty() ? name : own);
      found.putIfAbsent(whole, new MarkdownDefinition(whole, real, content, false, plugin));
    } else if (!found.containsKey(name)) {
      found.put(
          name, new MarkdownDefinition(name, real, FrontMatter.read(real), boundary != null, null));
    }
  }

  private void collect(File entry, String prefix, int depth, Map<String, Path> files) {
    String name = entry.getName().replace(' ', '-');
    if (files.size() >= MAX_FILES) {
      warn.accept(
          "Not used: the "
              + kind
              + " in "
              + entry.getParent()
              + " after the first "
              + MAX_FILES
              + ".");
    } else if (kind.equals("skills")) {
      for (File inner : entries(entry)) {
        if (inner.getName().equalsIgnoreCase("SKILL.md") && !inner.isDirectory()) {
          files.put(name, inner.toPath());
        } else if (inner.getName().equals(".claude-plugin") && entry.getParent().endsWith(kind)) {
          warn.accept("Not used: the plugin in " + entry + ", apart from its SKILL.md.");
        }
      }
    } else if (entry.isDirectory()) {
      for (File inner : depth > 1 ? entries(entry) : new File[0]) {
        collect(inner, prefix + name + ":", depth - 1, files);
      }
    } else if (name.toLowerCase(Locale.ROOT).endsWith(".md")) {
      files.put(prefix + name.substring(0, name.length() - 3), entry.toPath());
    }
  }

  private static File[] entries(File folder) {
    return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
  }
}
