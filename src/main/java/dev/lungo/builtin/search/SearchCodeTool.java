package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileSource;
import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.builtin.files.PathResolver;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.document.LineReader;
import dev.lungo.platform.document.Notebook;
import dev.lungo.platform.files.GlobArgument;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.tree.BoundedResults;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@code search_code} tool. It walks the files, filters them and collects the matching lines.
 */
final class SearchCodeTool implements Tool.Planner<SearchCodeTool.Args> {
  private static final int MAX_CONTEXT = 20;
  private static final int MAX_SECONDS = 30;

  /** Applies when a folder is searched, so that one file does not crowd out the others. */
  private static final int MAX_MATCHES_PER_FILE = 20;

  private final PathResolver paths;
  private final OutputBudget budget;
  private final UnaryOperator<String> mask;
  private final TrigramCache cache = new TrigramCache();

  record Args(
      String pattern,
      @Nullable String path,
      @Nullable String glob,
      @Doc("Lines around each match.") @Nullable Integer context,
      @Nullable Boolean namesOnly) {}

  SearchCodeTool(PathResolver paths, OutputBudget budget, UnaryOperator<String> mask) {
    this.paths = paths;
    this.budget = budget;
    this.mask = mask;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    SearchQuery query = SearchQuery.of(args.pattern());
    PathResolver.ResolvedPath resolved = paths.resolve(args.path());
    GlobArgument globs = GlobArgument.of(args.glob(), resolved.name());
    return new Action(
        new Effect.Read(resolved.file()),
        call -> {
          try (FileSource source = paths.open(resolved, turn.cancellation())) {
            return ToolOutput.ok(new Search(args, query, globs, source, turn.cancellation()).run());
          }
        });
  }

  /** One search, which visits files on several threads. */
  private final class Search extends SkipTracker {
    private final Args args;
    private final SearchQuery query;
    private final GlobArgument globs;
    private final FileSource source;
    private final Cancellation cancellation;
    private final LineMatches matches;
    private final BytePrefilter prefilter;
    private final Queue<byte[]> buffers = new ConcurrentLinkedQueue<>();
    private final boolean filtered;
    private final int maxChars = budget.listing();
    private final BoundedResults<String> found = new BoundedResults<>(maxChars);
    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_SECONDS);
    private final BooleanSupplier stopped = this::isStopped;

    Search(
        Args args,
        SearchQuery query,
        GlobArgument globs,
        FileSource source,
        Cancellation cancellation) {
      this.args = args;
      this.query = query;
      this.globs = globs;
      this.source = source;
      this.cancellation = cancellation;
      int context = Math.min(MAX_CONTEXT, Objects.requireNonNullElse(args.context(), 0));
      matches = new LineMatches(query, context, mask, stopped);
      prefilter = new BytePrefilter(query.required());
      filtered = source.isOnDisk() && source.top().isFolder();
    }

    String run() throws ToolException, IOException, InterruptedException {
      Path top = source.top().path();
      boolean complete = true;
      if (source.top().isFile() && top.toString().toLowerCase(Locale.ROOT).endsWith(".pdf")) {
        searchPages(top);
      } else {
        if (filtered) {
          cache.begin(top);
        }
        complete = source.walk(cancellation, this) && !isStopped();
      }
      cancellation.check();
      List<String> files = found.values();
      String none =
          args.pattern().contains("\\n") || args.pattern().contains("\n")
              ? "No matches. A match cannot span lines."
              : args.pattern().contains("\\|")
                  ? "No matches. For alternatives write |, with no backslash."
                  : "No matches.";
      return (files.isEmpty() ? none : String.join("\n", files))
          + (found.hasMore() ? "\n[More files match. Narrow the search, or set names_only.]" : "")
          + remarks(files.isEmpty(), complete);
    }

    @Override
    public boolean visit(FileTree.Entry entry) throws IOException {
      if (entry.ignored()) {
        noteIgnored(entry);
        return false;
      } else if (found.isPast(entry.relative()) || isStopped()) {
        return false;
      } else if (entry.isFolder()) {
        return !globs.excludes(entry.relative());
      } else if (!entry.isFile() || !globs.matches(entry.relative())) {
        return false;
      } else if (Notebook.isNotebook(entry.relative())) {
        synchronized (this) {
          // One notebook at a time, since each is loaded whole. The filters see only its raw JSON,
          // not its cells, so they are skipped.
          search(entry);
        }
      } else if (!filtered || mayMatch(entry)) {
        search(entry);
      }
      return false;
    }

    /**
     * Tries the cached trigram filter, then the raw bytes. Both are far cheaper than a full search.
     */
    private boolean mayMatch(FileTree.Entry file) throws IOException {
      byte[] buffer = Objects.requireNonNullElseGet(buffers.poll(), () -> new byte[1 << 16]);
      try {
        if (file.size() <= TrigramFilter.MAX_BYTES
            && !cache.of(file, source, buffer).allows(query.required())) {
          return false;
        }
        try (InputStream in = source.open(file)) {
          return prefilter.mayMatch(in, buffer, stopped);
        }
      } finally {
        buffers.add(buffer);
      }
    }

    private void search(FileTree.Entry file) throws IOException {
      try (InputStream in = source.open(file)) {
        byte[] head = in.readNBytes(LineReader.HEAD);
        if (!TextEncodings.isBinary(head, head.length)) {
          report(
              file.relative(),
              oneLine(source.name(file)),
              LineReader.of(file.relative(), head, in),
              SecretFiles.kind(file.name()).isPresent() ? SecretFiles::nameOnly : line -> line);
        } else if (source.top().isFile()) {
          throw new IOException(source.name(file) + " is a binary file.");
        }
      }
    }

    /** A PDF is slow to decode, so it is searched only when it is named. */
    private void searchPages(Path pdf) throws ToolException, IOException, InterruptedException {
      List<String> pages = DocumentReader.pages(pdf, cancellation);
      for (int page = 1; page <= pages.size(); page++) {
        LineReader lines = LineReader.of(pages.get(page - 1));
        report(Integer.toString(1_000_000 + page), "page " + page, lines, line -> line);
      }
    }

    private void report(String rank, String heading, LineReader lines, UnaryOperator<String> view)
        throws IOException {
      int max = source.top().isFile() ? Integer.MAX_VALUE : MAX_MATCHES_PER_FILE;
      String text =
          matches.in(lines, view, Boolean.TRUE.equals(args.namesOnly()) ? 0 : max, maxChars);
      if (text != null) {
        found.add(rank, heading + text, heading.length() + text.length() + 1);
      }
    }

    private boolean isStopped() {
      return cancellation.isCancelled() || System.nanoTime() - deadline > 0;
    }
  }
}
