package dev.lungo.tool;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;
import java.util.List;

/**
 * A planned call: what it would do, and the code that does it.
 *
 * @param effects at least one; the first is the one to show. An upload, say, also reads a file.
 */
public record Action(List<Effect> effects, Body body) {

  public Action {
    effects = List.copyOf(effects);
  }

  public Action(Effect effect, Body body) {
    this(List.of(effect), body);
  }

  public Effect effect() {
    return effects.get(0);
  }

  /** Carries out a call that has been allowed. */
  @FunctionalInterface
  public interface Body {
    ToolOutput run(Invocation invocation) throws ToolException, IOException, InterruptedException;
  }
}
