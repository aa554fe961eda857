package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.tree.BoundedResults;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code list_files} tool. It lists a folder on disk or in an archive. */
final class ListFilesTool implements Tool.Planner<ListFilesTool.Args> {
  private static final int DEFAULT_DEPTH = 2;

  private final PathResolver paths;
  private final OutputBudget budget;

  record Args(
      @Nullable String path,
      @Doc("Like *.{c,h}") @Nullable String glob,
      @Nullable Integer depth,
      @Unlisted @Nullable List<String> exclude,
      @Unlisted @Nullable Integer limit) {}

  ListFilesTool(PathResolver paths, OutputBudget budget) {
    this.paths = paths;
    this.budget = budget;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    FileSelection globs = FileSelection.of(paths, args.path(), args.glob(), args.exclude());
    PathResolver.ResolvedPath resolved = globs.top();
    int given = Objects.requireNonNullElse(args.depth(), 0);
    boolean anyDepth =
        given < 0 || !globs.included().isEmpty() || (globs.hasGlobs() && args.exclude() == null);
    int depth = given > 0 ? given : anyDepth ? Integer.MAX_VALUE : DEFAULT_DEPTH;
    int limit = Objects.requireNonNullElse(args.limit(), 0);
    return new Action(
        new Effect.Read(resolved.file()),
        call -> {
          try (FileSource source = paths.open(resolved, turn.cancellation())) {
            return ToolOutput.ok(
                list(source, globs, depth, limit, budget.listing(), turn.cancellation()));
          }
        });
  }

  /** Whether a line of a listing is just a path. */
  static boolean isEntry(String line) {
    return !line.matches("No files.*|\\[.*]|.* -> .*|.* \\((ignored|not a regular file)\\)");
  }

  /**
   * Lists one path per line, sorted. If there are too many, the deepest are left out.
   *
   * @param limit the most paths, or 0 for as many as fit
   */
  static String list(
      FileSource source,
      FileSelection globs,
      int depth,
      int limit,
      int maxChars,
      Cancellation cancellation)
      throws IOException, InterruptedException {
    BoundedResults<String> lines = new BoundedResults<>(maxChars);
    SkipTracker visitor =
        new SkipTracker() {
          @Override
          protected String name(FileTree.Entry entry) {
            return source.name(entry);
          }

          @Override
          public boolean visit(FileTree.Entry entry) throws IOException {
            int level = depth(entry);
            String rank = (char) level + entry.relative();
            if (lines.isPast(rank) || globs.excludes(entry.relative())) {
              return false;
            } else if (globs.matches(entry.relative())) {
              String line = oneLine(source.name(entry) + mark(entry));
              lines.add(rank, line, line.length() + 1);
            } else if (entry.ignored() && entry.isFolder()) {
              note(Reason.IGNORED, entry);
            } else if (entry.kind() == FileTree.Kind.LINK && Files.isDirectory(entry.path())) {
              note(Reason.LINK, entry);
            }
            return level < depth && !entry.ignored();
          }
        };
    boolean complete = source.walk(cancellation, visitor);
    List<String> found =
        lines.values().stream().limit(limit > 0 ? limit : maxChars).sorted().toList();
    boolean more = lines.hasMore() || found.size() < lines.values().size();
    String none =
        globs.hasGlobs() && depth < Integer.MAX_VALUE
            ? "No files at depth " + depth + " or less."
            : "No files.";
    return (found.isEmpty() ? none : String.join("\n", found))
        + (more ? "\n[There are more. Narrow the path or glob.]" : "")
        + visitor.remarks(more, complete);
  }

  private static String mark(FileTree.Entry entry) throws IOException {
    String kind =
        switch (entry.kind()) {
          case FILE -> "";
          case FOLDER -> "/";
          case LINK -> " -> " + Files.readSymbolicLink(entry.path());
          case SPECIAL -> " (not a regular file)";
        };
    return entry.ignored() ? kind + " (ignored)" : kind;
  }
}
