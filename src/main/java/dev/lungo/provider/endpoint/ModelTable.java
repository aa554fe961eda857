package dev.lungo.provider.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Usage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * The windows, output caps and list prices of the presets' models, from {@code models.txt}. They
 * stand in where neither the server nor the user gives a figure. The file is read on first use,
 * which is after the first request has been sent.
 */
public final class ModelTable {
  private ModelTable() {}

  /** Reads the file when it is first needed. */
  private static final class Contents {
    static final String TEXT = read();
  }

  /**
   * One model.
   *
   * @param tiers its prices, from the shortest prompts to the longest
   */
  public record Entry(int window, int maxOutput, List<Tier> tiers) {
    /** In US dollars. */
    public double cost(Usage usage) {
      Price price = tiers.get(0).price();
      for (Tier tier : tiers) {
        price = usage.input() > tier.above() ? tier.price() : price;
      }
      return price.of(usage);
    }
  }

  /** The price of a request whose prompt has more than {@code above} tokens. */
  public record Tier(long above, Price price) {}

  /** The day on which the figures were collected. */
  public static String date() {
    return row("date").orElseThrow()[0];
  }

  /** A name that ends in a date, as a pinned version does, has the figures of the plain name. */
  public static Optional<Entry> find(Endpoint endpoint) {
    if (!endpoint.preset().isHosted()) {
      return Optional.empty();
    }
    String key = endpoint.preset().name() + " " + endpoint.model().toLowerCase(Locale.ROOT);
    return row(key)
        .or(() -> row(key.replaceFirst("-20\\d\\d-?\\d\\d-?\\d\\d$", "")))
        .map(ModelTable::entry);
  }

  /** The words that follow the key on its line. */
  private static Optional<String[]> row(String key) {
    String text = Contents.TEXT;
    int at = text.indexOf("\n" + key + " ");
    return at < 0
        ? Optional.empty()
        : Optional.of(text.substring(at + key.length() + 2, text.indexOf('\n', at + 1)).split(" "));
  }

  private static Entry entry(String[] words) {
    List<Tier> tiers = new ArrayList<>();
    for (int at = 2; at < words.length; at += 5) {
      tiers.add(
          new Tier(
              at == 2 ? 0 : Long.parseLong(words[at - 1].substring(1)),
              new Price(
                  Double.parseDouble(words[at]),
                  Double.parseDouble(words[at + 1]),
                  Double.parseDouble(words[at + 2]),
                  Double.parseDouble(words[at + 3]))));
    }
    return new Entry(Integer.parseInt(words[0]), Integer.parseInt(words[1]), tiers);
  }

  private static String read() {
    try (InputStream in = ModelTable.class.getResourceAsStream("models.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
