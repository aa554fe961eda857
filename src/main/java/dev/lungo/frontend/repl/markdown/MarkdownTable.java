package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A table, which is laid out once all its rows are known. No word or number is ever split. */
final class MarkdownTable {
  private static final Pattern BETWEEN_CELLS = Pattern.compile("(?<!\\\\)\\|");
  private static final Pattern RULE_CELL = Pattern.compile(":?-+:?");
  private static final StyledLine GAP = StyledLine.spaces(2);

  /** A column is never wrapped narrower than this. The table is shown as labelled rows instead. */
  private static final int MIN_COLUMNS = 12;

  private final List<String> rule;
  private final List<List<StyledLine>> rows = new ArrayList<>();

  MarkdownTable(String header, String rule) {
    this.rule = cells(rule);
    add(header);
  }

  /** Whether a line is the one of dashes that stands below a table's header. */
  static boolean isRule(String line) {
    return line.contains("|") && cells(line).stream().allMatch(RULE_CELL.asMatchPredicate());
  }

  /** Adds a row. Extra cells are joined to the last column, so that nothing is lost. */
  void add(String line) {
    List<String> cells = cells(line);
    List<StyledLine> row = new ArrayList<>();
    for (int at = 0; at < rule.size(); at++) {
      int end = at + 1 == rule.size() ? cells.size() : at + 1;
      String cell = at < cells.size() ? String.join(" | ", cells.subList(at, end)) : "";
      row.add(new InlineMarkup(cell).line().in(rows.isEmpty() ? TextStyle.BOLD : TextStyle.PLAIN));
    }
    rows.add(row);
  }

  int size() {
    return rows.size() - 1;
  }

  List<StyledLine> layOut(int columns) {
    int[] widths = new int[rule.size()];
    int[] least = new int[rule.size()];
    for (List<StyledLine> row : rows) {
      for (int at = 0; at < widths.length; at++) {
        StyledLine cell = row.get(at);
        widths[at] = Math.max(widths[at], Math.min(cell.width(), columns + 1));
        for (StyledLine piece : cell.wrap(MIN_COLUMNS)) {
          least[at] = Math.max(least[at], piece.width());
        }
      }
    }
    int room = columns - GAP.width() * (widths.length - 1);
    if (Arrays.stream(least).sum() > room) {
      return labelled(columns);
    }
    for (int over = Arrays.stream(widths).sum() - room; over > 0; over--) {
      int loosest = 0;
      for (int at = 0; at < widths.length; at++) {
        loosest = widths[at] - least[at] > widths[loosest] - least[loosest] ? at : loosest;
      }
      widths[loosest]--;
    }
    return grid(widths);
  }

  private List<StyledLine> grid(int[] widths) {
    List<StyledLine> lines = new ArrayList<>(gridRow(rows.get(0), widths));
    lines.add(
        StyledLine.join(
            GAP,
            Arrays.stream(widths).mapToObj(width -> TextStyle.DIM.of("─".repeat(width))).toList()));
    rows.subList(1, rows.size()).forEach(row -> lines.addAll(gridRow(row, widths)));
    return lines;
  }

  private List<StyledLine> gridRow(List<StyledLine> row, int[] widths) {
    List<List<StyledLine>> wrapped = new ArrayList<>();
    for (int at = 0; at < widths.length; at++) {
      wrapped.add(row.get(at).wrap(widths[at]));
    }
    List<StyledLine> lines = new ArrayList<>();
    int height = wrapped.stream().mapToInt(List::size).max().orElse(0);
    for (int depth = 0; depth < height; depth++) {
      List<StyledLine> cells = new ArrayList<>();
      for (int at = 0; at < widths.length; at++) {
        StyledLine piece =
            depth < wrapped.get(at).size() ? wrapped.get(at).get(depth) : StyledLine.EMPTY;
        cells.add(align(piece, widths[at], rule.get(at)));
      }
      StyledLine line = StyledLine.join(GAP, cells);
      lines.add(line.part(0, line.text().stripTrailing().length()));
    }
    return lines;
  }

  private static StyledLine align(StyledLine piece, int width, String rule) {
    int spare = width - piece.width();
    int before = rule.endsWith(":") ? spare / (rule.startsWith(":") ? 2 : 1) : 0;
    return StyledLine.spaces(before).plus(piece).padTo(width);
  }

  private List<StyledLine> labelled(int columns) {
    List<StyledLine> lines = new ArrayList<>();
    for (List<StyledLine> row : rows.subList(Math.min(1, size()), rows.size())) {
      if (!lines.isEmpty()) {
        lines.add(StyledLine.EMPTY);
      }
      for (int at = 0; at < row.size(); at++) {
        lines.addAll(rows.get(0).get(at).plus(": ").plus(row.get(at)).wrap(columns));
      }
    }
    return lines;
  }

  private static List<String> cells(String line) {
    String inner = line.strip().replaceAll("^\\||(?<!\\\\)\\|$", "");
    return Arrays.stream(BETWEEN_CELLS.split(inner, -1))
        .map(cell -> cell.strip().replace("\\|", "|"))
        .toList();
  }
}
