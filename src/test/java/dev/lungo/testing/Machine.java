package dev.lungo.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.files.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What tests need of the machine beyond a JDK, Maven and git. */
public final class Machine {
  private static final Path PEERS =
      Path.of(System.getProperty("user.home"), ".cache/lungo-test-peers");

  private Machine() {}

  /** Skips the test if a program is missing. CI installs them all, so there it fails instead. */
  public static void require(String program) {
    boolean found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    require(found, program + " is installed");
  }

  /** Skips the test unless something holds; in CI, fails it. */
  public static void require(boolean holds, String what) {
    if (Boolean.getBoolean("lungo.peers")) {
      assertThat(holds).as(what).isTrue();
    }
    Assumptions.assumeTrue(holds, what);
  }

  /** The Java that runs the tests, and each other of 17 or later that is beside it or a peer. */
  public static Set<Path> javas() throws IOException {
    Path own = Path.of(System.getProperty("java.home")).toRealPath();
    List<File> homes = new ArrayList<>(List.of(own.getParent().toFile().listFiles()));
    homes.add(PEERS.resolve("jdk/lib/jvm").toFile());
    Set<Path> found = new TreeSet<>(List.of(own.resolve("bin/java")));
    for (File home : homes) {
      String release = TextFile.read(home.toPath().resolve("release")).orElse("");
      if (release.matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*")) {
        found.add(home.toPath().toRealPath().resolve("bin/java"));
      }
    }
    return found;
  }

  /** Where the script {@code .ci/peers/NAME} has installed a real peer. */
  public static Path peer(String name) {
    Path folder = PEERS.resolve(name);
    assertThat(folder).as("run .ci/peers/" + name + " first").isDirectory();
    return folder;
  }
}
