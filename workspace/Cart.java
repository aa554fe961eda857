import java.util.List;

/** Prices are in cents. */
final class Cart {
  private static final int TAX_PERCENT = 10;

  /** The discount comes off before tax. */
  static int total(List<Integer> prices, int discount) {
    int sum = prices.stream().mapToInt(price -> price).sum();
    return withTax(sum) - discount;
  }

  private static int withTax(int cents) {
    return cents * (100 + TAX_PERCENT) / 100;
  }
}
