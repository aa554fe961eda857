package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.GlobArgument;
import dev.lungo.platform.tree.BoundedResults;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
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
      @Doc("Such as *.{c,h}") @Nullable String glob,
      @Nullable Integer depth) {}

  ListFilesTool(PathResolver paths, OutputBudget budget) {
    this.paths = paths;
    this.budget = budget;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    PathResolver.ResolvedPath resolved = paths.resolve(args.path());
    GlobArgument globs = GlobArgument.of(args.glob(), resolved.file(), resolved.name());
    int defaultDepth = globs.equals(GlobArgument.ALL) ? DEFAULT_DEPTH : Integer.MAX_VALUE;
    int depth = Objects.requireNonNullElse(args.depth(), defaultDepth);
    return new Action(
        new Effect.Read(resolved.file()),
        call -> {
          try (FileSource source = paths.open(resolved, turn.cancellation())) {
            return ToolOutput.ok(list(source, globs, depth, budget.listing(), turn.cancellation()));
          }
        });
  }

  /** Lists one path per line, sorted. If there are too many, the deepest are left out. */
  static String list(
      FileSource source, GlobArgument globs, int depth, int maxChars, Cancellation cancellation)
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
    List<String> found = lines.values().stream().sorted().toList();
    return (found.isEmpty() ? "No files." : String.join("\n", found))
        + (lines.hasMore() ? "\n[There are more. Narrow the path or glob.]" : "")
        + visitor.remarks(lines.hasMore(), complete);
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
