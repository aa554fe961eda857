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
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * The {@code outline} tool. It lists the declarations of a file, or the tree and the outer
 * declarations of a folder.
 */
final class OutlineTool {
  private static final int FOLDER_CHARACTERS = 10_000;
  private static final int MAX_FILES = 30_000;
  private static final int MAX_PARSED = 200;
  private static final int MAX_FILE_BYTES = 512 << 10;
  private static final Set<String> THIRD_PARTY =
      Set.of("node_modules", "vendor", "third_party", "venv", "site-packages", "__pycache__");

  private final Workspace workspace;
  private final Parsers parsers;
  private final Map<String, String> environment;

  private record Args(@Doc("A source file or a folder.") String path) {}

  OutlineTool(Workspace workspace, Parsers parsers, Map<String, String> environment) {
    this.workspace = workspace;
    this.parsers = parsers;
    this.environment = environment;
  }

  Tool tool() {
    return Tool.of(
        "outline",
        "Declarations with their line numbers: all of a file's, or a folder's outer ones.",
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
    List<String> paths = list(folder, cancellation);
    if (paths.isEmpty()) {
      return "The folder is empty.";
    }
    StringBuilder text =
        new StringBuilder(
            FolderNode.of(paths)
                .render(
                    workspace.display(folder) + "/", FOLDER_CHARACTERS / 3, true, path -> true));
    List<String> code =
        paths.stream()
            .filter(path -> Grammar.ofFile(path).isPresent())
            .sorted(Comparator.comparingInt(path -> path.split("/").length))
            .toList();
    int done = 0;
    while (done < Math.min(code.size(), MAX_PARSED) && text.length() < FOLDER_CHARACTERS) {
      cancellation.check();
      // With few files there is room for the members of their types too.
      text.append(declarations(folder.resolve(code.get(done++)), code.size() <= 15 ? 1 : 0));
    }
    return done == code.size()
        ? text.toString()
        : text
            + "["
            + Quantities.count(code.size() - done, "more source file")
            + ": outline a subfolder.]";
  }

  /**
   * The sorted paths below a folder, without what git ignores and what the user has hidden. A
   * hidden folder or one with third-party code is not entered, and its path ends in a slash.
   */
  private List<String> list(Path folder, Cancellation cancellation)
      throws IOException, InterruptedException {
    Queue<String> paths = new ConcurrentLinkedQueue<>();
    AtomicInteger seen = new AtomicInteger();
    new FileTree(workspace.root(), environment)
        .walkWithTracked(
            folder,
            cancellation,
            entry -> {
              if (entry.ignored()
                  || seen.incrementAndGet() > MAX_FILES
                  || workspace.isHidden(entry.path())) {
                return false;
              }
              boolean skipped = entry.name().startsWith(".") || THIRD_PARTY.contains(entry.name());
              if (entry.isFile() || (entry.isFolder() && skipped)) {
                paths.add(entry.relative() + (entry.isFile() ? "" : "/"));
              }
              return !skipped;
            });
    return paths.stream().sorted().toList();
  }

  /** Empty for a file that is large, minified or unreadable. */
  private String declarations(Path file, int depth) {
    String source;
    try {
      source = Files.size(file) > MAX_FILE_BYTES ? "" : TextFile.read(file).orElse("");
    } catch (IOException unreadable) {
      return "";
    }
    if (source.length() > 200 * source.lines().count()) {
      return "";
    }
    String symbols =
        Grammar.ofFile(file.toString())
            .flatMap(grammar -> Outline.of(parsers, grammar, source))
            .orElse(List.of())
            .stream()
            .filter(symbol -> symbol.depth() <= depth)
            .limit(30)
            .map(Outline.Symbol::render)
            .collect(Collectors.joining());
    return symbols.isEmpty() ? "" : PlainText.line(workspace.display(file), 400) + "\n" + symbols;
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
        ? "No types or functions were found in it."
        : symbols.stream().map(Outline.Symbol::render).collect(Collectors.joining());
  }
}
