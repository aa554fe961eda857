package dev.lungo.tool;

import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;

/** Stands round every tool call, to check it, record it or change its result. */
@FunctionalInterface
public interface Interceptor {

  /** Answers the call itself, or passes it on to {@code next}. */
  ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException;

  /** Hears, without blocking, of a call that may come. The arguments are unfinished JSON. */
  default void expect(String tool, String arguments) {}

  /** The remaining interceptors and the tool. Their errors come back as a failed output. */
  @FunctionalInterface
  interface Next {
    ToolOutput proceed() throws InterruptedException;
  }

  /** The fixed order, from the outermost to the one nearest the tool. */
  enum Stage {
    /** Cuts a result that is too long. */
    CAP,
    /** Hides secrets. */
    MASK,
    HOOKS,
    PERMISSION,
    /** Saves what the call is about to change. */
    CHECKPOINT,
    /** Notes what the call did, for the receipt and the audit log. */
    RECORD,
    /** Adds what the model should know: a folder's instructions, a new syntax error. */
    REMARK
  }
}
