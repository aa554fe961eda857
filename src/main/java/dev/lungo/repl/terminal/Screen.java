package dev.lungo.repl.terminal;

import dev.lungo.repl.text.Line;
import java.util.List;

/** Works out what to write to a terminal to make it show something. */
interface Screen {
  Frame.Room room();

  /** Adds {@code finished} to the scrollback, and puts {@code live} in place of the last frame. */
  String show(List<Line> finished, Frame live);
}
