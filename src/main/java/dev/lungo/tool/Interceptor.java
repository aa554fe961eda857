package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import java.io.IOException;

/** Wraps every tool call, to check it, record it or change its result. */
@FunctionalInterface
public interface Interceptor {
  /** Passes every call on unchanged. A feature that is switched off returns this. */
  Interceptor NONE = (invocation, next) -> next.proceed();

  /**
   * Marks the place in the list where a call has been allowed. Calls that must all run, or none of
   * them, wait there for each other.
   */
  Interceptor ALLOWED = (invocation, next) -> next.proceed();

  /** Answers the call itself, or passes it on to {@code next}. */
  ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException;

  /**
   * Is told of a call whose reply still streams, and must not block. A long call is announced first
   * with only its path. It may never run.
   */
  default void expect(String tool, JsonNode arguments) {}

  /** The remaining interceptors and the tool. Their errors come back as a failed output. */
  @FunctionalInterface
  interface Next {
    ToolOutput proceed() throws InterruptedException;
  }
}
