package dev.lungo.context.repomap;

import dev.lungo.platform.syntax.Outline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the declarations that most other files use. A name such as {@code get} is everywhere, so it
 * counts only in files that also name its class or module.
 */
final class SymbolRanking {
  private static final double TEST_WEIGHT = 0.1;
  private static final double BASE_USES = 0.1;

  /** A constructor is named wherever its class is, used or not. */
  private static final double CONSTRUCTOR_WEIGHT = 0.15;

  private final List<SourceSummary> sources;
  private final NameMentions mentions;
  private final Map<String, Long> declarers;

  private record Entry(int file, Outline.Symbol symbol, @Nullable Entry owner, double score) {}

  SymbolRanking(List<SourceSummary> sources) {
    this.sources = sources;
    mentions =
        new NameMentions(
            sources,
            sources.stream()
                .flatMap(
                    source ->
                        Stream.concat(
                            Stream.of(source.module()),
                            symbols(source).map(Outline.Symbol::name))));
    declarers =
        sources.stream()
            .flatMap(
                source ->
                    symbols(source)
                        .filter(symbol -> symbol.depth() == 0)
                        .map(Outline.Symbol::name)
                        .distinct())
            .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
  }

  /**
   * The indexes of the sources, ordered by how many other files mention their module, most first.
   */
  static List<Integer> byImports(List<SourceSummary> sources) {
    List<String> modules = sources.stream().map(SourceSummary::module).toList();
    NameMentions mentions = new NameMentions(sources, modules.stream());
    Map<String, Long> alike =
        modules.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    double[] scores = new double[sources.size()];
    for (int at = 0; at < scores.length; at++) {
      String module = modules.get(at);
      scores[at] =
          weight(sources.get(at))
              * mentions.count(module, module, at)
              / alike.getOrDefault(module, 1L);
    }
    return IntStream.range(0, scores.length)
        .boxed()
        .sorted(Comparator.comparingDouble(at -> -scores[at]))
        .toList();
  }

  /** Renders the highest-ranked signatures within {@code budget} characters, grouped by file. */
  String render(int budget, UnaryOperator<String> display) {
    List<Entry> entries = new ArrayList<>();
    for (int file = 0; file < sources.size(); file++) {
      entries.addAll(score(file));
    }
    entries.sort(Comparator.comparingDouble(entry -> -entry.score()));

    Map<String, Set<Outline.Symbol>> chosen = new TreeMap<>();
    for (Entry entry : entries) {
      String heading = display.apply(sources.get(entry.file()).path()) + "\n";
      Set<Outline.Symbol> shown = chosen.getOrDefault(heading, Set.of());
      List<Outline.Symbol> needed =
          Stream.iterate(entry, Objects::nonNull, Entry::owner)
              .map(Entry::symbol)
              .filter(symbol -> !shown.contains(symbol))
              .toList();
      budget -= shown.isEmpty() ? heading.length() : 0;
      budget -= needed.stream().mapToInt(symbol -> symbol.render().length()).sum();
      if (budget < 0) {
        break;
      }
      chosen.computeIfAbsent(heading, unused -> new LinkedHashSet<>()).addAll(needed);
    }

    StringBuilder text = new StringBuilder();
    chosen.forEach(
        (heading, symbols) -> {
          text.append(heading);
          symbols.stream()
              .sorted(
                  Comparator.comparingInt(Outline.Symbol::line)
                      .thenComparingInt(Outline.Symbol::depth))
              .forEach(symbol -> text.append(symbol.render()));
        });
    return text.toString();
  }

  /** A file's entries. Each counts for less than the one before, so that no file fills the map. */
  private List<Entry> score(int file) {
    SourceSummary source = sources.get(file);
    String module = source.module();
    List<Entry> entries = new ArrayList<>();
    List<Entry> enclosing = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Outline.Symbol symbol : symbols(source).toList()) {
      enclosing.subList(Math.min(symbol.depth(), enclosing.size()), enclosing.size()).clear();
      Entry owner = enclosing.isEmpty() ? null : enclosing.get(enclosing.size() - 1);
      String name = symbol.name();
      double uses;
      if (owner == null) {
        boolean distinct =
            name.contains("_") || name.chars().skip(1).anyMatch(Character::isUpperCase);
        uses = BASE_USES + mentions.count(name, distinct ? name : module, file);
        uses /= declarers.getOrDefault(name, 1L);
      } else {
        String type = owner.symbol().name();
        uses =
            owner.score()
                * (BASE_USES + mentions.count(name, type, file))
                / (1 + mentions.count(type, type, file));
        uses *= name.equals(type) || name.equals("constructor") ? CONSTRUCTOR_WEIGHT : 1;
      }
      Entry entry = new Entry(file, symbol, owner, isPrivate(symbol) ? 0 : uses);
      enclosing.add(entry);
      boolean overload = !seen.add((owner == null ? "" : owner.symbol().name()) + "." + name);
      if (entry.score() > 0 && !overload) {
        entries.add(entry);
      }
    }
    entries.sort(Comparator.comparingDouble(entry -> -entry.score()));
    double weight = weight(source);
    for (int at = 0; at < entries.size(); at++) {
      Entry entry = entries.get(at);
      entries.set(
          at,
          new Entry(
              file, entry.symbol(), entry.owner(), weight * entry.score() / Math.sqrt(1 + at)));
    }
    return entries;
  }

  private static boolean isPrivate(Outline.Symbol symbol) {
    return symbol.signature().startsWith("private ")
        || symbol.name().startsWith("_")
        || symbol.name().startsWith("#");
  }

  private static double weight(SourceSummary source) {
    return source.isTest() ? TEST_WEIGHT : 1;
  }

  private static Stream<Outline.Symbol> symbols(SourceSummary source) {
    return Stream.ofNullable(source.symbols()).flatMap(List::stream);
  }
}
