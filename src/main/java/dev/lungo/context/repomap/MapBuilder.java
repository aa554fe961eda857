package dev.lungo.context.repomap;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Outline;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** Builds the map of a folder. The amount of work is bounded, however large the folder is. */
public final class MapBuilder {
  private static final int MAX_ENTRIES = 30_000;
  private static final int MAX_FILE_BYTES = 512 << 10;
  private static final int MAX_SCANNED = 6000;
  private static final long MAX_SCANNED_BYTES = 64 << 20;
  private static final int MAX_PARSED = 600;
  private static final long MAX_PARSED_BYTES = 8 << 20;
  private static final Set<String> THIRD_PARTY =
      Set.of("node_modules", "vendor", "third_party", "venv", "site-packages", "__pycache__");

  private final Workspace workspace;
  private final FileTree tree;
  private final Parsers parsers;
  private final SummaryCache cache;

  /**
   * Called between files, and may pause the work. It returns at once when the work is cancelled.
   */
  @FunctionalInterface
  public interface Throttle {
    void await();
  }

  /**
   * The files below a folder.
   *
   * @param paths its files, sorted; a path that ends in a slash is a folder that was not entered
   * @param code its source files, the shallowest first
   */
  public record Survey(Path folder, List<String> paths, List<FileTree.Entry> code) {}

  /** {@code cacheFile} is this workspace's own. */
  public MapBuilder(Workspace workspace, FileTree tree, Parsers parsers, Path cacheFile) {
    this.workspace = workspace;
    this.tree = tree;
    this.parsers = parsers;
    this.cache = new SummaryCache(cacheFile);
  }

  /** Leaves out what git ignores, what the user has hidden, and third-party code. */
  public Survey survey(Path folder, Throttle throttle, Cancellation cancellation)
      throws IOException, InterruptedException {
    Queue<String> paths = new ConcurrentLinkedQueue<>();
    Queue<FileTree.Entry> code = new ConcurrentLinkedQueue<>();
    AtomicInteger seen = new AtomicInteger();
    tree.walkWithTracked(
        folder,
        cancellation,
        entry -> {
          throttle.await();
          boolean room = seen.incrementAndGet() < MAX_ENTRIES;
          if (entry.ignored() || workspace.isHidden(entry.path())) {
            return false;
          } else if (entry.isFolder()) {
            boolean enter =
                room && !entry.name().startsWith(".") && !THIRD_PARTY.contains(entry.name());
            if (!enter) {
              paths.add(entry.relative() + "/");
            }
            return enter;
          } else if (entry.isFile() && seen.get() < 2 * MAX_ENTRIES) {
            paths.add(entry.relative());
            if (entry.size() <= MAX_FILE_BYTES && Grammar.ofFile(entry.name()).isPresent()) {
              code.add(entry);
            }
          }
          return false;
        });
    // The hash spreads the files that are read over all folders of a depth.
    Comparator<FileTree.Entry> order =
        Comparator.<FileTree.Entry>comparingInt(entry -> entry.path().getNameCount())
            .thenComparingInt(entry -> entry.relative().hashCode() * 0x9e3779b9);
    return new Survey(
        folder, paths.stream().sorted().toList(), code.stream().sorted(order).toList());
  }

  /** Renders the directory tree and the most used signatures, in about this many tokens. */
  public String draw(Survey survey, int tokens, Throttle throttle, Cancellation cancellation)
      throws InterruptedException {
    UnaryOperator<String> display =
        path -> PlainText.line(workspace.display(survey.folder().resolve(path)), 400);
    int budget = TokenEstimate.toLength(tokens);
    String folders = FolderNode.render(survey.paths(), budget / 3, display);
    List<SourceSummary> sources = read(survey, throttle, cancellation);
    throttle.await();
    return folders + new SymbolRanking(sources).render(budget - folders.length(), display);
  }

  /** Scans many files for the names that they use, and parses those that are used most. */
  private List<SourceSummary> read(Survey survey, Throttle throttle, Cancellation cancellation)
      throws InterruptedException {
    boolean whole = survey.folder().equals(workspace.root());
    Map<String, SourceSummary> known = whole ? cache.load() : Map.of();
    List<FileTree.Entry> code = survey.code();
    List<SourceSummary> sources = new ArrayList<>();
    long bytes = 0;
    while (sources.size() < Math.min(code.size(), MAX_SCANNED) && bytes < MAX_SCANNED_BYTES) {
      FileTree.Entry file = code.get(sources.size());
      long stamp = 31 * file.changed() + file.size();
      SourceSummary source = known.get(file.relative());
      if (source == null || source.stamp() != stamp) {
        source = SourceSummary.scan(file.relative(), stamp, text(file, throttle, cancellation));
      }
      sources.add(source);
      bytes += file.size();
    }
    bytes = 0;
    for (int at : SymbolRanking.byImports(sources).stream().limit(MAX_PARSED).toList()) {
      FileTree.Entry file = code.get(at);
      bytes += file.size();
      if (sources.get(at).symbols() == null && bytes < MAX_PARSED_BYTES) {
        Outline.of(
                parsers,
                Grammar.ofFile(file.name()).orElseThrow(),
                text(file, throttle, cancellation))
            .ifPresent(symbols -> sources.set(at, sources.get(at).with(symbols)));
      }
    }
    if (whole && sources.stream().anyMatch(source -> !source.equals(known.get(source.path())))) {
      cache.save(sources);
    }
    return sources;
  }

  private static String text(FileTree.Entry file, Throttle throttle, Cancellation cancellation)
      throws InterruptedException {
    throttle.await();
    cancellation.check();
    try {
      return TextFile.read(file.path()).orElse("");
    } catch (IOException unreadable) {
      return "";
    }
  }
}
