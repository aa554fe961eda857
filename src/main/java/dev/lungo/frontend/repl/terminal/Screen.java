package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.text.StyledLine;
import java.util.List;

/** Works out what to write to a terminal to make it show something. */
interface Screen {
  LiveFrame.Room room();

  /** Adds {@code finished} to the scrollback, and puts {@code live} in place of the last frame. */
  String show(List<StyledLine> finished, LiveFrame live);
}
