package dev.lungo.builtin.compiler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.SyntaxErrors;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the result of an edit the syntax errors that the edit introduced. Source code is parsed
 * by tree-sitter, and each {@link CheckedFormat} by a checker of its own. That happens in the
 * background while the edit is checkpointed and written, which takes about as long.
 */
public final class SyntaxCheck implements Interceptor {
  static final String HEADING = "Saved, but it seems to have a new syntax error, at or before:\n";

  private final Parsers parsers;

  public SyntaxCheck(Parsers parsers) {
    this.parsers = parsers;
  }

  /** Loads the grammar while a call streams, and parses a whole file as soon as it has arrived. */
  @Override
  public void expect(String tool, JsonNode arguments) {
    if (ToolTraits.of(tool).kind() == ToolTraits.Kind.EDIT) {
      String content = arguments.path("content").asText();
      Grammar.ofFile(arguments.path("path").asText())
          .ifPresent(
              grammar -> BackgroundThreads.run("syntax", () -> parsers.hasError(grammar, content)));
    }
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    if (!(invocation.action().effect() instanceof Effect.Edit edit)) {
      return next.proceed();
    }
    Charset charset = edit.charset();
    if (charset == null) {
      return next.proceed();
    }
    CompletableFuture<List<String>> check =
        BackgroundThreads.call(
            "syntax",
            () ->
                newErrors(
                    Workspace.slashed(edit.path()),
                    text(edit.before(), charset),
                    text(edit.after(), charset)));
    ToolOutput output = next.proceed();
    // A check that fails must not make a finished edit look failed.
    List<String> errors =
        output.status() == ToolOutput.Status.OK
            ? check.exceptionally(failure -> List.of()).join()
            : List.of();
    return errors.isEmpty() ? output : output.withNote(HEADING + String.join("\n", errors));
  }

  /** A line for each of the first few errors that a change brings into a file. */
  List<String> newErrors(String path, String before, String after) throws IOException {
    if (path.contains("{{") || path.contains(".qute.")) {
      return List.of(); // The path is that of a template, such as Cookiecutter's.
    }
    CheckedFormat format = CheckedFormat.of(path, after).orElse(null);
    SyntaxProblem problem = format == null ? null : format.broughtIn(before, after).orElse(null);
    if (problem != null) {
      return List.of(problem.describe());
    } else if (format == CheckedFormat.PYTHON && Grammar.ofFile(path).isPresent()) {
      return SyntaxErrors.broughtIn(
          parsers,
          Grammar.PYTHON,
          PythonIndentation.indentContinuations(before),
          PythonIndentation.indentContinuations(after));
    }
    return Grammar.ofFile(path)
        .map(grammar -> SyntaxErrors.broughtIn(parsers, grammar, before, after))
        .orElse(List.of());
  }

  private static String text(byte @Nullable [] bytes, Charset charset) {
    return bytes == null ? "" : TextFile.of(bytes, charset).text();
  }
}
