package dev.lungo.platform.syntax;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSInputEncoding;
import org.treesitter.TSLanguage;
import org.treesitter.TSParser;
import org.treesitter.TSReader;
import org.treesitter.TSTree;

/** Parses source text with tree-sitter. It is thread-safe, and loads each grammar on first use. */
public final class Parsers {
  /** The longest text that is parsed. */
  static final int MAX_CHARACTERS = 1 << 20;

  private static final long MAX_NANOS = 5_000_000_000L;
  private static final int CHUNK_BYTES = 8192;

  private static final int MAX_SCRIPTS = 8;

  private final NativeLibraries libraries;
  private final Map<List<Object>, ShellScript> scripts = new ConcurrentHashMap<>();
  private @Nullable Checked lastChecked;

  private record Checked(Grammar grammar, String source, boolean hasError) {}

  /** {@code cache} is lungo's private cache folder, where the native libraries are unpacked. */
  public Parsers(Path cache) {
    libraries = new NativeLibraries(cache.resolve("tree-sitter"));
  }

  /**
   * Parses {@code source} and hands the root to {@code reader}. The tree is freed when the reader
   * returns, so its result must hold no {@link SyntaxNode}.
   *
   * @return empty if the text is too long, the parse too slow or the grammar {@link #unavailable}
   */
  public <T> Optional<T> parse(Grammar grammar, String source, Function<SyntaxNode, T> reader) {
    return source.length() > MAX_CHARACTERS
        ? Optional.empty()
        : libraries
            .language(grammar)
            .flatMap(
                language -> parse(language, GrammarGaps.bridge(grammar, source), source, reader));
  }

  /**
   * Whether a text has a syntax error; false if it cannot be parsed. The latest answer is kept, so
   * a text can be parsed before the answer is needed.
   */
  public synchronized boolean hasError(Grammar grammar, String source) {
    Checked known = lastChecked;
    if (known == null || known.grammar() != grammar || !known.source().equals(source)) {
      known =
          new Checked(grammar, source, parse(grammar, source, SyntaxNode::hasError).orElse(false));
      lastChecked = known;
    }
    return known.hasError();
  }

  /** Keeps the latest command lines, since permissions, undo and the receipt all read each. */
  ShellScript script(String source, Map<String, String> variables, Supplier<ShellScript> reader) {
    if (scripts.size() >= MAX_SCRIPTS) {
      scripts.clear();
    }
    return scripts.computeIfAbsent(List.of(source, variables), key -> reader.get());
  }

  /** Loads a grammar, and returns the reason if it cannot be loaded on this machine. */
  public Optional<String> unavailable(Grammar grammar) {
    return libraries.failure(grammar);
  }

  private static <T> Optional<T> parse(
      TSLanguage language, String bridged, String source, Function<SyntaxNode, T> reader) {
    // In UTF-16 a byte offset is twice the string index. Copying is faster than encoding.
    byte[] bytes = new byte[2 * bridged.length()];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().put(bridged.toCharArray());
    TSReader chunks =
        (buffer, offset, position) -> {
          int from = Math.min(offset, bytes.length);
          int length = Math.min(buffer.length, bytes.length - from);
          System.arraycopy(bytes, from, buffer, 0, length);
          return length;
        };
    long started = System.nanoTime();
    try (TSParser parser = new TSParser()) {
      parser.setLanguage(language);
      try (TSTree tree =
          parser.parseWithOptions(
              new byte[CHUNK_BYTES],
              null,
              chunks,
              TSInputEncoding.TSInputEncodingUTF16LE,
              state -> System.nanoTime() - started > MAX_NANOS)) {
        return tree == null
            ? Optional.empty()
            : Optional.of(reader.apply(new SyntaxNode(tree.getRootNode(), source)));
      }
    }
  }
}
