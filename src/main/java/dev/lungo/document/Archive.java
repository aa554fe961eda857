package dev.lungo.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.ToolException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * The files in a jar or a zip. Nothing is unpacked, and the sizes that it claims are not trusted.
 */
public final class Archive implements Closeable {
  private static final List<String> SUFFIXES =
      List.of(".jar", ".zip", ".war", ".ear", ".aar", ".whl");
  private static final int MOST_ENTRIES = 200_000;
  private static final int MOST_ENTRY_MEGABYTES = 16;

  private final ZipFile zip;

  private Archive(ZipFile zip) {
    this.zip = zip;
  }

  public static boolean isArchive(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot >= 0 && SUFFIXES.contains(fileName.substring(dot).toLowerCase(Locale.ROOT));
  }

  /** Opens a regular file. */
  public static Archive open(Path file) throws ToolException, IOException {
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
    } catch (OutOfMemoryError huge) { // The index is one allocation, so nothing else suffers.
      throw new ToolException("The archive's index is too large to read.", huge);
    }
    if (zip.size() > MOST_ENTRIES) {
      zip.close();
      throw new ToolException("The archive has more than the limit of " + MOST_ENTRIES + " files.");
    }
    return new Archive(zip);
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
    try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
      byte[] bytes = in.readNBytes(MOST_ENTRY_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw new IOException(
            name + " unpacks to more than the limit of " + MOST_ENTRY_MEGABYTES + " MB.");
      }
      return name.endsWith(".class") ? signatures(bytes).getBytes(UTF_8) : bytes;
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

  private static String signatures(byte[] classFile) throws IOException {
    ToolProvider javap =
        ToolProvider.findFirst("javap")
            .orElseThrow(() -> new IOException("Reading a class file needs a JDK with javap."));
    Path copy = Files.createTempFile("lungo-", ".class");
    try {
      StringWriter text = new StringWriter();
      PrintWriter out = new PrintWriter(text);
      if (javap.run(out, out, "-protected", "-constants", Files.write(copy, classFile).toString())
          != 0) {
        throw new ZipException("not a class file");
      }
      return text.toString().replaceAll("\\bjava\\.lang\\.(?=[A-Z])", "");
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
