package dev.lungo.frontend.repl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Controls;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Usage;
import dev.lungo.frontend.repl.text.StyledLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusLineTest {
  @TempDir Path home;

  private StatusLine in(String folder, String branch) throws IOException {
    Path git = Files.createDirectories(home.resolve(folder).resolve(".git"));
    Files.writeString(git.resolve("HEAD"), "ref: refs/heads/" + branch + "\n");
    return new StatusLine(home.resolve(folder), home);
  }

  private static List<String> rows(StatusLine line, String model, Mode mode, int columns) {
    Controls.Status status =
        new Controls.Status(model, "high", mode, "", 12, new Usage(1, 1, 0, 0, 0.25), 0);
    return line.rows(status, false, columns).stream().map(StyledLine::text).toList();
  }

  @Test
  void oneRowHoldsEveryFactAndFollowsTheBranch() throws IOException {
    StatusLine line = in("shop", "main");
    assertThat(rows(line, "gpt-5", Mode.AUTO, 79))
        .containsExactly("  ~/shop (main) · gpt-5 high · auto · context 12% · $0.25 · ? keys");

    in("shop", "fix/cart");
    assertThat(rows(line, "gpt-5", Mode.AUTO, 79).get(0)).contains("(fix/cart)");
  }

  @Test
  void at48ColumnsNamesAreShortenedAndNoFactIsLeftOut() throws IOException {
    StatusLine line = in("work/clients/shop", "feature/discount-before-tax");

    assertThat(rows(line, "anthropic/claude-opus-4-5", Mode.BYPASS, 47))
        .containsExactly(
            "  shop (feature/discount-be…) · bypass · ? keys",
            "  claude-opus-4-5 high · context 12% · $0.25");
  }

  @Test
  void theModeIsShownAndNothingOverflowsAtAnyWidth() throws IOException {
    StatusLine line = in("购物车".repeat(9), "b".repeat(60));
    for (int columns = 24; columns < 200; columns++) {
      int width = columns;
      assertThat(rows(line, "m".repeat(50), Mode.BYPASS, columns))
          .allMatch(row -> StyledLine.of(row).width() <= width)
          .anyMatch(row -> row.contains("bypass"));
    }
  }
}
