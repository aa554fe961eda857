package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The contents of one of git's index files.
 *
 * @param entries sorted by name
 * @param extensions the bytes that follow the entries
 */
record IndexFile(List<Entry> entries, ByteBuffer extensions) {
  private static final int SIGNATURE = 0x44495243; // "DIRC"
  private static final int STAT_BYTES = 40;
  private static final int ASSUME_UNCHANGED_FLAG = 0x8000;
  private static final int EXTENDED_FLAG = 0x4000;
  private static final int NAME_LENGTH_MASK = 0xFFF;
  private static final int SKIP_WORKTREE_FLAG = 0x4000;

  /** A tracked path. Its fields are read on demand from the offset {@code at} of the file. */
  record Entry(byte[] name, ByteBuffer index, int at, int hashBytes) {
    /** The file's time when git last looked at it, in milliseconds. */
    long modified() {
      return Integer.toUnsignedLong(index.getInt(at + 8)) * 1000
          + index.getInt(at + 12) / 1_000_000;
    }

    /** The low 32 bits of the file's size when git last looked at it. */
    int size() {
      return index.getInt(at + 36);
    }

    /** Whether it is a regular file that git compares with the working tree. */
    boolean isCompared() {
      return index.getInt(at + 24) >> 12 == 010
          && (flags(0) & ASSUME_UNCHANGED_FLAG) == 0
          && ((flags(0) & EXTENDED_FLAG) == 0 || (flags(2) & SKIP_WORKTREE_FLAG) == 0);
    }

    /** The id of the staged contents of a file that git compares. */
    Optional<String> blobId() {
      byte[] id = new byte[hashBytes];
      index.get(at + STAT_BYTES, id);
      return isCompared() ? Optional.of(HexFormat.of().formatHex(id)) : Optional.empty();
    }

    private int flags(int offset) {
      return index.getShort(at + STAT_BYTES + hashBytes + offset);
    }
  }

  /**
   * Version 4 stores a name as the number of bytes to drop from the end of the previous name, and
   * the bytes to append. Earlier versions store the whole name and pad the entry to a multiple of
   * eight bytes.
   *
   * @throws IndexOutOfBoundsException if the file is damaged
   */
  static IndexFile parse(byte[] bytes, int hashBytes) {
    ByteBuffer index = ByteBuffer.wrap(bytes);
    boolean compressed = index.getInt(4) == 4;
    List<Entry> entries = new ArrayList<>();
    byte[] name = new byte[0];
    int at = 12;
    for (int left = index.getInt(0) == SIGNATURE ? index.getInt(8) : 0; left > 0; left--) {
      int entry = at;
      at += STAT_BYTES + hashBytes;
      int flags = index.getShort(at);
      at += (flags & EXTENDED_FLAG) == 0 ? 2 : 4;
      int kept = 0;
      if (compressed) {
        int dropped = index.get(at) & 0x7F;
        while (index.get(at++) < 0) {
          dropped = ((dropped + 1) << 7) | (index.get(at) & 0x7F);
        }
        kept = Objects.checkIndex(name.length - dropped, name.length + 1);
      }
      int end = at + Math.max(0, (flags & NAME_LENGTH_MASK) - kept);
      while (index.get(end) != 0) {
        end++; // The length in the flags is too small only for a very long name.
      }
      name = Arrays.copyOf(name, kept + end - at);
      index.get(at, name, kept, end - at);
      entries.add(new Entry(name, index, entry, hashBytes));
      at = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
    }
    return new IndexFile(entries, index.slice(at, bytes.length - at));
  }

  /** The length of an object's id in the repository at {@code top}: 32 for SHA-256, else 20. */
  static int hashBytes(Path top) {
    for (String line : GitRepository.lines(GitRepository.commonFolder(top).resolve("config"))) {
      if (line.strip().equalsIgnoreCase("objectFormat = sha256")) {
        return 32;
      }
    }
    return 20;
  }

  /** Whether the first extension begins with this text. */
  boolean continuesWith(String signature, String data) {
    byte[] start = new byte[Math.min(extensions.remaining(), 8 + data.length())];
    extensions.get(0, start);
    String text = new String(start, ISO_8859_1);
    return text.startsWith(signature) && text.endsWith(data);
  }
}
