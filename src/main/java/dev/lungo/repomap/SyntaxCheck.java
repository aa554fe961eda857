package dev.lungo.repomap;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.syntax.Grammar;
import dev.lungo.syntax.Parsers;
import dev.lungo.syntax.SyntaxErrors;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.workspace.TextFile;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names, in the result of an edit, the syntax errors that it brought in. */
public final class SyntaxCheck implements Interceptor {
  private final Parsers parsers;

  public SyntaxCheck(Parsers parsers) {
    this.parsers = parsers;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    ToolOutput output = next.proceed();
    if (output.status() != ToolOutput.Status.OK
        || !(invocation.plannedEffect().orElse(null) instanceof Effect.Edit edit)) {
      return output;
    }
    Charset charset = edit.charset();
    Grammar grammar = Grammar.ofFile(edit.path().toString()).orElse(null);
    if (charset == null || grammar == null) {
      return output;
    }
    List<String> errors =
        SyntaxErrors.broughtIn(
            parsers, grammar, text(edit.before(), charset), text(edit.after(), charset));
    return errors.isEmpty()
        ? output
        : output.withNote(
            "Saved, but it seems to have a new syntax error:\n" + String.join("\n", errors));
  }

  private static String text(byte @Nullable [] bytes, Charset charset) {
    return bytes == null ? "" : TextFile.of(bytes, charset).text();
  }
}
