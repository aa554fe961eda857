package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.ToolException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Reads the files in a jar or a zip. Nothing is extracted to disk, and the sizes that the archive
 * states are not trusted.
 */
public final class ZipArchive implements Closeable {
  private static final List<String> SUFFIXES =
      List.of(".jar", ".zip", ".war", ".ear", ".aar", ".whl");
  private static final int MAX_ENTRIES = 200_000;
  private static final int MAX_NAME_CHARS = 1000;
  private static final int MAX_ENTRY_MEGABYTES = 16;

  private static final int CLASSES_AT_ONCE = 300;
  private static final int BYTES_AT_ONCE = 2 << 20;

  private final ZipFile zip;
  private final Map<String, String> signatures = new HashMap<>();

  private ZipArchive(ZipFile zip) {
    this.zip = zip;
  }

  public static boolean isArchive(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot >= 0 && SUFFIXES.contains(fileName.substring(dot).toLowerCase(Locale.ROOT));
  }

  /** Opens a regular file. */
  public static ZipArchive open(Path file) throws ToolException, IOException {
    ZipFile zip;
    try {
      zip = zip(file);
    } catch (ZipException | EOFException broken) {
      String why = String.valueOf(broken.getMessage());
      throw new ToolException(
          why.contains("encrypted")
              ? "The archive is encrypted. Ask for a copy without a password."
              : "The archive is corrupt: " + why + ".",
          broken);
    } catch (OutOfMemoryError huge) { // The index is one allocation, so recovery is safe.
      throw new ToolException("The archive's index is too large to read.", huge);
    }
    if (zip.size() > MAX_ENTRIES
        || zip.stream().anyMatch(entry -> entry.getName().length() > MAX_NAME_CHARS)) {
      zip.close();
      throw new ToolException(
          "The archive is past the limit of %d files, with names of %d characters."
              .formatted(MAX_ENTRIES, MAX_NAME_CHARS));
    }
    return new ZipArchive(zip);
  }

  /** The paths of its files, in order. */
  public List<String> names() {
    return zip.stream()
        .filter(entry -> !entry.isDirectory())
        .map(ZipEntry::getName)
        .sorted()
        .toList();
  }

  /** The file of this name; else, for a Java class, its source or its class file. */
  public Optional<String> find(String name) {
    String stem = name.replaceFirst("\\.(java|class)$", "");
    return Stream.of(name, stem + ".java", stem + ".kt", stem + ".class")
        .filter(each -> zip.getEntry(each) != null && !zip.getEntry(each).isDirectory())
        .findFirst();
  }

  /** A file's bytes; for a class file, the text of its signatures. */
  public byte[] read(String name) throws IOException {
    if (!name.endsWith(".class")) {
      return unpack(name);
    } else if (!signatures.containsKey(name)) {
      // Starting javap is slow, and a caller that reads a second class usually reads them all.
      List<String> following =
          signatures.isEmpty()
              ? List.of(name)
              : names().stream()
                  .filter(each -> each.endsWith(".class") && each.compareTo(name) >= 0)
                  .limit(CLASSES_AT_ONCE)
                  .toList();
      if (!describe(following) && !describe(List.of(name))) {
        throw new IOException(name + " is corrupt: not a class file");
      }
    }
    return signatures.getOrDefault(name, "").getBytes(UTF_8);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  /** Windows writes names in its own code page, which the JDK refuses as UTF-8. */
  private static ZipFile zip(Path file) throws IOException {
    try {
      return new ZipFile(file.toFile());
    } catch (ZipException perhapsTheNames) {
      return new ZipFile(file.toFile(), ISO_8859_1);
    }
  }

  private byte[] unpack(String name) throws IOException {
    try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
      byte[] bytes = in.readNBytes(MAX_ENTRY_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw new IOException(
            name + " unpacks to more than the limit of " + MAX_ENTRY_MEGABYTES + " MB.");
      }
      return bytes;
    } catch (ZipException | EOFException broken) {
      throw new IOException(name + " is corrupt: " + broken.getMessage(), broken);
    }
  }

  /**
   * Replaces {@link #signatures} with those of the first few classes. Returns whether that worked.
   */
  private boolean describe(List<String> classes) throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (long bytes = 0; files.size() < classes.size() && bytes < BYTES_AT_ONCE; ) {
      files.add(unpack(classes.get(files.size())));
      bytes += files.get(files.size() - 1).length;
    }
    List<String> texts = ClassSignatures.of(files);
    signatures.clear();
    for (int at = 0; at < texts.size(); at++) {
      signatures.put(classes.get(at), texts.get(at));
    }
    return !texts.isEmpty();
  }
}
