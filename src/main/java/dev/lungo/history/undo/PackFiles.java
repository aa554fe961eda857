package dev.lungo.history.undo;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.text.ErrorMessages;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores blocks of bytes, each once under its SHA-256. Every process appends records of hash,
 * length and bytes to its own pack file, so that any number of processes can share a folder without
 * a lock.
 */
final class PackFiles implements Closeable {
  private static final String SUFFIX = ".pack";
  private static final int HASH = 32;
  private static final int HEADER = HASH + Integer.BYTES;

  private final Path folder;
  private final @Nullable PackFiles older;
  private final Map<String, Location> locations = new HashMap<>();
  private @Nullable Appender appender;
  private long size;

  private record Location(File pack, long offset, int length) {}

  private record Appender(File pack, RandomAccessFile out) {}

  /** What is not in {@code folder} is read from {@code older}. */
  PackFiles(Path folder, @Nullable PackFiles older) throws IOException {
    this.folder = folder;
    this.older = older;
    for (File pack : SnapshotStore.children(folder)) {
      if (pack.getName().endsWith(SUFFIX)) {
        index(pack);
      }
    }
  }

  static String idOf(byte[] block) {
    return HexFormat.of().formatHex(Sha256.of(block));
  }

  /** Stores some bytes and returns their id. */
  String put(byte[] bytes) throws IOException {
    byte[] hash = Sha256.of(bytes);
    String id = HexFormat.of().formatHex(hash);
    synchronized (this) {
      if (!locations.containsKey(id)) {
        locations.put(id, append(hash, bytes));
        size += HEADER + bytes.length;
      }
    }
    return id;
  }

  synchronized boolean has(String id) {
    return locations.containsKey(id);
  }

  /** The length of a block, or 0 if it is missing. */
  synchronized int length(String id) {
    Location location = locations.get(id);
    return location != null ? location.length : older == null ? 0 : older.length(id);
  }

  byte[] get(String id) throws IOException {
    if (!has(id) && older != null) {
      return older.get(id);
    }
    byte[] bytes = getUnverified(id);
    if (!has(id) || !idOf(bytes).equals(id)) {
      throw new IOException("The snapshots in " + folder + " are damaged.");
    }
    return bytes;
  }

  /** A block of this folder as it is on disk; no bytes if it is missing. */
  synchronized byte[] getUnverified(String id) throws IOException {
    Location location = locations.get(id);
    if (location == null) {
      return new byte[0];
    }
    byte[] bytes = new byte[location.length];
    try (RandomAccessFile in = new RandomAccessFile(location.pack, "r")) {
      in.seek(location.offset);
      in.readFully(bytes);
    }
    return bytes;
  }

  /** How many bytes the folder holds, as far as this object has seen. */
  synchronized long size() {
    return size;
  }

  @Override
  public synchronized void close() throws IOException {
    Appender open = appender;
    appender = null;
    if (open != null) {
      open.out.close();
    }
  }

  private Location append(byte[] hash, byte[] bytes) throws IOException {
    if (appender == null) {
      File pack = folder.resolve(Ids.next() + SUFFIX).toFile();
      appender = new Appender(pack, new RandomAccessFile(pack, "rw"));
    }
    Location location =
        new Location(appender.pack, appender.out.getFilePointer() + HEADER, bytes.length);
    ByteBuffer record = ByteBuffer.allocate(HEADER + bytes.length);
    try {
      appender.out.write(record.put(hash).putInt(bytes.length).put(bytes).array());
    } catch (IOException full) {
      close(); // Never append after a partial record.
      throw new IOException(ErrorMessages.describe(full) + " for " + folder, full);
    }
    return location;
  }

  /**
   * Indexes the records of a pack. It stops at an incomplete one, which a crash has left or another
   * process is still writing.
   */
  private void index(File pack) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(pack, "r")) {
      long end = in.length();
      byte[] header = new byte[HEADER];
      for (long at = HEADER; at <= end; ) {
        in.seek(at - HEADER);
        in.readFully(header);
        int length = ByteBuffer.wrap(header).getInt(HASH);
        if (length < 0 || at + length > end) {
          break;
        }
        locations.put(HexFormat.of().formatHex(header, 0, HASH), new Location(pack, at, length));
        at += (long) length + HEADER;
      }
      size += end;
    }
  }
}
