package dev.lungo.platform.syntax;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.text.ErrorMessages;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.treesitter.TSLanguage;
import org.treesitter.TreeSitterBash;
import org.treesitter.TreeSitterC;
import org.treesitter.TreeSitterCSharp;
import org.treesitter.TreeSitterCpp;
import org.treesitter.TreeSitterGo;
import org.treesitter.TreeSitterJava;
import org.treesitter.TreeSitterJavascript;
import org.treesitter.TreeSitterKotlin;
import org.treesitter.TreeSitterPython;
import org.treesitter.TreeSitterRust;
import org.treesitter.TreeSitterTsx;
import org.treesitter.TreeSitterTypescript;
import org.treesitter.utils.NativeUtils;

/**
 * Loads tree-sitter's native code from a private folder. By default, the Java binding would load it
 * from the shared temporary folder, and leave a copy there whenever lungo is killed.
 */
final class NativeLibraries {
  /** The system property in which the binding looks for a folder of libraries. */
  private static final String FOLDER_PROPERTY = "tree-sitter-lib";

  private final Path folder;
  private final Map<Grammar, TSLanguage> loaded = new EnumMap<>(Grammar.class);
  private final Map<Grammar, String> failures = new EnumMap<>(Grammar.class);

  NativeLibraries(Path folder) {
    this.folder = folder;
  }

  synchronized Optional<TSLanguage> language(Grammar grammar) {
    if (!loaded.containsKey(grammar) && !failures.containsKey(grammar)) {
      try {
        if (loaded.isEmpty()) {
          load("tree-sitter", NativeUtils.class);
        }
        Class<? extends TSLanguage> type = binding(grammar);
        load("tree-sitter-" + grammar.name().toLowerCase(Locale.ROOT).replace('_', '-'), type);
        loaded.put(grammar, type.getConstructor().newInstance());
      } catch (IOException
          | ReflectiveOperationException
          | RuntimeException
          | LinkageError failure) {
        failures.put(grammar, ErrorMessages.describe(failure));
      }
    }
    return Optional.ofNullable(loaded.get(grammar));
  }

  synchronized Optional<String> failure(Grammar grammar) {
    return language(grammar).isPresent()
        ? Optional.empty()
        : Optional.ofNullable(failures.get(grammar));
  }

  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  private void load(String library, Class<?> binding) throws IOException {
    Path unpacked = unpack("lib/" + fileName(library), binding);
    synchronized (NativeUtils.class) { // The binding's lock, as the property is global.
      System.setProperty(FOLDER_PROPERTY, unpacked.toString());
      try {
        NativeUtils.loadLib("lib/" + library);
      } finally {
        System.clearProperty(FOLDER_PROPERTY);
      }
    }
  }

  /**
   * Returns a folder that holds the resource. It is named for the contents, so that two versions of
   * lungo can share a cache. A damaged copy is replaced.
   */
  private Path unpack(String resource, Class<?> binding) throws IOException {
    URL packed;
    // Only the binding's own jar is opened, since lungo's takes ten times as long.
    URL[] jars = {binding.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(jars, null)) {
      packed = loader.findResource(resource);
    }
    if (packed == null || !(packed.openConnection() instanceof JarURLConnection jar)) {
      throw new IOException("tree-sitter is not built for this system (" + resource + ")");
    }
    long checksum = jar.getJarEntry().getCrc();
    Path version = folder.resolve(Long.toHexString(checksum));
    Path file = version.resolve(resource);
    if (!Files.isRegularFile(file) || checksumOf(file) != checksum) {
      Path temporary = version.resolve(Ids.next());
      try (InputStream in = jar.getInputStream()) {
        PrivateFiles.folder(version.resolve("lib"));
        Files.copy(in, temporary);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
    }
    return version;
  }

  private static long checksumOf(Path file) throws IOException {
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = new FileInputStream(file.toFile())) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        checksum.update(buffer, 0, count);
      }
    }
    return checksum.getValue();
  }

  private static String fileName(String library) {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    if (system.contains("mac")) {
      return processor + "-macos-" + library + ".dylib";
    }
    return system.contains("windows")
        ? processor + "-windows-" + library + ".dll"
        : processor + "-" + system + "-gnu-" + library + ".so";
  }

  private static Class<? extends TSLanguage> binding(Grammar grammar) {
    return switch (grammar) {
      case BASH -> TreeSitterBash.class;
      case JAVA -> TreeSitterJava.class;
      case KOTLIN -> TreeSitterKotlin.class;
      case PYTHON -> TreeSitterPython.class;
      case JAVASCRIPT -> TreeSitterJavascript.class;
      case TYPESCRIPT -> TreeSitterTypescript.class;
      case TSX -> TreeSitterTsx.class;
      case GO -> TreeSitterGo.class;
      case RUST -> TreeSitterRust.class;
      case C -> TreeSitterC.class;
      case CPP -> TreeSitterCpp.class;
      case C_SHARP -> TreeSitterCSharp.class;
    };
  }
}
