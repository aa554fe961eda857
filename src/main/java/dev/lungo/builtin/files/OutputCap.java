package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.SavedOutput;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;

/**
 * Cuts the middle out of a tool result that is too long, and saves the full text to a file that the
 * model can read.
 */
final class OutputCap implements Interceptor {
  /** How far a cut may move back to reach the start of a line. */
  private static final int LINE_REACH = 200;

  private final OutputBudget budget;
  private final SavedOutput saved;

  OutputCap(OutputBudget budget, SavedOutput saved) {
    this.budget = budget;
    this.saved = saved;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    ToolOutput output = next.proceed();
    String text = output.text();
    if (text.length() <= budget.cap()) {
      return output;
    }
    int third = budget.page() / 3;
    int head = Truncation.lineStart(text, 2 * third, LINE_REACH);
    int tail = Truncation.lineStart(text, text.length() - third, LINE_REACH);
    long line = text.chars().limit(head).filter(letter -> letter == '\n').count() + 1;
    String whole;
    try {
      whole = "read_file " + saved.save(text) + " with offset=" + line + " has them";
    } catch (IOException failure) {
      whole = "they could not be saved: " + ErrorMessages.describe(failure);
    }
    return output
        .withText(text.substring(0, head))
        .withNote("[" + (tail - head) + " characters left out; " + whole + "]")
        .withNote(text.substring(tail));
  }
}
