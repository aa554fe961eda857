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
 * The contents of files, each stored once under its SHA-256. A process appends to a pack of its
 * own, as hash, length and bytes, so that any number of processes share a folder without a lock.
 */
final class BlobStore implements Closeable {
  private static final String SUFFIX = ".pack";
  private static final int HASH = 32;
  private static final int HEADER = HASH + Integer.BYTES;

  private final Path folder;
  private final @Nullable BlobStore older;
  private final Map<String, Place> places = new HashMap<>();
  private @Nullable Appender appender;
  private long size;

  private record Place(File pack, long offset, int length) {}

  private record Appender(File pack, RandomAccessFile out) {}

  /** What is not in {@code folder} is read from {@code older}. */
  BlobStore(Path folder, @Nullable BlobStore older) throws IOException {
    this.folder = folder;
    this.older = older;
    for (File pack : SnapshotStore.children(folder)) {
      if (pack.getName().endsWith(SUFFIX)) {
        index(pack);
      }
    }
  }

  /** Stores some bytes and returns their id. */
  String put(byte[] bytes) throws IOException {
    byte[] hash = Sha256.of(bytes);
    String id = HexFormat.of().formatHex(hash);
    synchronized (this) {
      if (!places.containsKey(id)) {
        places.put(id, append(hash, bytes));
        size += bytes.length;
      }
    }
    return id;
  }

  synchronized boolean has(String id) {
    return places.containsKey(id);
  }

  synchronized byte[] get(String id) throws IOException {
    Place place = places.get(id);
    if (place != null) {
      byte[] bytes = new byte[place.length];
      try (RandomAccessFile in = new RandomAccessFile(place.pack, "r")) {
        in.seek(place.offset);
        in.readFully(bytes);
      }
      if (HexFormat.of().formatHex(Sha256.of(bytes)).equals(id)) {
        return bytes;
      }
    } else if (older != null) {
      return older.get(id);
    }
    throw new IOException("The snapshots in " + folder + " are damaged.");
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

  private Place append(byte[] hash, byte[] bytes) throws IOException {
    if (appender == null) {
      File pack = folder.resolve(Ids.next() + SUFFIX).toFile();
      appender = new Appender(pack, new RandomAccessFile(pack, "rw"));
    }
    Place place = new Place(appender.pack, appender.out.getFilePointer() + HEADER, bytes.length);
    ByteBuffer record = ByteBuffer.allocate(HEADER + bytes.length);
    try {
      appender.out.write(record.put(hash).putInt(bytes.length).put(bytes).array());
    } catch (IOException full) {
      close(); // Nothing may follow half a record.
      throw new IOException(ErrorMessages.describe(full) + " for " + folder, full);
    }
    return place;
  }

  /** A record that is cut short, by a crash or because it is being written, ends the pack. */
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
        places.put(HexFormat.of().formatHex(header, 0, HASH), new Place(pack, at, length));
        at += (long) length + HEADER;
      }
      size += end;
    }
  }
}
