package dev.lungo.builtin.compiler.tests.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestSelectionTest {
  private static final List<String> TESTS =
      List.of(
          "shop/CartTest#add",
          "shop/CartTest#total",
          "shop/CartTest$Empty#total",
          "shop/tax/RateTest#rate",
          "BigCartTest#add");

  /** The second column has the indexes of the chosen tests. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          '' ; 01234
          CartTest ; 012
          CartTest,RateTest ; 0123
          CartTest RateTest ; 0123
          *CartTest ; 0124
          C?rtTest#to* ; 1
          CartTest#add+total ; 01
          CartTest#add + total ; 01
          '#add' ; 04
          CartTest$Empty ; 2
          CartTest.Empty#total ; 2
          CartTest*#total ; 12
          shop.CartTest ; 012
          shop/CartTest.java ; 012
          app/src/test/java/shop/CartTest.java::add ; 0
          shop.CartTest.total() ; 1
          shop.* ; 012
          shop.tax ; 3
          shop/ ; 0123
          shop/**/*Test ; 0123
          **/tax/* ; 3
          !CartTest ; 34
          CartTest, !CartTest#add ; 12
          CartTest,!*$Empty ; 01
          %regex[.*(Rate|Big).*] ; 34
          %regex[.*Cart.*#a.+] ; 04
          RateTest#rate[1] ; 3
          RateTest#rate[2] ; ''
          Cart ; ''
          other.CartTest ; ''
          """)
  void choosesAsMavenDoes(String written, String expected) {
    TestSelection selection = new TestSelection(TestSelection.normalised(written));
    StringBuilder chosen = new StringBuilder();
    for (String test : TESTS) {
      String[] parts = test.split("#");
      boolean found = Stream.of(parts[0], parts[0].split("\\$")[0]).anyMatch(selection::mayChoose);
      if (found && selection.chooses(parts[0], List.of(parts[1], parts[1] + "[1]"))) {
        assertThat(selection.mayChooseWithin(parts[0].split("\\$")[0])).as(test).isTrue();
        chosen.append(TESTS.indexOf(test));
      }
    }
    assertThat(chosen).hasToString(expected);
  }
}
