package dev.lungo.platform.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProtectedPathsTest {
  @Test
  void gradlesLoginsAreFoundWhereAJvmOptionMovedThem() {
    var environment = Map.of("GRADLE_OPTS", "-Xmx1g -Dgradle.user.home=/data/gradle -Da=b");
    assertThat(ProtectedPaths.buildLogins(Path.of("/home/ann"), environment))
        .contains(Path.of("/data/gradle/gradle.properties"));
  }
}
