package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The contents that one repository has stored for its tracked files. */
public final class GitObjects {
  private final Git git;
  private final Path top;
  private @Nullable List<IndexFile.Entry> entries;

  /** Receives the bytes of a blob. */
  public interface BlobReader {
    void accept(String id, byte[] bytes) throws IOException;
  }

  public GitObjects(Git git, Path top) {
    this.git = git;
    this.top = top;
  }

  /** The id of the blob that is staged for a file. The index is read once. */
  public Optional<String> stagedId(Path file) {
    if (entries == null) {
      entries = readIndex();
    }
    byte[] name = Workspace.slashed(top.relativize(file)).getBytes(UTF_8);
    int found =
        Collections.binarySearch(
            entries,
            new IndexFile.Entry(name, ByteBuffer.allocate(0), 0, 0),
            (one, other) -> Arrays.compareUnsigned(one.name(), other.name()));
    return found < 0 ? Optional.empty() : entries.get(found).blobId();
  }

  /** Whether a file has exactly the bytes of a blob, which no filter or line ending has changed. */
  public static boolean isBlobOf(String id, Path file) {
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      return isBlobOf(id, in.readAllBytes());
    } catch (IOException unreadable) {
      return false;
    }
  }

  public static boolean isBlobOf(String id, byte[] bytes) throws IOException {
    MessageDigest hash = StagedFiles.digest(id.length() / 2);
    hash.update(("blob " + bytes.length + "\0").getBytes(US_ASCII));
    return HexFormat.of().formatHex(hash.digest(bytes)).equals(id);
  }

  /** Passes on those of the blobs that git can give. It stops if the reader fails. */
  public void read(Collection<String> ids, BlobReader reader) {
    var unused =
        git.plumbing(
            GitRepository.commonFolder(top),
            new ByteArrayInputStream((String.join("\n", ids) + "\n").getBytes(US_ASCII)),
            List.of("--no-replace-objects", "cat-file", "--batch"),
            out -> readBatch(new BufferedInputStream(out), reader));
  }

  /** Each answer is a line of id, type and size, then the bytes and a line feed. */
  private static String readBatch(InputStream in, BlobReader reader) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0; next = in.read()) {
      if (next != '\n') {
        line.append((char) next);
        continue;
      }
      String[] header = line.toString().split(" ");
      line.setLength(0);
      if (header.length == 3) { // A missing object has no size.
        byte[] bytes = in.readNBytes(Integer.parseInt(header[2]));
        if (in.read() == '\n') {
          reader.accept(header[0], bytes);
        }
      }
    }
    return "";
  }

  private List<IndexFile.Entry> readIndex() {
    try {
      byte[] index = Files.readAllBytes(GitRepository.gitFolder(top).resolve("index"));
      return IndexFile.parse(index, IndexFile.hashBytes(top)).entries();
    } catch (IOException | IndexOutOfBoundsException missingOrDamaged) {
      return List.of();
    }
  }
}
