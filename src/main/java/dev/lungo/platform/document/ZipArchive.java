package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.ToolException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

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

  private final ZipFile zip;
  private @Nullable NavigableSet<String> names;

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
  public NavigableSet<String> names() {
    if (names == null) {
      names =
          zip.stream()
              .filter(entry -> !entry.isDirectory())
              .map(ZipEntry::getName)
              .collect(Collectors.toCollection(TreeSet::new));
    }
    return names;
  }

  /** The file of this name; else, for a class, its source or its class file. */
  public Optional<String> find(String name) {
    if (holds(name)) {
      return Optional.of(name);
    }
    String stem = name.replaceFirst("\\.(java|class)$", "");
    return Stream.of(stem, stem.replace('.', '/'))
        .map(each -> each + ClassName.SUFFIX)
        .flatMap(file -> findSource(file).or(() -> Optional.of(file).filter(this::holds)).stream())
        .findFirst();
  }

  /** The source file from which a class file was compiled. */
  Optional<String> findSource(String classFile) {
    String stem = ClassName.outermost(classFile, unused -> true).replaceFirst("class$", "");
    return Stream.of(stem + "java", stem + "kt").filter(this::holds).findFirst();
  }

  /** The class file whose source contains that of this one: an outer class's, or its own. */
  public String outermost(String classFile) {
    return ClassName.outermost(classFile, this::holds);
  }

  /** The bytes of a class file and of those nested in it, by path. */
  public Map<String, byte[]> withNested(String classFile) throws IOException {
    Map<String, byte[]> files = new HashMap<>(Map.of(classFile, read(classFile)));
    String prefix = ClassName.nestedPrefix(classFile);
    long bytes = 0;
    for (String name : names().subSet(prefix, prefix + Character.MAX_VALUE)) {
      if (name.endsWith(ClassName.SUFFIX)) {
        byte[] nested = read(name);
        files.put(name, nested);
        bytes += nested.length;
        if (bytes > MAX_ENTRY_MEGABYTES << 20) {
          throw tooLarge(classFile);
        }
      }
    }
    return files;
  }

  public byte[] read(String name) throws IOException {
    try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
      byte[] bytes = in.readNBytes(MAX_ENTRY_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw tooLarge(name);
      }
      return bytes;
    } catch (ZipException | EOFException broken) {
      throw new IOException(name + " is corrupt: " + broken.getMessage(), broken);
    }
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

  private boolean holds(String name) {
    ZipEntry entry = zip.getEntry(name);
    return entry != null && !entry.isDirectory();
  }

  private static IOException tooLarge(String name) {
    return new IOException(
        name + " unpacks to more than the limit of " + MAX_ENTRY_MEGABYTES + " MB.");
  }
}
