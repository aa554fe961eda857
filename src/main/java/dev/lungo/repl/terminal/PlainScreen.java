package dev.lungo.repl.terminal;

import dev.lungo.repl.text.Line;
import java.util.List;

/** For a dumb terminal or a pipe: bare lines. A frame is a prompt, printed when it is new. */
final class PlainScreen implements Screen {
  private final int columns;
  private String prompt = "";

  PlainScreen(int columns) {
    this.columns = columns;
  }

  @Override
  public Frame.Room room() {
    return new Frame.Room(columns - 1, 24, true);
  }

  /** The user has answered the prompt, and so ended its line. */
  void lineEntered() {
    prompt = "";
  }

  @Override
  public String show(List<Line> finished, Frame live) {
    String wanted = String.join("\n", live.rows().stream().map(Line::text).toList());
    if (finished.isEmpty() && wanted.equals(prompt)) {
      return "";
    }
    StringBuilder out = new StringBuilder(prompt.isEmpty() ? "" : "\n");
    finished.forEach(line -> out.append(line.text()).append('\n'));
    prompt = wanted;
    return out.append(prompt).toString();
  }
}
