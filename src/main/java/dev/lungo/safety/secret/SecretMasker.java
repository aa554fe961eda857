package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.safety.secret.Secret.Strength;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Hides a fixed set of secrets. Masking a masked text changes nothing. */
final class SecretMasker {
  private static final String OPENING = "[secret:";
  private static final int LONGEST_PLACEHOLDER = 300;

  private final FragmentMatcher fragments = new FragmentMatcher();
  private final AssignedValues assignments = new AssignedValues();
  private final Set<String> placeholders = new HashSet<>(Set.of(OPENING + "private-key]"));

  SecretMasker(Collection<Secret> secrets) {
    for (Secret secret : secrets) {
      assignments.add(secret);
      placeholders.add(SecretFiles.placeholder(secret.name()));
      if (secret.strength().compareTo(Strength.WORDS) >= 0) {
        fragments.add(secret);
      }
    }
  }

  /** The text with {@code [secret:NAME]} for every secret at least as strong as {@code weakest}. */
  String mask(String text, Strength weakest) {
    List<SecretSpan> spans = new ArrayList<>();
    assignments.find(text, weakest, spans);
    fragments.find(text, spans);
    spans.addAll(PrivateKeys.in(text));
    if (spans.isEmpty()) {
      return text;
    }
    spans.sort(Comparator.comparingInt(SecretSpan::start).thenComparingInt(span -> -span.end()));
    StringBuilder masked = new StringBuilder(text.length());
    int copied = 0;
    for (SecretSpan span : spans) {
      if (span.start() >= copied) {
        if (isInPlaceholder(text, span)) {
          continue;
        }
        masked.append(text, copied, span.start()).append(SecretFiles.placeholder(span.name()));
      }
      copied = Math.max(copied, span.end());
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** The first placeholder of a real secret in a text. */
  Optional<String> placeholderIn(String text) {
    return text.contains(OPENING)
        ? placeholders.stream().filter(text::contains).findFirst()
        : Optional.empty();
  }

  private boolean isInPlaceholder(String text, SecretSpan span) {
    int from = Math.max(0, span.start() - LONGEST_PLACEHOLDER);
    String near = text.substring(from, Math.min(text.length(), span.start() + LONGEST_PLACEHOLDER));
    int open = near.lastIndexOf(OPENING, span.start() - from);
    int close = open < 0 ? -1 : near.indexOf(']', open) + 1;
    return close + from >= span.end()
        && close > 0
        && placeholders.contains(near.substring(open, close));
  }
}
