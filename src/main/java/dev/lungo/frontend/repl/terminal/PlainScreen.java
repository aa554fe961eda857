package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.text.StyledLine;
import java.util.List;

/**
 * Writes bare lines, for a dumb terminal or a pipe. A frame is printed as a prompt when it changes.
 */
final class PlainScreen implements Screen {
  private final int columns;
  private String prompt = "";

  PlainScreen(int columns) {
    this.columns = columns;
  }

  @Override
  public LiveFrame.Room room() {
    return new LiveFrame.Room(columns - 1, 24, true);
  }

  /** The user has answered the prompt, and so ended its line. */
  void lineEntered() {
    prompt = "";
  }

  @Override
  public String show(List<StyledLine> finished, LiveFrame live) {
    String wanted = String.join("\n", live.rows().stream().map(StyledLine::text).toList());
    if (finished.isEmpty() && wanted.equals(prompt)) {
      return "";
    }
    StringBuilder out = new StringBuilder(prompt.isEmpty() ? "" : "\n");
    finished.forEach(line -> out.append(line.text()).append('\n'));
    prompt = wanted;
    return out.append(prompt).toString();
  }
}
