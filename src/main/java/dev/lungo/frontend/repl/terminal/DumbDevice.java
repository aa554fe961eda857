package dev.lungo.frontend.repl.terminal;

import dev.lungo.conversation.UsageException;
import org.jline.terminal.Size;

/** A terminal whose modes cannot be set, as on Windows. It gets plain lines. */
final class DumbDevice implements TerminalDevice {
  @Override
  public boolean showsOutput() {
    return false;
  }

  @Override
  public void set(Input input) {
    if (input == Input.HIDDEN) {
      throw new UsageException(
          "This terminal would show the key as you type it. Set OPENAI_API_KEY, or your provider's"
              + " own variable, and name a model with --model.");
    }
  }

  @Override
  public Size size() {
    return new Size();
  }
}
