package dev.lungo.context.repomap;

import dev.lungo.platform.syntax.Outline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The identifiers and declarations of one source file.
 *
 * @param stamp changes whenever the file does
 * @param words the hash of each identifier in it, once
 * @param symbols null until it has been parsed
 */
record SourceSummary(String path, long stamp, int[] words, @Nullable List<Outline.Symbol> symbols) {
  private static final int MAX_WORDS = 4000;
  private static final int MAX_SYMBOLS = 300;
  private static final int MINIFIED_LINE = 300;
  private static final List<String> COMMENTS = List.of("* ", "/*", "//", "# ");
  private static final List<String> IMPORTS =
      List.of("import ", "from ", "} from ", "use ", "pub use ", "using ", "#include", "\"");

  /** Appended to a word that occurs in an import. */
  private static final char IMPORTED = '<';

  private static final Pattern TEST =
      Pattern.compile("(?:^|[/._-])(?:tests?|spec|testdata|examples?)[/._-]|(?:Tests?|IT)\\.");

  /** Reads the identifiers outside comments, which is far quicker than parsing. */
  static SourceSummary scan(String path, long stamp, String text) {
    if (text.length() > MINIFIED_LINE * (text.lines().count() + 2)) {
      return new SourceSummary(path, stamp, new int[0], List.of());
    }
    Set<Integer> words = new HashSet<>();
    text.lines()
        .map(String::strip)
        .filter(line -> !startsWith(line, COMMENTS))
        .forEach(line -> scan(line, words));
    return new SourceSummary(
        path, stamp, words.stream().limit(MAX_WORDS).mapToInt(word -> word).toArray(), null);
  }

  private static void scan(String line, Set<Integer> words) {
    boolean imports = startsWith(line, IMPORTS) || line.contains("require(");
    int hash = 0;
    for (int at = 0; at <= line.length(); at++) {
      char letter = at < line.length() ? line.charAt(at) : ' ';
      if (Character.isLetterOrDigit(letter) || letter == '_') {
        hash = 31 * hash + letter; // As String.hashCode does.
      } else if (hash != 0) {
        words.add(hash);
        words.add(imports ? 31 * hash + IMPORTED : hash);
        hash = 0;
      }
    }
  }

  private static boolean startsWith(String line, List<String> starts) {
    for (String start : starts) {
      if (line.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  SourceSummary with(List<Outline.Symbol> outline) {
    return new SourceSummary(path, stamp, words, outline.stream().limit(MAX_SYMBOLS).toList());
  }

  /**
   * The word by which other files refer to this one: its name, or its folder's. A lower-case name
   * could be any word, so it counts only in an import.
   */
  String module() {
    List<String> names = List.of(path.split("/"));
    String file = names.get(names.size() - 1);
    String stem = file.substring(0, file.lastIndexOf('.'));
    boolean byFolder =
        file.endsWith(".go") || List.of("index", "mod", "lib", "__init__").contains(stem);
    String name = byFolder && names.size() > 1 ? names.get(names.size() - 2) : stem;
    String word = name.substring(Math.max(name.lastIndexOf('-'), name.lastIndexOf('.')) + 1);
    return word.chars().anyMatch(Character::isUpperCase) ? word : word + IMPORTED;
  }

  boolean isTest() {
    return TEST.matcher(path).find();
  }
}
