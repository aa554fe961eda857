package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FindingTest {
  @Test
  void aFilesOwnNameBeatsItsFoldersAndARunOfLettersBeatsScatteredOnes() {
    List<String> paths =
        List.of("c/a/r/t.py", "cart/view.py", "x/my_cart.py", "x/Cart.py", "x/other.py");
    assertThat(new FuzzyMatcher(paths).best("art", 9)).containsExactly(2, 3, 1, 0);
    assertThat(new FuzzyMatcher(paths).best("x/ CART", 9)).containsExactly(3, 2);
  }
}
