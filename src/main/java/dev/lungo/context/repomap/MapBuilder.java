package dev.lungo.context.repomap;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.FileTree;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Outline;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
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

/** Draws maps of folders, with work that is bounded however large they are. */
public final class MapBuilder {
  private static final int MOST_ENTRIES = 30_000;
  private static final int LARGEST_FILE = 512 << 10;
  private static final int MOST_SCANNED = 6000;
  private static final long MOST_SCANNED_BYTES = 64 << 20;
  private static final int MOST_PARSED = 600;
  private static final long MOST_PARSED_BYTES = 8 << 20;
  private static final Set<String> FOREIGN =
      Set.of("node_modules", "vendor", "third_party", "venv", "site-packages", "__pycache__");

  private final Workspace workspace;
  private final FileTree tree;
  private final Parsers parsers;
  private final SummaryCache cache;

  /** Holds the work up between files. It returns at once when the work is cancelled. */
  @FunctionalInterface
  public interface Pace {
    void await();
  }

  /**
   * What lies below a folder.
   *
   * @param paths of its files, in order, and with a final slash of the folders not entered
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

  /** Leaves out what git ignores, what the user has hidden, and other people's code. */
  public Survey survey(Path folder, Pace pace, Cancellation cancellation)
      throws IOException, InterruptedException {
    Queue<String> paths = new ConcurrentLinkedQueue<>();
    Queue<FileTree.Entry> code = new ConcurrentLinkedQueue<>();
    AtomicInteger seen = new AtomicInteger();
    tree.walk(
        folder,
        cancellation,
        entry -> {
          pace.await();
          boolean room = seen.incrementAndGet() < MOST_ENTRIES;
          if (entry.ignored() || workspace.isHidden(entry.path())) {
            return false;
          } else if (entry.isFolder()) {
            boolean enter =
                room && !entry.name().startsWith(".") && !FOREIGN.contains(entry.name());
            if (!enter) {
              paths.add(entry.relative() + "/");
            }
            return enter;
          } else if (entry.isFile() && seen.get() < 2 * MOST_ENTRIES) {
            paths.add(entry.relative());
            if (entry.size() <= LARGEST_FILE && Grammar.ofFile(entry.name()).isPresent()) {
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

  /** The tree and the signatures that matter most, in about so many tokens. */
  public String draw(Survey survey, int tokens, Pace pace, Cancellation cancellation)
      throws InterruptedException {
    UnaryOperator<String> display =
        path -> PlainText.line(workspace.display(survey.folder().resolve(path)), 400);
    int budget = TokenEstimate.toLength(tokens);
    String folders = FolderNode.render(survey.paths(), budget / 3, display);
    List<SourceSummary> sources = read(survey, pace, cancellation);
    pace.await();
    return folders + new SymbolRanking(sources).render(budget - folders.length(), display);
  }

  /** Scans many files for the names that they use, and parses those that are used most. */
  private List<SourceSummary> read(Survey survey, Pace pace, Cancellation cancellation)
      throws InterruptedException {
    boolean whole = survey.folder().equals(workspace.root());
    Map<String, SourceSummary> known = whole ? cache.load() : Map.of();
    List<FileTree.Entry> code = survey.code();
    List<SourceSummary> sources = new ArrayList<>();
    long bytes = 0;
    while (sources.size() < Math.min(code.size(), MOST_SCANNED) && bytes < MOST_SCANNED_BYTES) {
      FileTree.Entry file = code.get(sources.size());
      long stamp = 31 * file.changed() + file.size();
      SourceSummary source = known.get(file.relative());
      if (source == null || source.stamp() != stamp) {
        source = SourceSummary.scan(file.relative(), stamp, text(file, pace, cancellation));
      }
      sources.add(source);
      bytes += file.size();
    }
    bytes = 0;
    for (int at : SymbolRanking.byImports(sources).stream().limit(MOST_PARSED).toList()) {
      FileTree.Entry file = code.get(at);
      bytes += file.size();
      if (sources.get(at).symbols() == null && bytes < MOST_PARSED_BYTES) {
        Outline.of(
                parsers, Grammar.ofFile(file.name()).orElseThrow(), text(file, pace, cancellation))
            .ifPresent(symbols -> sources.set(at, sources.get(at).with(symbols)));
      }
    }
    if (whole && sources.stream().anyMatch(source -> !source.equals(known.get(source.path())))) {
      cache.save(sources);
    }
    return sources;
  }

  private static String text(FileTree.Entry file, Pace pace, Cancellation cancellation)
      throws InterruptedException {
    pace.await();
    cancellation.check();
    try {
      return TextFile.read(file.path()).orElse("");
    } catch (IOException unreadable) {
      return "";
    }
  }
}
