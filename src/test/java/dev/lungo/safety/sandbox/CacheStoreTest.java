package dev.lungo.safety.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.HostShell;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class CacheStoreTest {
  @TempDir Path cache;

  @Test
  void oldStoresAndThoseOverTheCapAreDeletedButNotWhileInUse() throws Exception {
    Path stores = cache.resolve("builds");
    try (HostShell host = new HostShell(System.getenv())) {
      CacheStore recent = fill(host, "recent", CacheStore.MAX_BYTES - 100, Duration.ofDays(1));
      CacheStore busy = fill(host, "busy", 200, Duration.ofDays(2));
      CacheStore beyond = fill(host, "beyond", 200, Duration.ofDays(3));
      CacheStore old = fill(host, "old", 1, CacheStore.MAX_UNUSED.plusDays(1));
      recent.release();
      beyond.release();
      old.release();

      CacheStore.prune(host, stores);

      assertThat(recent.folder().resolve("lib")).exists();
      assertThat(busy.folder().resolve("lib")).exists();
      assertThat(beyond.folder()).doesNotExist();
      assertThat(old.folder()).doesNotExist();
      busy.release();
      CacheStore again = CacheStore.open(host, stores, Path.of("/busy"));
      again.release();
      assertThat(again.folder()).isEqualTo(busy.folder());
      assertThat(again.folder().resolve("lib")).doesNotExist();
    }
    Project.await("the deletion", () -> cache.toFile().list().length == 1);
  }

  /** The file is sparse, so it takes no room. */
  private CacheStore fill(HostShell host, String project, long bytes, Duration unused)
      throws IOException {
    CacheStore store = CacheStore.open(host, cache.resolve("builds"), Path.of("/", project));
    try (var file = new RandomAccessFile(store.folder().resolve("lib").toFile(), "rw")) {
      file.setLength(bytes);
    }
    store.folder().toFile().setLastModified(System.currentTimeMillis() - unused.toMillis());
    return store;
  }
}
