package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds secrets, their encodings and pieces of them, in time linear in the text.
 *
 * <p>A table holds samples of six characters from each form. The text is looked up in it at every
 * position, and a hit is grown both ways for as long as text and form agree.
 */
final class FragmentMatcher {
  /** The length of a sample, and so of the shortest secret that can be found by its value. */
  static final int SHORTEST = 6;

  /** A piece this long of a random secret is hidden. Every such piece holds a sample. */
  private static final int TELLING = 12;

  /** A piece this long of any secret is hidden, which also bounds the work of a false hit. */
  private static final int LONG = 24;

  private static final int MOST_PER_SAMPLE = 8;
  private static final int FILTER_BITS = 18;

  private final Map<Long, List<Sample>> samples = new HashMap<>();

  /** Rules out nearly every position without a look at the map. */
  private final BitSet filter = new BitSet();

  /**
   * @param cut the shortest piece that is hidden when it stands where a text was cut
   * @param piece the shortest that is hidden anywhere
   */
  private record Form(String name, String text, int cut, int piece) {}

  private record Sample(Form form, int offset) {}

  /** Adds a secret of at least {@link #SHORTEST} characters. */
  void add(Secret secret) {
    boolean random = secret.strength() == Secret.Strength.RANDOM;
    for (String text : ValueEncodings.escaped(secret.value())) {
      add(new Form(secret.name(), text, random ? SHORTEST : TELLING, random ? TELLING : LONG));
    }
    for (String text : ValueEncodings.scrambled(secret.value())) {
      add(
          new Form(
              secret.name(),
              text,
              random ? SHORTEST : TELLING,
              text.indexOf(' ') < 0 && random ? TELLING : LONG));
    }
  }

  private void add(Form form) {
    int last = form.text().length() - SHORTEST;
    for (int offset = 0; offset < last; offset += TELLING - SHORTEST + 1) {
      add(new Sample(form, offset), false);
    }
    if (last >= 0) {
      add(new Sample(form, last), true);
    }
  }

  private void add(Sample sample, boolean always) {
    long key = 0;
    for (int at = 0; at < SHORTEST; at++) {
      key = roll(key, sample.form().text().charAt(sample.offset() + at));
    }
    filter.set(slot(key));
    samples.putIfAbsent(key, new ArrayList<>(1));
    List<Sample> same = Objects.requireNonNull(samples.get(key));
    if (always || same.size() < MOST_PER_SAMPLE) {
      same.add(sample);
    }
  }

  /** Adds the stretches of a text that give a secret away. They may overlap. */
  void find(String text, List<SecretSpan> found) {
    long key = 0;
    int hiddenTo = 0;
    int lookUntil =
        0; // Another form of the secret may reach further back than the first one found.
    for (int at = 0; at < text.length() && !samples.isEmpty(); at++) {
      key = roll(key, text.charAt(at));
      if ((at >= hiddenTo || at < lookUntil) && at >= SHORTEST - 1 && filter.get(slot(key))) {
        for (Sample sample : samples.getOrDefault(key, List.of())) {
          SecretSpan span = grow(sample, text, at + 1 - SHORTEST);
          if (span != null) {
            found.add(span);
            lookUntil = at >= hiddenTo ? at + TELLING : lookUntil;
            hiddenTo = Math.max(hiddenTo, span.end());
          }
        }
      }
    }
  }

  private static @Nullable SecretSpan grow(Sample sample, String text, int at) {
    Form form = sample.form();
    String secret = form.text();
    int shift = at - sample.offset();
    int start = at;
    int end = at;
    while (end < text.length()
        && end - shift < secret.length()
        && text.charAt(end) == secret.charAt(end - shift)) {
      end++;
    }
    while (start > 0
        && start > shift
        && text.charAt(start - 1) == secret.charAt(start - 1 - shift)) {
      start--;
    }
    boolean fromItsStart = start == shift;
    boolean toItsEnd = end - shift == secret.length();
    boolean telling =
        (fromItsStart && toItsEnd)
            || end - start >= form.piece()
            || (end - start >= form.cut()
                && (fromItsStart || isCut(text, start - 1))
                && (toItsEnd || isCut(text, end)));
    return telling && end - at >= SHORTEST ? new SecretSpan(start, end, form.name()) : null;
  }

  /** Whether a text may have been cut or wrapped at this index. */
  private static boolean isCut(String text, int at) {
    return at < 0
        || at >= text.length()
        || "\r\n…".indexOf(text.charAt(at)) >= 0
        || text.startsWith("...", at)
        || text.startsWith("...", at - 2);
  }

  /** Keeps ten bits of each of the last six characters. */
  private static long roll(long key, char letter) {
    return (key << 10 | (letter & 0x3ff)) & ((1L << (10 * SHORTEST)) - 1);
  }

  private static int slot(long key) {
    return (int) ((key * 0x9e3779b97f4a7c15L) >>> (64 - FILTER_BITS));
  }
}
