package dev.lungo.frontend.repl.view;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shows the user the errors that the model is told its edits brought in. */
final class EditErrorsView {
  /** One of the compiler feature's headings, and the lines below it. */
  private static final Pattern REPORT =
      Pattern.compile(
          "(?md)^(?:Saved, |Your edits ).*(syntax|compile) error.*:\n((?:(?!Hook: |Saved, ).+\n?)++)");

  private EditErrorsView() {}

  /** Prints the reports in an edit's result or a note to the model, if it has any. */
  static void print(String told, Scrollback out) {
    for (Matcher report = REPORT.matcher(told); report.find(); ) {
      String title = report.group(1).equals("syntax") ? "likely syntax error" : "does not compile";
      out.print(TextStyle.BAD.of("✗ " + title));
      List<StyledLine> errors = StyledLine.split(report.group(2).strip(), TextStyle.PLAIN);
      errors.forEach(error -> out.print(CommandResultView.quote(error, out.columns())));
      out.gap();
    }
  }
}
