package dev.lungo.context.repomap;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Outline;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The {@code outline} tool. It lists the declarations of a file, or draws the map of a folder. */
final class OutlineTool {
  private static final int FOLDER_TOKENS = 2500;

  private final Workspace workspace;
  private final Parsers parsers;
  private final Supplier<MapBuilder> builder;

  private record Args(@Doc("A source file or a folder.") String path) {}

  OutlineTool(Workspace workspace, Parsers parsers, Supplier<MapBuilder> builder) {
    this.workspace = workspace;
    this.parsers = parsers;
    this.builder = builder;
  }

  Tool tool() {
    return Tool.of(
        "outline",
        "Declarations with their line numbers: all of a file's, or a folder's most used.",
        Args.class,
        Tool.Scheduling.READ_ONLY,
        this::plan);
  }

  private Action plan(Args args, Turn turn) throws ToolException, IOException {
    Path path = workspace.resolve(args.path());
    return new Action(
        new Effect.Read(path),
        call ->
            ToolOutput.ok(
                Files.isDirectory(path) ? ofFolder(path, turn.cancellation()) : ofFile(path)));
  }

  private String ofFolder(Path folder, Cancellation cancellation)
      throws IOException, InterruptedException {
    MapBuilder.Survey survey = builder.get().survey(folder, () -> {}, cancellation);
    return survey.paths().isEmpty()
        ? "The folder is empty."
        : builder.get().draw(survey, FOLDER_TOKENS, () -> {}, cancellation);
  }

  private String ofFile(Path file) throws ToolException, IOException {
    String name = workspace.display(file);
    if (name.contains("!/")) {
      throw new ToolException("No outline inside an archive. Use read_file or search_code.");
    } else if (!Files.isRegularFile(file)) {
      throw new ToolException("There is no file or folder " + name + ". Find it with list_files.");
    }
    Grammar grammar =
        Grammar.ofFile(name)
            .orElseThrow(() -> new ToolException("No outline for this language. Use search_code."));
    List<Outline.Symbol> symbols =
        Outline.of(parsers, grammar, TextFile.read(file).orElse(""))
            .orElseThrow(
                () ->
                    new ToolException(
                        "No outline: "
                            + parsers.unavailable(grammar).orElse("the file is too large")
                            + ". Use search_code."));
    return symbols.isEmpty()
        ? "It declares no types or functions."
        : symbols.stream().map(Outline.Symbol::render).collect(Collectors.joining());
  }
}
