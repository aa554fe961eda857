package dev.lungo.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.safety.secret.SecretStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Whatever else a {@code .env} holds, it can be read, and its token is masked. */
public final class SecretFileFuzzer {
  private static final String TOKEN = "q7Zx93LmV0pa";
  private static Path folder;

  private SecretFileFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    folder = Files.createTempDirectory("lungo-fuzz");
  }

  public static void fuzzerTestOneInput(FuzzedDataProvider data) throws IOException {
    String text = data.consumeRemainingAsString() + "\nTOKEN=" + TOKEN + "\n";
    Files.write(folder.resolve(".env"), ("#   \n" + text.replace('\0', ' ')).getBytes(UTF_8));
    if (new SecretStore(List.of(folder), FileIndex.unwatched(), folder, Set.of(), notice -> {})
        .mask(text)
        .endsWith(TOKEN + "\n")) {
      throw new AssertionError("The token was not masked in: " + text);
    }
  }
}
