package dev.lungo.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What tests need of the machine beyond a JDK, Maven and git. */
public final class Machine {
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

  /** Where the script {@code .ci/peers/NAME} has installed a real peer. */
  public static Path peer(String name) {
    Path folder = Path.of(System.getProperty("user.home"), ".cache/lungo-test-peers", name);
    assertThat(folder).as("run .ci/peers/" + name + " first").isDirectory();
    return folder;
  }
}
