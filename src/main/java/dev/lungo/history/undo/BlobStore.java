package dev.lungo.history.undo;

import dev.lungo.platform.files.TextFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores the contents of files in {@link PackFiles}. A small file is one block. A big one is
 * streamed in chunks, and its id names the list of those, so a small change stores only a few new
 * chunks. Nothing is stored that would pass the cap or fill the disk.
 */
final class BlobStore implements Closeable {
  private static final String CHUNKED = "+";
  private static final int HASH = 32;

  private final Path folder;
  private final PackFiles packs;
  private final long cap;
  private final long diskBytes;

  /** Contents that can be read more than once. */
  interface Source {
    InputStream open() throws IOException;
  }

  /**
   * Opens a generation of the store.
   *
   * @param older where to read what is not in {@code folder}
   * @param cap the most bytes that the folder may hold
   */
  BlobStore(Path folder, @Nullable BlobStore older, long cap) throws IOException {
    this.folder = folder;
    this.packs = new PackFiles(folder, older == null ? null : older.packs);
    this.cap = cap;
    this.diskBytes = folder.toFile().getTotalSpace();
  }

  /**
   * Stores up to {@code size} bytes and returns their id. Empty if there is no room for them.
   *
   * @param similar the id of an earlier version, or an empty string
   */
  Optional<String> save(Source source, long size, String similar) throws IOException {
    if (size > room(size) && !newChunksFit(source, size)) {
      return Optional.empty();
    }
    try (InputStream in = source.open()) {
      if (size <= Chunker.MAX_BYTES) {
        return Optional.of(packs.put(in.readNBytes((int) size)));
      }
      ByteArrayOutputStream list = new ByteArrayOutputStream();
      Chunker chunks = new Chunker(in, size);
      // Comparing a chunk with the one that came next last time is much quicker than hashing it.
      Map<String, String> successors = successors(similar);
      for (String id = ""; chunks.hasNext(); ) {
        String expected = successors.get(id);
        id =
            expected != null && chunks.skip(packs.getUnverified(expected))
                ? expected
                : packs.put(chunks.next());
        list.writeBytes(HexFormat.of().parseHex(id));
      }
      return Optional.of(CHUNKED + packs.put(list.toByteArray()));
    }
  }

  /** Stores some bytes and returns their id. It fails if there is no room for them. */
  String put(byte[] bytes) throws IOException {
    return save(() -> new ByteArrayInputStream(bytes), bytes.length, "").orElseThrow(this::noRoom);
  }

  /** Copies contents from a store, unless this generation has them. False if there is no room. */
  boolean copyFrom(BlobStore other, String id) throws IOException {
    long size = other.size(id);
    if (has(id) || size > room(size)) {
      return has(id);
    }
    for (String chunk : other.chunks(id)) {
      packs.put(other.packs.get(chunk));
    }
    packs.put(other.packs.get(blockOf(id)));
    return true;
  }

  IOException noRoom() {
    return new IOException("there is no room in " + folder);
  }

  /** Whether this generation holds the contents. */
  boolean has(String id) {
    return packs.has(blockOf(id));
  }

  long size(String id) throws IOException {
    long size = 0;
    for (String chunk : chunks(id)) {
      size += packs.length(chunk);
    }
    return size;
  }

  /** Whether the contents are small enough for {@link #get}. */
  boolean fitsInMemory(PathState state) throws IOException {
    return !state.hasContent() || size(state.id()) <= TextFile.MAX_BYTES;
  }

  byte[] get(String id) throws IOException {
    if (!id.startsWith(CHUNKED)) {
      return packs.get(id);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) size(id));
    copy(id, bytes);
    return bytes.toByteArray();
  }

  /** Streams the contents, and fails if they are damaged. */
  void copy(String id, OutputStream out) throws IOException {
    for (String chunk : chunks(id)) {
      out.write(packs.get(chunk));
    }
  }

  /** The ids of the parts that make up the contents, in order. */
  List<String> chunks(String id) throws IOException {
    if (!id.startsWith(CHUNKED)) {
      return List.of(id);
    }
    byte[] list = packs.get(id.substring(1));
    List<String> chunks = new ArrayList<>();
    for (int at = 0; at < list.length; at += HASH) {
      chunks.add(HexFormat.of().formatHex(list, at, at + HASH));
    }
    return chunks;
  }

  /** Version 1 of the store kept a big file in one block. This gives it the id that it has now. */
  PathState upgrade(PathState state) throws IOException {
    return state.is(PathState.Kind.FILE) && packs.length(state.id()) > Chunker.MAX_BYTES
        ? new PathState(state.kind(), state.mode(), put(packs.get(state.id())))
        : state;
  }

  @Override
  public void close() throws IOException {
    packs.close();
  }

  /**
   * How many more bytes a file of this size may add. Big files stop earlier, so that room remains
   * for source code, and they take at most half of the disk space that is to spare.
   */
  private long room(long size) {
    File disk = folder.toFile();
    long free = diskBytes == 0 ? Long.MAX_VALUE : disk.getUsableSpace(); // 0 means unknown.
    return size <= Chunker.MAX_BYTES
        ? Math.min(cap - packs.size(), free - Math.min(diskBytes / 20, 64 << 20))
        : Math.min(cap / 5 * 4 - packs.size(), (free - Math.min(diskBytes / 10, 1 << 30)) / 2);
  }

  /** Reads without storing, so that a file which does not fit leaves nothing behind. */
  private boolean newChunksFit(Source source, long size) throws IOException {
    long left = Math.max(0, room(size));
    Set<String> seen = new HashSet<>();
    try (InputStream in = source.open()) {
      if (size <= Chunker.MAX_BYTES) {
        return size == 0 || packs.has(PackFiles.idOf(in.readNBytes((int) size)));
      }
      Chunker chunks = new Chunker(in, size);
      while (left >= 0 && chunks.hasNext()) {
        byte[] chunk = chunks.next();
        String id = PackFiles.idOf(chunk);
        left -= packs.has(id) || !seen.add(id) ? 0 : chunk.length;
      }
    }
    return left >= 0;
  }

  /**
   * For each chunk of some contents, the one after it; the empty string stands for the start. The
   * last chunk is left out, since the end of the file cut it, and not its content.
   */
  private Map<String, String> successors(String id) throws IOException {
    Map<String, String> successors = new HashMap<>();
    List<String> chunks = has(id) ? chunks(id) : List.of();
    for (int at = 0; at < chunks.size() - 1; at++) {
      successors.put(at == 0 ? "" : chunks.get(at - 1), chunks.get(at));
    }
    return successors;
  }

  /** The block that holds the contents, or the list of their chunks. */
  private static String blockOf(String id) {
    return id.startsWith(CHUNKED) ? id.substring(1) : id;
  }
}
