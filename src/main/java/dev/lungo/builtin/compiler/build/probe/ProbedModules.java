package dev.lungo.builtin.compiler.build.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses the module path as Maven's plugins do: it holds what a {@code module-info.java} requires,
 * directly or not, and all else stays on the class path.
 */
final class ProbedModules {
  private static final Pattern NAME = Pattern.compile("\\bmodule\\s+([\\w.]+)\\s*\\{");
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "(?<=[;{])\\s*(requires|uses|provides)\\s+((?:(?:static|transitive)\\s+)*)([\\w.]+)");

  /** The module in each jar or output folder that has been looked at. */
  private final Map<String, Optional<ModuleDescriptor>> known = new HashMap<>();

  /** Notes the module, if any, that some source roots compile to. */
  void declare(String output, List<Path> roots) throws IOException {
    known.putIfAbsent(output, Optional.empty());
    for (Path root : roots) {
      Path file = root.resolve("module-info.java");
      if (Files.isRegularFile(file)) {
        known.put(output, parse(new String(Files.readAllBytes(file), UTF_8)));
      }
    }
  }

  /**
   * The report's entries on the module of {@code output}, or else on that of {@code mainOutput}.
   *
   * @param providers whether modules that provide a used service count as required
   */
  Map<String, Object> split(
      String output, String mainOutput, List<String> path, boolean providers) {
    Optional<ModuleDescriptor> own = descriptor(output).or(() -> descriptor(mainOutput));
    if (own.isEmpty()) {
      return Map.of();
    }
    Map<String, String> entries = new LinkedHashMap<>();
    path.forEach(
        entry -> descriptor(entry).ifPresent(one -> entries.putIfAbsent(one.name(), entry)));
    Set<String> needed = new HashSet<>();
    require(own.get(), true, entries, providers, needed);
    // Such a module has no descriptor yet, like a sibling that only its manifest names.
    boolean unresolved =
        own.get().requires().stream()
            .map(Requires::name)
            .anyMatch(
                name -> !entries.containsKey(name) && ModuleFinder.ofSystem().find(name).isEmpty());
    entries.keySet().retainAll(needed);
    return Map.of(
        "moduleName", own.get().name(),
        "modulePath", entries.values(),
        "unresolvedModule", unresolved);
  }

  private void require(
      ModuleDescriptor module,
      boolean first,
      Map<String, String> entries,
      boolean providers,
      Set<String> needed) {
    if (!needed.add(module.name())) {
      return;
    }
    Set<String> names = new HashSet<>();
    for (Requires one : module.requires()) {
      if (first
          || !one.modifiers().contains(Requires.Modifier.STATIC)
          || one.modifiers().contains(Requires.Modifier.TRANSITIVE)) {
        names.add(one.name());
      }
    }
    for (String entry : entries.values()) {
      ModuleDescriptor other = descriptor(entry).orElseThrow();
      if (names.contains(other.name())
          || (providers
              && other.provides().stream()
                  .anyMatch(one -> module.uses().contains(one.service())))) {
        require(other, false, entries, providers, needed);
      }
    }
  }

  private Optional<ModuleDescriptor> descriptor(String entry) {
    return known.computeIfAbsent(
        entry,
        unused -> {
          try {
            return entry.endsWith(".jar")
                ? ModuleFinder.of(Path.of(entry)).findAll().stream()
                    .findFirst()
                    .map(ModuleReference::descriptor)
                : Optional.empty();
          } catch (FindException noModule) {
            return Optional.empty();
          }
        });
  }

  private static Optional<ModuleDescriptor> parse(String source) {
    String code = source.replaceAll("(?s)/\\*.*?\\*/|//[^\\n]*", " ");
    Matcher name = NAME.matcher(code);
    if (!name.find()) {
      return Optional.empty();
    }
    ModuleDescriptor.Builder module = ModuleDescriptor.newModule(name.group(1));
    for (Matcher directive = DIRECTIVE.matcher(code); directive.find(); ) {
      String subject = directive.group(3);
      Matcher imported =
          Pattern.compile("import\\s+([\\w.]+\\." + Pattern.quote(subject) + ")\\s*;")
              .matcher(code);
      String service = imported.find() ? imported.group(1) : subject;
      try {
        switch (directive.group(1)) {
          case "uses" -> module.uses(service);
          case "provides" -> module.provides(service, List.of(service));
          default ->
              module.requires(
                  directive.group(2).strip().equals("static")
                      ? Set.of(Requires.Modifier.STATIC)
                      : Set.of(),
                  subject);
        }
      } catch (IllegalArgumentException | IllegalStateException mistake) {
        // The compiler will report it.
      }
    }
    return Optional.of(module.build());
  }
}
