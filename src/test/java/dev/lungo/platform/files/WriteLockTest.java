package dev.lungo.platform.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.BackgroundThreads;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteLockTest {
  @Test
  void waitingForOneFileDoesNotHoldUpAnother(@TempDir Path folder) throws Exception {
    Workspace workspace = new Workspace(folder, List.of());
    Path contended = workspace.root().resolve("contended");
    Path free = workspace.root().resolve("free");
    CompletableFuture<Path> waiting;
    try (WriteLock unused = WriteLock.acquire(contended)) {
      waiting = BackgroundThreads.call("waiting", () -> write(workspace, contended));
      BackgroundThreads.call("free", () -> write(workspace, free)).get(5, TimeUnit.SECONDS);
      assertThat(free).hasContent("x");
      assertThat(contended).doesNotExist();
    }
    assertThat(waiting.get()).hasContent("x");
  }

  private static Path write(Workspace workspace, Path file) throws Exception {
    workspace.apply(workspace.planWrite(file, new byte[] {'x'}));
    return file;
  }
}
