package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Sends every JVM in the sandbox to the proxy, such as a forked test JVM. Java ignores {@code
 * HTTPS_PROXY}, and announces {@code JAVA_TOOL_OPTIONS} on stderr. But it takes its default proxy
 * from the JDK's {@code net.properties}, over which the sandbox mounts a copy that names ours.
 */
final class JdkProxyFiles {
  /** Where package managers, IDEs and Gradle's toolchains install JDKs. */
  private static final List<String> JDK_FOLDERS =
      List.of(
          "/usr/lib/jvm",
          ".sdkman/candidates/java",
          ".jdks",
          ".gradle/jdks",
          ".asdf/installs/java",
          ".local/share/mise/installs/java");

  private final Map<String, String> environment;
  private final Path home;
  private @Nullable Map<Path, Path> copies;

  JdkProxyFiles(Map<String, String> environment, Path home) {
    this.environment = environment;
    this.home = home;
  }

  /** Maps each JDK's file to its copy in {@code folder}. They are made again if they have gone. */
  synchronized Map<Path, Path> in(Path folder) throws IOException {
    if (copies == null || !copies.values().stream().allMatch(copy -> copy.toFile().exists())) {
      String ours =
          "\n"
              + String.join("\n", ProxyVariables.javaProperties(BridgeMain.PROXY_PORT))
              + "\nhttp.nonProxyHosts=localhost|*.localhost"
              + ProxyVariables.ownName("|")
              + "\n";
      Map<Path, Path> made = new HashMap<>();
      for (Path file : originals()) {
        Path copy = folder.resolve("net-" + made.size() + ".properties");
        made.put(
            file, Files.writeString(copy, Files.readString(file, ISO_8859_1) + ours, ISO_8859_1));
      }
      copies = made;
    }
    return copies;
  }

  private Set<Path> originals() throws IOException {
    List<Path> jdks = new ArrayList<>(List.of(Path.of(environment.getOrDefault("JAVA_HOME", ""))));
    for (String folder : environment.getOrDefault("PATH", "").split(":", -1)) {
      if (new File(folder, "java").isFile()) {
        jdks.add(Path.of(folder, "java").toRealPath().resolve("../..").normalize());
      }
    }
    for (String folder : JDK_FOLDERS) {
      for (File jdk :
          Objects.requireNonNullElse(home.resolve(folder).toFile().listFiles(), new File[0])) {
        jdks.add(jdk.toPath());
      }
    }
    Set<Path> files = new TreeSet<>();
    for (Path jdk : jdks) {
      for (String place : List.of("conf", "lib", "jre/lib")) { // The last two are Java 8's.
        Path file = jdk.resolve(place).resolve("net.properties");
        if (jdk.isAbsolute() && file.toFile().isFile() && file.toFile().canRead()) {
          files.add(file.toRealPath());
        }
      }
    }
    return files;
  }
}
