package dev.lungo.context.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.bench.SessionBenchmark;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlatMemoryTest {
  @Test
  void twoThousandLargeResultsRunAndResumeInAHeapThatCouldNotHoldThem(@TempDir Path temporary)
      throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    Lungo.Run run =
        Lungo.run(
            new ProcessBuilder(
                java,
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classes,
                Child.class.getName(),
                temporary.toString()));
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).contains("live heap");
  }

  /** Runs in a JVM of its own. */
  public static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      SessionBenchmark.longSession(new Project(Path.of(args[0])));
    }
  }
}
