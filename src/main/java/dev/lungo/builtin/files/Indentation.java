package dev.lungo.builtin.files;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the model's indentation turns into the file's. Every line moves by the same number of
 * columns, so each stays in its block.
 *
 * @param tab how many columns a tab stands for
 */
record Indentation(int tab, int columns, boolean useTabs) {
  private static final List<Integer> TAB_WIDTHS = List.of(4, 2, 8, 3);

  /** A shift that turns every sent line into the real one, preferably one of zero columns. */
  static Optional<Indentation> of(List<String> sent, List<String> real, String file, String now) {
    boolean useTabs =
        Stream.concat(real.stream(), Stream.concat(file.lines(), now.lines()))
            .filter(line -> !line.isBlank() && width(line, 2) > 1)
            .findFirst()
            .orElse("")
            .startsWith("\t");
    // A model that indents by four spaces does not mean two tabs by them.
    boolean byFour =
        useTabs
            && Stream.concat(sent.stream(), now.lines()).allMatch(line -> width(line, 4) % 4 == 0);
    Indentation best = null;
    for (int tab : TAB_WIDTHS) {
      Set<Integer> shifts = new HashSet<>();
      for (int at = 0; at < sent.size(); at++) {
        if (!sent.get(at).isBlank()) {
          shifts.add(width(real.get(at), tab) - width(sent.get(at), tab));
        }
      }
      boolean better =
          best == null || (shifts.contains(0) && best.columns() != 0 && !(byFour && tab < 4));
      if (shifts.size() == 1 && better) {
        best = new Indentation(tab, shifts.iterator().next(), useTabs);
      }
    }
    return Optional.ofNullable(best);
  }

  /** The file's form of an indentation that was sent. Empty if it would lie left of the margin. */
  Optional<String> fit(String sent) {
    int width = width(sent, tab) + columns;
    int tabs = useTabs ? width / tab : 0;
    return width < 0
        ? Optional.empty()
        : Optional.of(
            "\t".repeat(tabs)
                + " ".repeat(width - tabs * tab)
                + sent.substring(leading(sent).length()));
  }

  /** The spaces and tabs that a line starts with. */
  static String leading(String line) {
    int end = 0;
    while (end < line.length() && " \t".indexOf(line.charAt(end)) >= 0) {
      end++;
    }
    return line.substring(0, end);
  }

  private static int width(String line, int tab) {
    return leading(line).chars().map(letter -> letter == '\t' ? tab : 1).sum();
  }
}
