package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileEncoding;
import dev.lungo.builtin.files.FileEncodings;
import dev.lungo.builtin.files.FileSelection;
import dev.lungo.builtin.files.FileSource;
import dev.lungo.builtin.files.FileTools;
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
import dev.lungo.platform.document.ZipArchive;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.tree.BoundedResults;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.StringJoiner;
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

  private final FileTools fileTools;
  private final PathResolver paths;
  private final OutputBudget budget;
  private final UnaryOperator<String> mask;
  private final TrigramCache cache;

  record Args(
      String pattern,
      @Nullable String path,
      @Nullable String glob,
      @Nullable Integer context,
      @Nullable Boolean namesOnly,
      @Unlisted @Nullable Boolean ignoreCase,
      @Unlisted @Nullable Boolean literal,
      @Unlisted @Nullable List<String> exclude,
      @Unlisted @Nullable Integer limit,
      @Unlisted @Nullable Integer offset,
      @Unlisted @Nullable Boolean multiline) {}

  SearchCodeTool(FileTools fileTools, TrigramCache cache, UnaryOperator<String> mask) {
    this.cache = cache;
    this.fileTools = fileTools;
    paths = fileTools.paths();
    budget = fileTools.budget();
    this.mask = mask;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    List<PatternReadings.Reading> readings =
        PatternReadings.of(
            args.pattern(),
            Boolean.TRUE.equals(args.literal()),
            Boolean.TRUE.equals(args.ignoreCase()));
    FileSelection globs = fileTools.select(args.path(), args.glob(), args.exclude());
    PathResolver.ResolvedPath resolved = globs.top();
    return new Action(
        new Effect.Read(resolved.file()),
        call -> {
          try (FileSource source = paths.openFileOrClass(resolved, turn)) {
            ToolOutput first = null;
            for (PatternReadings.Reading reading : readings) {
              Search search = new Search(args, reading.query(), globs, source, turn);
              ToolOutput output = source.withNote(ToolOutput.ok(search.run()));
              output = reading.note().isEmpty() ? output : output.withNote(reading.note());
              if (!search.found.values().isEmpty() || search.isStopped()) {
                return output;
              }
              first = first == null ? output : first;
            }
            return Objects.requireNonNull(first);
          }
        });
  }

  private static boolean isPdf(String path) {
    return path.regionMatches(true, path.length() - 4, ".pdf", 0, 4);
  }

  /** One search, which visits files on several threads. */
  private final class Search extends SkipTracker {
    private final Args args;
    private final boolean multiline;
    private final int offset;
    private final SearchQuery query;
    private final FileSelection globs;
    private final FileSource source;
    private final Cancellation cancellation;
    private final FileEncodings encodings;
    private final LineMatches matches;
    private final BytePrefilter prefilter;
    private final Queue<byte[]> buffers = new ConcurrentLinkedQueue<>();
    private final boolean filtered;
    private final int maxChars = budget.listing();
    private final BoundedResults<String> found = new BoundedResults<>(maxChars);
    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_SECONDS);
    private final BooleanSupplier stopped = this::isStopped;
    private volatile boolean anySelected;

    Search(Args args, SearchQuery byLine, FileSelection globs, FileSource source, Turn turn)
        throws ToolException {
      this.args = args;
      multiline = Boolean.TRUE.equals(args.multiline());
      offset = Math.max(0, Objects.requireNonNullElse(args.offset(), 0));
      query = multiline ? byLine.acrossLines() : byLine;
      this.globs = globs;
      this.source = source;
      cancellation = turn.cancellation();
      encodings = paths.encodings(turn);
      int context = Math.min(MAX_CONTEXT, Objects.requireNonNullElse(args.context(), 0));
      matches = new LineMatches(query, context, mask, stopped);
      prefilter = new BytePrefilter(query.required());
      filtered = source.isOnDisk() && source.top().isFolder();
    }

    String run() throws ToolException, IOException, InterruptedException {
      Path top = source.top().path();
      boolean complete = true;
      if (source.top().isFile() && isPdf(top.toString())) {
        searchPages(top);
      } else if (source.top().isFile() && DocumentReader.isOfficeFile(top)) {
        String text = DocumentReader.officeText(top, cancellation);
        complete = !text.endsWith(DocumentReader.CUT_NOTE);
        report("", oneLine(name(source.top())), LineReader.of(text), line -> line);
      } else {
        if (filtered) {
          cache.begin(top);
        }
        complete = source.walk(cancellation, this) && !isStopped();
      }
      cancellation.check();
      List<String> files = found.values();
      String none = "No matches.";
      if (!anySelected && globs.hasGlobs() && source.top().isFolder()) {
        none = "No matches: the glob selects no file.";
      } else if (!multiline && args.pattern().matches("(?s).*(\\\\n|\n).*")) {
        none = "No matches. A match spans lines only with multiline=true.";
      }
      return (files.isEmpty() ? none : page(files))
          + (found.hasMore() ? "\n[More files match. Narrow the search, or set names_only.]" : "")
          + remarks(found.hasMore(), complete);
    }

    /** The matching lines, or names, that the call's offset and limit select. */
    private String page(List<String> files) {
      int limit = Objects.requireNonNullElse(args.limit(), 0);
      long last = limit > 0 ? (long) offset + limit : Long.MAX_VALUE;
      StringJoiner page =
          new StringJoiner("\n").setEmptyValue("One result holds no matches past that offset.");
      int seen = 0;
      for (String file : files) {
        List<String> lines = List.of(file.split("\n"));
        int first = seen + 1;
        seen += lines.size() == 1 ? 1 : 0;
        StringBuilder kept = new StringBuilder(lines.get(0));
        for (String line : lines.subList(1, lines.size())) {
          seen += line.matches("(?s)\\d+:.*") ? 1 : 0;
          kept.append((seen > offset || first > offset) && seen <= last ? "\n" + line : "");
        }
        if (seen > offset && first <= last) {
          page.add(kept);
        }
      }
      return page + (seen > last ? "\n[There are more, past your limit.]" : "");
    }

    @Override
    protected String name(FileTree.Entry entry) {
      return source.name(entry);
    }

    @Override
    public boolean visit(FileTree.Entry entry) throws IOException {
      String path = entry.relative();
      boolean link = entry.kind() == FileTree.Kind.LINK;
      boolean folder = entry.isFolder() || (link && Files.isDirectory(entry.path()));
      if (found.isPast(path)
          || isStopped()
          || (folder ? globs.excludes(path) : !globs.matches(path))) {
        return false;
      } else if (!folder && !anySelected) {
        anySelected = true;
      }
      if (entry.ignored()) {
        note(Reason.IGNORED, entry);
      } else if (entry.isFolder()) {
        return true;
      } else if (!entry.isFile()) {
        note(link ? Reason.LINK : Reason.SPECIAL, entry);
      } else if (source.isOnDisk() && isPdf(path)) {
        note(Reason.DOCUMENT, entry);
      } else if (Notebook.isNotebook(entry.relative())) {
        synchronized (this) {
          // One notebook at a time, since each is loaded whole. The filters see only its raw JSON,
          // not its cells, so they are skipped.
          search(entry);
        }
      } else if (filtered ? mayMatch(entry) : hasTheWords(entry)) {
        search(entry);
      }
      return false;
    }

    /** Rules out a file whose text is slow to make, such as a class, by the words that it lacks. */
    private boolean hasTheWords(FileTree.Entry file) throws IOException {
      String words = source.vocabulary(file).orElse(null);
      return words == null
          || (!words.isEmpty()
              && query.required().isMet(run -> run.words().stream().allMatch(words::contains)));
    }

    /**
     * Tries the cached trigram filter, then the raw bytes. Both are far cheaper than a full search.
     */
    private boolean mayMatch(FileTree.Entry file) throws IOException {
      TrigramFilter filter = cache.ifWorthIt(file);
      if (filter != null && filter.isBinary()) {
        return !skipBinary(file);
      } else if (filter != null && !filter.allows(query.required())) {
        return false;
      }
      byte[] buffer = Objects.requireNonNullElseGet(buffers.poll(), () -> new byte[1 << 16]);
      try (InputStream in = source.open(file)) {
        int length = in.readNBytes(buffer, 0, buffer.length);
        return TextEncodings.isBinary(buffer, length)
            ? !skipBinary(file)
            : TrigramFilter.mayBeEbcdic(buffer, length)
                || prefilter.mayMatch(in, buffer, length, stopped);
      } finally {
        buffers.add(buffer);
      }
    }

    /**
     * Skips a file that has NUL bytes, unless it is declared to be text. Returns whether it did.
     */
    private boolean skipBinary(FileTree.Entry file) {
      if (encodings.isWide(file.path())) {
        return false;
      }
      String name = file.name();
      boolean document = DocumentReader.hasOfficeName(name) || ZipArchive.isArchive(name);
      note(document && source.isOnDisk() ? Reason.DOCUMENT : Reason.BINARY, file);
      return true;
    }

    private void search(FileTree.Entry file) throws IOException {
      try (InputStream in = source.open(file)) {
        byte[] head = in.readNBytes(TextEncodings.HEAD);
        if (TextEncodings.isBinary(head, head.length) && skipBinary(file)) {
          if (source.top().isFile()) {
            throw new IOException(source.name(file) + " is a binary file.");
          }
          return;
        }
        FileEncoding encoding =
            encodings.forReading(source.isOnDisk() ? file.path() : null, file.relative(), head);
        boolean matched =
            report(
                file.relative(),
                oneLine(source.name(file)) + encoding.searchNote(),
                LineReader.of(file.relative(), head, in, encoding.charset()),
                SecretFiles.kind(file.name()).isPresent() ? SecretFiles::nameOnly : line -> line);
        if (!matched && encoding.unsure() && args.pattern().chars().anyMatch(each -> each > 127)) {
          note(Reason.UNSURE_ENCODING, file);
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

    /** Returns whether any line matched. */
    private boolean report(
        String rank, String heading, LineReader lines, UnaryOperator<String> view)
        throws IOException {
      int max = source.top().isFile() || offset > 0 ? Integer.MAX_VALUE : MAX_MATCHES_PER_FILE;
      max = Boolean.TRUE.equals(args.namesOnly()) ? 0 : max;
      String text =
          multiline
              ? matches.across(heading, lines, view, max, maxChars)
              : matches.in(lines, view, max, maxChars);
      if (text != null) {
        found.add(rank, heading + text, heading.length() + text.length() + 1);
      }
      return text != null;
    }

    private boolean isStopped() {
      return cancellation.isCancelled() || System.nanoTime() - deadline > 0;
    }
  }
}
