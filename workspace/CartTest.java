import java.util.List;

final class CartTest {
  private static int failures;

  public static void main(String[] args) {
    check("an empty cart costs nothing", 0, Cart.total(List.of(), 0));
    check("tax is added", 3300, Cart.total(List.of(1000, 2000), 0));
    check("a discount is not taxed", 2750, Cart.total(List.of(1000, 2000), 500));
    System.out.println(failures == 0 ? "All tests pass." : failures + " test failed.");
    System.exit(failures == 0 ? 0 : 1);
  }

  private static void check(String name, int expected, int actual) {
    if (expected == actual) {
      System.out.println("ok   " + name);
    } else {
      System.out.println("FAIL " + name + ": expected " + expected + ", got " + actual);
      failures++;
    }
  }
}
