package dev.lungo.safety.secret;

import static dev.lungo.safety.secret.Regexes.matches;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds secrets, their encodings and pieces of them, in time linear in the text.
 *
 * <p>A table holds samples of six characters from each form of a secret. Every position in the text
 * is looked up in it, and a hit is extended in both directions for as long as the text and the form
 * agree.
 */
final class FragmentMatcher {
  /** The length of a sample, and so of the shortest secret that can be found by its value. */
  static final int SHORTEST = 6;

  /** A piece this long of a random secret is hidden. Every such piece holds a sample. */
  private static final int RANDOM_PIECE = 12;

  /** A piece this long of any secret is hidden, which also bounds the work of a false hit. */
  private static final int ANY_PIECE = 24;

  /** Nearly a line of a private key. Shorter pieces of it also stand in its public certificate. */
  private static final int KEY_PIECE = 62;

  private static final int MAX_PER_SAMPLE = 8;
  private static final int FILTER_BITS = 16;

  private final Map<Long, List<Sample>> samples = new HashMap<>();

  /** A Bloom filter that rules out nearly every position without a lookup in the map. */
  private final boolean[] filter = new boolean[1 << FILTER_BITS];

  /**
   * @param shortestAtCut the shortest piece that is hidden if it stands where a text was cut
   * @param shortestAnywhere the shortest piece that is hidden anywhere
   */
  private record Form(Secret secret, String text, int shortestAtCut, int shortestAnywhere) {}

  private record Sample(Form form, int offset) {}

  /** Adds a secret of at least {@link #SHORTEST} characters. */
  void add(Secret secret) {
    String value = secret.value();
    if (value.startsWith("eyJ") && value.length() - value.lastIndexOf('.') > RANDOM_PIECE) {
      value =
          value.substring(value.lastIndexOf('.') + 1); // Only the signature of a JWT is its own.
    }
    boolean random = secret.strength() == Secret.Strength.RANDOM;
    boolean key = secret.value().contains("\n") || secret.name().equals(PrivateKeys.NAME);
    int atCut = random ? SHORTEST : RANDOM_PIECE;
    int anywhere = key ? KEY_PIECE : random ? RANDOM_PIECE : ANY_PIECE;
    if (isCounting(value)) {
      add(new Form(secret, value, value.length(), value.length()));
      return;
    }
    for (String text : ValueEncodings.escaped(value)) {
      add(new Form(secret, text, atCut, anywhere));
    }
    for (String text : key ? ValueEncodings.base64(value) : ValueEncodings.scrambled(value)) {
      add(new Form(secret, text, atCut, text.contains(" ") ? ANY_PIECE : anywhere));
    }
  }

  /** The pieces of a value such as {@code 0123456789abcdef0123} are common in ordinary text. */
  private static boolean isCounting(String value) {
    int steps = 0;
    for (int at = 1; at < value.length(); at++) {
      steps += value.charAt(at) - value.charAt(at - 1) == 1 ? 1 : 0;
    }
    return value.length() <= 128 && steps * 4 >= value.length() * 3;
  }

  private void add(Form form) {
    int last = form.text().length() - SHORTEST;
    for (int offset = 0; offset < last; offset += RANDOM_PIECE - SHORTEST + 1) {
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
    filter[slot(key)] = true;
    samples.putIfAbsent(key, new ArrayList<>(1));
    List<Sample> same = Objects.requireNonNull(samples.get(key));
    if (always || same.size() < MAX_PER_SAMPLE) {
      same.add(sample);
    }
  }

  /** Adds the spans of a text that reveal a secret. They may overlap. */
  void find(String text, List<SecretSpan> found) {
    long key = 0;
    int hiddenTo = 0;
    // Another form of the secret may reach further back than the first one found.
    int lookUntil = 0;
    char[] letters = samples.isEmpty() ? new char[0] : text.toCharArray();
    for (int at = 0; at < letters.length; at++) {
      key = roll(key, letters[at]);
      if (filter[slot(key)] && (at >= hiddenTo || at < lookUntil) && at >= SHORTEST - 1) {
        for (Sample sample : samples.getOrDefault(key, List.of())) {
          SecretSpan span = extend(sample, text, at + 1 - SHORTEST);
          if (span != null) {
            found.add(span);
            lookUntil = at >= hiddenTo ? at + RANDOM_PIECE : lookUntil;
            hiddenTo = Math.max(hiddenTo, span.end());
          }
        }
      }
    }
  }

  private static @Nullable SecretSpan extend(Sample sample, String text, int at) {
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
    if (end - at < SHORTEST) {
      return null;
    }
    start += text.charAt(start) == '\n' ? 1 : 0;
    end -= text.charAt(end - 1) == '\n' ? 1 : 0;
    boolean reveals =
        end - start == secret.length()
            ? revealsWhole(form, text, start, end)
            : revealsPiece(form, text, start, end, start - shift);
    return reveals ? new SecretSpan(start, end, form.secret()) : null;
  }

  /** A short or wordlike value inside a longer word is there by chance. */
  private static boolean revealsWhole(Form form, String text, int start, int end) {
    String value = form.secret().value();
    return (form.secret().strength() == Secret.Strength.RANDOM && end - start >= RANDOM_PIECE)
        || !isInsideWord(text, start, end)
        || !form.text().equals(value)
        || !matches(value, "[\\w.-]+");
  }

  /** {@code offset} is where the piece starts in the secret. */
  private static boolean revealsPiece(Form form, String text, int start, int end, int offset) {
    int length = end - start;
    boolean toItsEnd = offset + length == form.text().length();
    if (length >= form.shortestAtCut()
        && (offset == 0 || isCut(text, start - 1))
        && (toItsEnd || isCut(text, end))) {
      return isEllipsis(text, start - 1) || isEllipsis(text, end) || !isWords(text, start, end);
    }
    boolean endOfKey = toItsEnd && form.shortestAnywhere() == KEY_PIECE;
    // Tokens of one kind begin alike, and then go on differently.
    boolean otherToken =
        !toItsEnd && length * 2 < form.text().length() && isLetterOrDigit(text, end);
    if (length < (endOfKey ? RANDOM_PIECE : form.shortestAnywhere()) || otherToken) {
      return false;
    }
    return length >= ANY_PIECE * 2
        || !(isWords(text, start, end) || ValueShape.isMostlyWords(text.substring(start, end)));
  }

  /** Whether a range of a text is only a part of a longer word or number. */
  static boolean isInsideWord(String text, int start, int end) {
    return !TokenShapes.beginsWord(text, start) || isLetterOrDigit(text, end);
  }

  private static boolean isLetterOrDigit(String text, int at) {
    return at < text.length()
        && text.charAt(at) < 128
        && Character.isLetterOrDigit(text.charAt(at));
  }

  /** Whether a piece of a secret is ordinary text, such as the prefix {@code sk-ant-api03-}. */
  private static boolean isWords(String text, int start, int end) {
    return end - start < 2 * ANY_PIECE
        && matches(
            text.substring(start, end),
            "[-_. ]?(?:[A-Z]?[a-z]++\\d{0,2}+(?:[-_. ]++|(?=[A-Z][a-z]{3})|$))++");
  }

  private static boolean isEllipsis(String text, int at) {
    return text.startsWith("…", at) || text.startsWith("...", at) || text.startsWith("...", at - 2);
  }

  /** Whether a text may have been cut or wrapped at this index. */
  private static boolean isCut(String text, int at) {
    return at < 0
        || at >= text.length()
        || "\r\n\t".indexOf(text.charAt(at)) >= 0
        || isEllipsis(text, at);
  }

  /** A rolling hash, which keeps ten bits of each of the last six characters. */
  private static long roll(long key, char letter) {
    return (key << 10 | (letter & 0x3ff)) & ((1L << (10 * SHORTEST)) - 1);
  }

  private static int slot(long key) {
    return (int) ((key * 0x9e3779b97f4a7c15L) >>> (64 - FILTER_BITS));
  }
}
