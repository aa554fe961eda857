package dev.lungo.provider.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Usage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The windows, output caps, levels of reasoning and list prices of the presets' models, from {@code
 * models.txt}. They stand in where neither the server nor the user gives a figure. The file is read
 * on first use, which is after the first request has been sent unless a level is set.
 */
public final class ModelTable {
  /** The makers of the families that nobody else hosts, whose figures hold behind any gateway. */
  private static final Map<String, String> MAKERS =
      Map.of("gpt", "openai", "claude", "anthropic", "gemini", "gemini", "grok", "xai");

  private ModelTable() {}

  /** Reads the file when it is first needed. */
  private static final class Contents {
    static final String TEXT = read();
  }

  /**
   * One model.
   *
   * @param levels its levels of reasoning, from the lowest; empty if they are not known
   * @param tiers its prices, from the shortest prompts to the longest
   */
  public record Entry(int window, int maxOutput, List<String> levels, List<Tier> tiers) {
    /** The lowest of its levels that is no lower than the wanted one, or else its highest. */
    String nearest(String wanted) {
      List<String> all = EndpointKeys.LEVELS;
      return levels.stream()
          .filter(level -> all.indexOf(level) >= all.indexOf(wanted))
          .findFirst()
          .orElse(levels.isEmpty() ? wanted : levels.get(levels.size() - 1));
    }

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

  /** The date of a pinned version and a gateway's prefix, such as {@code openai/}, are ignored. */
  public static Optional<Entry> find(Endpoint endpoint) {
    ProviderPreset preset = endpoint.preset();
    String model = endpoint.model().toLowerCase(Locale.ROOT);
    String bare = model.substring(model.lastIndexOf('/') + 1);
    String maker = MAKERS.get(bare.split("-", 2)[0]);
    Optional<String[]> row = preset.isHosted() ? row(preset.name(), model) : Optional.empty();
    if (row.isEmpty() && maker != null && !preset.isLocal()) {
      row = row(maker, bare);
    }
    return row.map(ModelTable::entry);
  }

  private static Optional<String[]> row(String preset, String model) {
    return row(preset + " " + model.replaceFirst("-20\\d\\d-?\\d\\d-?\\d\\d$", ""));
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
    for (int at = 3; at < words.length; at += 5) {
      tiers.add(
          new Tier(
              at == 3 ? 0 : Long.parseLong(words[at - 1].substring(1)),
              new Price(
                  Double.parseDouble(words[at]),
                  Double.parseDouble(words[at + 1]),
                  Double.parseDouble(words[at + 2]),
                  Double.parseDouble(words[at + 3]))));
    }
    List<String> levels = words[2].equals("-") ? List.of() : List.of(words[2].split(","));
    return new Entry(Integer.parseInt(words[0]), Integer.parseInt(words[1]), levels, tiers);
  }

  private static String read() {
    try (InputStream in = ModelTable.class.getResourceAsStream("models.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
