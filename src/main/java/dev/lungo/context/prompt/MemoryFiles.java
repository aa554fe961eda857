package dev.lungo.context.prompt;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Facts that the user wants kept, in one Markdown file for the project and one for all projects.
 */
final class MemoryFiles {
  private static final int MAX_CHARACTERS = 8000;

  private final Path project;
  private final Path user;

  /** Whether a fact applies to this project or to all of the user's projects. */
  enum Scope {
    PROJECT,
    USER
  }

  private record Args(
      @Doc("One short fact.") String fact,
      @Doc("project (default), or user for all projects.") @Nullable Scope scope) {}

  MemoryFiles(Path project, Path user) {
    this.project = project;
    this.user = user;
  }

  Path file(Scope scope) {
    return scope == Scope.USER ? user : project;
  }

  /** Both files, for the system prompt. Empty if nothing is remembered. */
  String recall() throws IOException {
    String facts = (text(Scope.USER) + "\n" + text(Scope.PROJECT)).strip();
    return facts.isEmpty() ? "" : "The user asked you to remember:\n" + facts;
  }

  /** Appends, so that neither the user's own edits nor another process's are lost. */
  void add(Scope scope, String fact) throws IOException {
    String line = "- " + PlainText.strip(fact).strip().replaceAll("\\s*\n\\s*", " ");
    Path file = file(scope);
    String old = text(scope);
    if (old.lines().anyMatch(line::equals)) {
      return;
    } else if (old.length() + line.length() > MAX_CHARACTERS) {
      throw new UsageException(file + " is full (8,000 characters). Shorten it, then try again.");
    }
    PrivateFiles.folder(file.resolveSibling(""));
    String gap = old.isEmpty() || old.endsWith("\n") ? "" : "\n";
    Files.writeString(
        file, gap + line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /**
   * The {@code remember} tool. Saving a fact for all projects needs permission, since one project's
   * text could otherwise influence the others.
   */
  Tool tool(UnaryOperator<String> mask) {
    return Tool.of(
        "remember",
        "Keep a fact for later sessions. Only when the user asks you to.",
        Args.class,
        (args, turn) -> {
          Scope scope = Objects.requireNonNullElse(args.scope(), Scope.PROJECT);
          String fact = mask.apply(args.fact());
          Effect effect =
              scope == Scope.USER
                  ? new Effect.External("user", "remember for all projects: " + fact, false, "")
                  : new Effect.Internal(fact);
          return new Action(
              effect,
              call -> {
                add(scope, fact);
                return ToolOutput.ok("Remembered.");
              });
        });
  }

  private String text(Scope scope) throws IOException {
    return file(scope).toFile().isFile() ? FrontMatter.readText(file(scope)) : "";
  }
}
