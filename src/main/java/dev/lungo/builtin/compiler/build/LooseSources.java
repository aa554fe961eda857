package dev.lungo.builtin.compiler.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Describes Java sources that no build file covers. Their root follows from a file's package, and
 * lungo's own JDK compiles them. Nothing says which libraries they use.
 */
final class LooseSources {
  private static final Pattern PACKAGE =
      Pattern.compile("(?m)^[^\\w*/\\n]*package\\s+([\\w.]+)\\s*;");

  private LooseSources() {}

  /** The folder at which the file's package begins, or else the file's own. */
  static Path rootOf(Path file, Path top) {
    Path folder = Objects.requireNonNullElse(file.getParent(), file);
    if (Files.isDirectory(file)) {
      return file;
    } else if (!Files.isRegularFile(file)) {
      return folder;
    }
    try (InputStream in = Files.newInputStream(file)) {
      Matcher declared = PACKAGE.matcher(new String(in.readNBytes(64 << 10), ISO_8859_1));
      String names = declared.find() ? declared.group(1).replace('.', '/') : "";
      Path root = folder.resolve(names.replaceAll("[^/]+", "..")).normalize();
      return root.resolve(names).equals(folder) && root.startsWith(top) ? root : folder;
    } catch (IOException unreadable) {
      return folder;
    }
  }

  static JvmBuild describe(Path root) {
    Path jdk = Path.of(System.getProperty("java.home"));
    int version = Runtime.version().feature();
    CompilerOptions options =
        new CompilerOptions(
            jdk, version, version, "UTF-8", List.of("-encoding", "UTF-8", "-proc:none"), List.of());
    List<String> why = List.of("there is no build file");
    // In the usual layout, the tests and the main code belong together.
    boolean usual = root.endsWith("src/main/java") || root.endsWith("src/test/java");
    Path folder = usual ? root.resolve("../../..").normalize() : root;
    Path classes = folder.resolve("classes");
    SourceSet main =
        SourceSet.undescribed(
            List.of(usual ? folder.resolve("src/main/java") : root),
            classes,
            List.of(),
            options,
            why);
    SourceSet test =
        SourceSet.undescribed(
            usual ? List.of(folder.resolve("src/test/java")) : List.of(),
            folder.resolve("test-classes"),
            List.of(classes),
            options,
            why);
    TestRunner runner =
        new TestRunner(
            TestRunner.Framework.OTHER,
            jdk,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            folder,
            PathFilter.ALL,
            List.of(),
            List.of(),
            why,
            Set.of());
    return new JvmBuild(
        JvmBuild.Kind.NONE, folder, "", List.of(new BuildModule(folder, main, test, runner)), "");
  }
}
