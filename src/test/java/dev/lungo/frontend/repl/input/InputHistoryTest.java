package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputHistoryTest {
  @Test
  void aDamagedEntryCostsOnlyItselfAndTheFileIsPrivate(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("history/project.jsonl");
    new InputHistory(file).append("two\nlines");
    Files.writeString(file, "\n{\"version\":1,\"te", StandardOpenOption.APPEND);
    new InputHistory(file).append("later");

    assertThat(new InputHistory(file).load()).containsExactly("two\nlines", "later");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void theFileStopsGrowingAndKeepsTheLatest(@TempDir Path folder) throws IOException {
    InputHistory history = new InputHistory(folder.resolve("h"));
    for (int number = 1; number <= 400; number++) {
      history.append(number + " " + "x".repeat(9000));
    }

    assertThat(Files.size(folder.resolve("h"))).isLessThan(1_100_000);
    assertThat(history.load()).hasSizeGreaterThan(50).last().asString().startsWith("400 ");
  }
}
