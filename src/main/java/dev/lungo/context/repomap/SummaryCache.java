package dev.lungo.context.repomap;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.syntax.Outline;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Caches a workspace's {@link SourceSummary}s on disk between runs. Losing the cache only makes the
 * next map slower.
 */
final class SummaryCache {
  /** Change this when the format or the content of an outline changes. */
  private static final String VERSION = "lungo map 1";

  private final Path file;

  SummaryCache(Path file) {
    this.file = file;
  }

  /** The summaries by path. Empty if the file is missing, damaged or of another version. */
  Map<String, SourceSummary> load() {
    Map<String, SourceSummary> sources = new HashMap<>();
    try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      int count = in.readUTF().equals(VERSION) ? in.readInt() : 0;
      for (int at = 0; at < count; at++) {
        SourceSummary source = read(in);
        sources.put(source.path(), source);
      }
      return sources;
    } catch (IOException unusable) {
      return Map.of();
    }
  }

  void save(List<SourceSummary> sources) {
    Path temporary = file.resolveSibling("." + Ids.next());
    try {
      PrivateFiles.folder(Objects.requireNonNull(file.getParent()));
      try (var out =
          new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(temporary)))) {
        out.writeUTF(VERSION);
        out.writeInt(sources.size());
        for (SourceSummary source : sources) {
          write(source, out);
        }
      }
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException unwritable) {
      temporary.toFile().delete();
    }
  }

  private static SourceSummary read(DataInputStream in) throws IOException {
    String path = in.readUTF();
    long stamp = in.readLong();
    byte[] packed = new byte[Integer.BYTES * in.readUnsignedShort()];
    in.readFully(packed);
    int[] words = new int[packed.length / Integer.BYTES];
    ByteBuffer.wrap(packed).asIntBuffer().get(words);
    int count = in.readShort();
    List<Outline.Symbol> symbols = new ArrayList<>();
    while (symbols.size() < count) {
      symbols.add(
          new Outline.Symbol(in.readInt(), in.readUnsignedByte(), in.readUTF(), in.readUTF()));
    }
    return new SourceSummary(path, stamp, words, count < 0 ? null : symbols);
  }

  private static void write(SourceSummary source, DataOutputStream out) throws IOException {
    out.writeUTF(source.path());
    out.writeLong(source.stamp());
    out.writeShort(source.words().length);
    ByteBuffer packed = ByteBuffer.allocate(Integer.BYTES * source.words().length);
    packed.asIntBuffer().put(source.words());
    out.write(packed.array());
    List<Outline.Symbol> symbols = source.symbols();
    out.writeShort(symbols == null ? -1 : symbols.size());
    for (Outline.Symbol symbol : symbols == null ? List.<Outline.Symbol>of() : symbols) {
      out.writeInt(symbol.line());
      out.writeByte(symbol.depth());
      out.writeUTF(symbol.name());
      out.writeUTF(symbol.signature());
    }
  }
}
