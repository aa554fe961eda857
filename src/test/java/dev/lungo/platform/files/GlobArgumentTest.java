package dev.lungo.platform.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobArgumentTest {
  private static final List<String> FILES =
      List.of("app/[id]/a.ts", "app/i/a.ts", "!notes/b.md", "c\\d.txt");

  @ParameterizedTest
  @CsvSource({
    "app/[id]/**, app/[id]/a.ts",
    "app/[ij]/*, app/i/a.ts",
    "!notes/b.md, !notes/b.md",
    "c\\d.txt, c\\d.txt"
  })
  void aStartThatExistsMeansOnlyItself(String pattern, String match, @TempDir Path folder)
      throws Exception {
    for (String file : FILES) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.createFile(folder.resolve(file));
    }
    assertThat(FILES)
        .filteredOn(GlobArgument.of(pattern, folder, ".")::matches)
        .containsExactly(match);
  }
}
