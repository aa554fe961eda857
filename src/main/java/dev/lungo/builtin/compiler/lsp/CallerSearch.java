package dev.lungo.builtin.compiler.lsp;

import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.platform.syntax.DeclarationShapes;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files that a change may have broken. A server checks only the files that it is asked
 * about, so these are the ones that mention a declaration which the change altered or removed. A
 * change inside a function's body has none, and is judged fastest.
 */
final class CallerSearch {
  private static final int MAX_CALLERS = 30;
  private static final int MAX_NAMES = 50;

  private final Parsers parsers;

  CallerSearch(Parsers parsers) {
    this.parsers = parsers;
  }

  /** The likeliest callers first: a rare name counts for more than a common one. */
  List<Path> among(Collection<Path> files, List<SourceChange> changes) {
    Set<String> names = new LinkedHashSet<>();
    Set<String> modules = new HashSet<>();
    for (SourceChange change : changes) {
      Map<String, Long> now = declarations(change.file(), change.after());
      declarations(change.file(), change.before())
          .forEach(
              (name, shape) -> {
                if (!shape.equals(now.get(name)) && names.size() < MAX_NAMES) {
                  names.add(name);
                }
              });
      String module = change.file().getFileName().toString().replaceFirst("\\..*", "");
      (change.after() == null ? names : modules).add(module);
    }
    if (names.isEmpty()) {
      return List.of();
    }
    Map<String, List<Path>> mentions = new HashMap<>();
    Set<Path> importers = new HashSet<>();
    for (Path file : files) {
      String text = ProjectState.textOf(file).orElse("");
      for (String name : names) {
        if (mentions(text, name)) {
          mentions.computeIfAbsent(name, unused -> new ArrayList<>()).add(file);
        }
      }
      if (modules.stream().anyMatch(module -> mentions(text, module))) {
        importers.add(file);
      }
    }
    Map<Path, Double> scores = new TreeMap<>();
    for (List<Path> users : mentions.values()) {
      users.forEach(
          file ->
              scores.merge(
                  file, (importers.contains(file) ? 2.0 : 1.0) / users.size(), Double::sum));
    }
    return scores.entrySet().stream()
        .sorted(Map.Entry.<Path, Double>comparingByValue().reversed())
        .limit(MAX_CALLERS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean mentions(String text, String word) {
    for (int at = text.indexOf(word); at >= 0 && !word.isEmpty(); at = text.indexOf(word, at + 1)) {
      int end = at + word.length();
      if ((at == 0 || !Character.isJavaIdentifierPart(text.charAt(at - 1)))
          && (end == text.length() || !Character.isJavaIdentifierPart(text.charAt(end)))) {
        return true;
      }
    }
    return false;
  }

  private Map<String, Long> declarations(Path file, @Nullable String text) {
    return Grammar.ofFile(file.toString())
        .map(
            grammar ->
                DeclarationShapes.of(
                    parsers,
                    grammar,
                    Objects.requireNonNullElse(text, ""),
                    file.endsWith("__init__.py")))
        .orElse(Map.of());
  }
}
