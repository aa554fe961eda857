package dev.lungo.builtin.compiler.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.process.ProgramPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that a report depends on: the build's files, the programs, and the variables that the build
 * could read. The report names some of the files, so nothing of their content leaves this class but
 * a hash.
 */
final class BuildInputs {
  private static final int MAX_FILE_BYTES = 4 << 20;
  private static final int MAX_FILES_IN_FOLDER = 2_000;

  private static final Set<String> OUTPUT_FOLDERS =
      Set.of("build", ".gradle", ".kotlin", ".git", "out", "target");

  /** Any other variable counts if a build file has its name. */
  private static final String VARIABLES =
      "(JAVA|JDK|MAVEN|MVNW|M2|GRADLE|ORG_GRADLE)_.*|CI|LANG|LC_ALL";

  private final Map<String, String> environment;
  private final String program;
  private final Set<Path> files = new TreeSet<>();
  private final Set<Path> switches = new TreeSet<>();

  BuildInputs(Map<String, String> environment, String program) {
    this.environment = new TreeMap<>(environment);
    this.program = program;
  }

  /** Adds a file or a whole folder. It need not exist. */
  void addFile(Path path) {
    files.add(path);
  }

  void addAll(BuildInputs other) {
    files.addAll(other.files);
  }

  /** Whether a path exists, which from now on is an input too. */
  boolean exists(Path path) {
    switches.add(path);
    return path.toFile().exists();
  }

  /**
   * Whether a file was written since a time, so that a build which read it then may be outdated.
   */
  boolean changedSince(long millis) {
    long now = System.currentTimeMillis();
    return allFiles().stream().map(File::lastModified).anyMatch(at -> at > millis && at <= now);
  }

  /** A text that changes when an input does. */
  String fingerprint() {
    MessageDigest digest = Sha256.digest();
    Map<String, String> read = new TreeMap<>(environment);
    read.keySet().removeIf(name -> !name.matches(VARIABLES));
    for (File file : allFiles()) {
      String text = content(file);
      digest.update((file + "\0" + text + "\0").getBytes(UTF_8));
      environment.forEach(
          (name, value) -> {
            if (text.contains("env." + name)
                || text.contains('"' + name + '"')
                || text.contains("'" + name + "'")) {
              read.put(name, value);
            }
          });
    }
    List<Object> rest = new ArrayList<>(List.of(read));
    switches.forEach(path -> rest.add(path.toFile().exists()));
    List<Path> programs = new ArrayList<>();
    programs.add(Path.of(environment.getOrDefault("JAVA_HOME", "/"), "bin/java"));
    for (String name : List.of("java", program)) {
      ProgramPath.of(environment).find(name).ifPresent(programs::add);
    }
    programs.forEach(one -> rest.add(identity(one)));
    return HexFormat.of().formatHex(digest.digest(rest.toString().getBytes(UTF_8)));
  }

  /** Changes when a program is replaced, or a link to it is. */
  private static String identity(Path program) {
    try {
      return program.toRealPath() + " " + Files.getLastModifiedTime(program);
    } catch (IOException missing) {
      return "";
    }
  }

  private List<File> allFiles() {
    List<File> all = new ArrayList<>();
    for (Path path : files) {
      collect(path.toFile(), false, all, new int[] {MAX_FILES_IN_FOLDER});
    }
    return all;
  }

  private static void collect(File file, boolean inSources, List<File> into, int[] left) {
    if (left[0]-- > 0 && file.isFile()) {
      into.add(file);
    } else if (left[0] > 0) {
      File[] children = Objects.requireNonNullElse(file.listFiles(), new File[0]);
      Arrays.sort(children);
      for (File child : children) {
        // In src, such a name is a package's.
        if (inSources || !OUTPUT_FOLDERS.contains(child.getName())) {
          collect(child, inSources || child.getName().equals("src"), into, left);
        }
      }
    }
  }

  private static String content(File file) {
    try {
      return file.length() > MAX_FILE_BYTES || file.length() == 0
          ? Long.toString(file.length())
          : Files.readString(file.toPath(), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
