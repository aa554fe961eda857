package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class ShellReportsTest {

  @Property(seed = "1", tries = 300)
  void outputAndReportsAreSeparatedHoweverTheyAreSplit(
      @ForAll @Size(max = 5)
          List<@Chars({'\036', '\0', 'a', 'b', 'é', '\n'}) @StringLength(max = 20) String> outputs,
      @ForAll @IntRange(min = 1, max = 9) int piece)
      throws IOException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    List<String> heard = new ArrayList<>();
    ShellReports reports =
        new ShellReports(
            "abc",
            () -> printed,
            report -> {
              heard.add(printed.toString(UTF_8) + report);
              printed.reset();
            });
    byte[] stream =
        outputs.stream()
            .map(text -> text + "\036abc@é\0")
            .collect(Collectors.joining())
            .getBytes(UTF_8);

    for (int at = 0; at < stream.length; at += piece) {
      reports.write(stream, at, Math.min(piece, stream.length - at));
    }

    assertThat(heard).isEqualTo(outputs.stream().map(text -> text + "@é").toList());
  }
}
