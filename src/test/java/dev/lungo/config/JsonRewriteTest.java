package dev.lungo.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRewriteTest {
  @Test
  void onlyTheMembersThatDifferAreTouched() throws IOException {
    String text =
        """
        // Mine.
        {
        \t"model": "old", // the cheap one
        \t"gone": [1, 2],
        \t"temperature": 0.10,
        \t"permissions": {"allow": ["Bash(a // b)"]} // rules
        }
        """;
    ObjectNode values = (ObjectNode) Json.parseLeniently(text);
    values.put("model", "new").put("reasoning", "high").remove("gone");

    assertThat(JsonRewrite.of(text, values))
        .isEqualTo(
            """
            // Mine.
            {
            \t"model": "new", // the cheap one
            \t"temperature": 0.10,
            \t"permissions": {"allow": ["Bash(a // b)"]}, // rules
            \t"reasoning": "high"
            }
            """);
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, true", "UTF-8, false", "UTF-16LE, true", "ISO-8859-1, false"})
  void aFileKeepsItsLineEndsAndEncodingAndStaysALink(
      Charset charset, boolean bom, @TempDir Path folder) throws IOException {
    String head = (bom ? "\uFEFF" : "") + "// café\r\n{\r\n  \"a\": 1";
    Path real = Files.writeString(folder.resolve("real.json"), head + "\r\n}\r\n", charset);
    Path link = Files.createSymbolicLink(folder.resolve("settings.json"), real);
    SettingsFile.update(link, values -> values.put("b", 2));
    assertThat(link).isSymbolicLink();
    assertThat(Files.readString(real, charset)).isEqualTo(head + ",\r\n  \"b\": 2\r\n}\r\n");
  }

  @Test
  void anyTextCanBeGivenAnyValuesAndKeepsItsOuterComments() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      String text = "/* head */" + (round % 100 == 0 ? "" : object(random, 2)) + " // tail";
      ObjectNode wanted = (ObjectNode) Json.parseLeniently(object(random, 2));
      String rewritten = JsonRewrite.of(text, wanted);
      assertThat(Json.parseLeniently(rewritten)).as(text + "\n" + rewritten).isEqualTo(wanted);
      assertThat(rewritten).contains("/* head */", "// tail");
    }
  }

  private static String object(Random random, int depth) {
    List<String> members = new ArrayList<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      String value =
          depth > 0 && random.nextBoolean()
              ? object(random, depth - 1)
              : pick(random, "1", "-2.5e3", "true", "null", "\"é\\\"}, //\"", "[1, {}]");
      members.add(
          blank(random)
              + pick(random, "\"a\"", "\"b\"", "\"c d\"")
              + blank(random)
              + ":"
              + blank(random)
              + value
              + blank(random));
    }
    return "{"
        + String.join(",", members)
        + (members.isEmpty() ? "" : pick(random, "", ","))
        + blank(random)
        + "}";
  }

  private static String blank(Random random) {
    return pick(random, "", "", " ", "\n  ", " // a, }\n", "/* \" , */", "/*\n//*/");
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
