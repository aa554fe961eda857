package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A text broken into rows between its words, which knows where each of its positions is drawn. */
final class WrappedText {
  private final List<StyledLine> rows = new ArrayList<>();

  /** The index in the drawn text at which each row begins. */
  private final List<Integer> starts = new ArrayList<>();

  /** A place in a row, as an index of the row's text and as a column of the screen. */
  record Place(int row, int index, int column) {}

  WrappedText(String text, int columns) {
    int start = 0;
    for (String line : drawn(text).split("\n", -1)) {
      for (StyledLine row : StyledLine.of(line).foldAtWords(columns)) {
        rows.add(row);
        starts.add(start);
        start += row.text().length();
      }
      start++;
    }
  }

  List<StyledLine> rows() {
    return rows;
  }

  /** Where the cursor is when this much of the text stands before it. */
  Place after(String beginning) {
    int offset = drawn(beginning).length();
    int found = Collections.binarySearch(starts, offset);
    int row = found >= 0 ? found : -found - 2;
    int index = Math.min(offset - starts.get(row), rows.get(row).text().length());
    return new Place(row, index, rows.get(row).part(0, index).width());
  }

  private static String drawn(String text) {
    return PlainText.strip(text).replace("\t", " ".repeat(StyledLine.width('\t')));
  }
}
