package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.Quantities;
import java.util.ArrayList;
import java.util.List;

/** Prints the receipt that ends a turn. */
final class ReceiptView {
  private static final int LABEL = 9;

  private ReceiptView() {}

  static void print(AgentEvent.TurnEnded ended, Scrollback out) {
    boolean answered = ended.outcome() instanceof Outcome.Answered;
    String headline = Summaries.headline(ended);
    int label = ended.outcome().label().length();
    out.gap();
    out.printFacts(
        TextStyle.DIM.of("  -- "),
        (answered ? TextStyle.GOOD : TextStyle.BAD)
            .of(headline.substring(0, label))
            .plus(TextStyle.DIM.of(headline.substring(label))));
    if (!answered && !(ended.outcome() instanceof Outcome.Interrupted)) {
      String reason = Summaries.reason(ended.outcome());
      out.say(reason, TextStyle.BAD);
      if (reason.contains(" answered 401")) {
        out.say("/login sets a key, and keeps the conversation.", TextStyle.DIM);
      }
    }
    Receipt receipt = ended.receipt();
    List<StyledLine> changes = changes(receipt, out.columns() - Scrollback.INDENT.width() - LABEL);
    List<String> rows = Summaries.receipt(receipt);
    for (int at = 0; at < rows.size(); at++) {
      String row = rows.get(at);
      StyledLine lead = Scrollback.INDENT.plus(TextStyle.DIM.of(row.substring(0, LABEL)));
      StyledLine text =
          at < changes.size() ? changes.get(at) : style(row, receipt).of(row.substring(LABEL));
      out.print(text.hang(lead, out.columns()));
    }
    if (!receipt.changes().isEmpty()) {
      String files = Quantities.count(receipt.changes().size(), "file");
      out.say("/diff to review · /undo restores " + files, TextStyle.DIM);
    }
  }

  /** The receipt's first rows as a table. A path that is too long loses its start. */
  private static List<StyledLine> changes(Receipt receipt, int columns) {
    List<StyledLine> paths = new ArrayList<>();
    List<StyledLine> sizes = new ArrayList<>();
    List<Receipt.Change> listed = receipt.changes().stream().limit(Summaries.MAX_CHANGES).toList();
    int width = listed.stream().mapToInt(one -> Summaries.extent(one).length()).max().orElse(0);
    for (Receipt.Change change : listed) {
      paths.add(StyledLine.of(change.path()));
      StyledLine size = DiffView.counts(Summaries.extent(change));
      sizes.add(change.byShell() ? size.padTo(width).plus(TextStyle.DIM.of("  by shell")) : size);
    }
    return DiffView.fileTable(paths, sizes, columns);
  }

  private static TextStyle style(String row, Receipt receipt) {
    if (!row.startsWith("last run")) {
      return row.startsWith("warning") || row.startsWith("refused")
          ? TextStyle.BAD
          : TextStyle.PLAIN;
    }
    Receipt.Check check = receipt.lastCheck();
    if (check == null || check.stale()) {
      return TextStyle.NOTABLE;
    }
    return check.passed() ? TextStyle.GOOD : TextStyle.BAD;
  }
}
