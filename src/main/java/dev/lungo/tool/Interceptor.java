package dev.lungo.tool;

import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;

/** Stands around every tool call, to check it, record it or change its result. */
@FunctionalInterface
public interface Interceptor {
  /** Passes every call on. It stands in for a feature that is switched off. */
  Interceptor NONE = (invocation, next) -> next.proceed();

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
}
