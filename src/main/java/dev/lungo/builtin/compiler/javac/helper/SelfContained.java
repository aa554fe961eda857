package dev.lungo.builtin.compiler.javac.helper;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds out whether sources with no build file need nothing but the JDK and each other. */
final class SelfContained {
  private static final int MAX_ENTRIES = 20_000;
  private static final Pattern CLASS_FILE =
      Pattern.compile("(\\w+)\\.(java|kt|scala|groovy|class)");

  private SelfContained() {}

  static boolean holdsFor(List<JavaSource> sources, Path workspace) {
    return importNoLibrary(sources) && nameNothingElseIn(workspace, sources);
  }

  private static boolean importNoLibrary(List<JavaSource> sources) {
    Set<String> packages = new HashSet<>();
    ModuleLayer.boot().modules().forEach(module -> packages.addAll(module.getPackages()));
    sources.forEach(file -> packages.add(file.packageName));
    return sources.stream()
        .flatMap(file -> file.imports.stream())
        .distinct()
        .allMatch(name -> packages.contains(name.replaceFirst("\\.[A-Z*].*", "")));
  }

  /** A class of the same package needs no import, and may be in a jar or under another root. */
  private static boolean nameNothingElseIn(Path workspace, List<JavaSource> sources) {
    Set<String> declared = new HashSet<>();
    sources.forEach(file -> declared.addAll(file.types));
    Set<String> others = new HashSet<>();
    Deque<File> waiting = new ArrayDeque<>(List.of(workspace.toFile()));
    for (int seen = 0; !waiting.isEmpty(); seen++) {
      File next = waiting.remove();
      Matcher named = CLASS_FILE.matcher(next.getName());
      if (seen > MAX_ENTRIES || next.getName().endsWith(".jar")) {
        return false;
      } else if (named.matches()) {
        others.addAll(List.of(named.group(1), named.group(1) + "Kt"));
      } else {
        File[] entries = next.listFiles((folder, name) -> !SourceIndex.isSkipped(name));
        waiting.addAll(List.of(Objects.requireNonNullElse(entries, new File[0])));
      }
    }
    others.removeAll(declared);
    return sources.stream().noneMatch(file -> file.mentionsAny(others));
  }
}
