package dev.lungo.builtin.compiler.javac.helper;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class JavaTokensTest {
  private static final List<String> PARTS =
      List.of("a", " ", "\n", "/", "*", "//", "/*", "*/", "\"", "\"\"\"", "'", "\\", "u", "+");

  @Test
  void onlyCommentsAndBlanksDoNotCount() {
    assertThat(JavaTokens.areSame("int a; // one", "int  a; /* two */")).isTrue();
    assertThat(JavaTokens.areSame("f(\"// one\");", "f(\"// two\");")).isFalse();
    assertThat(JavaTokens.areSame("/* a */ b", "/* a b")).isFalse();
    assertThat(JavaTokens.areSame("// C:", "// C:\\users")).isFalse();
  }

  @Test
  void skippingTheCommonStartNeverChangesTheAnswer() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      String start = text(random, 6);
      String end = text(random, 4);
      String one = start + text(random, 3) + end;
      String other = start + text(random, 3) + end;

      assertThat(JavaTokens.areSame(one, other))
          .as("%s and %s", one, other)
          .isEqualTo(JavaTokens.of(one).equals(JavaTokens.of(other)));
    }
  }

  private static String text(Random random, int bound) {
    return random
        .ints(random.nextInt(bound), 0, PARTS.size())
        .mapToObj(PARTS::get)
        .collect(Collectors.joining());
  }
}
