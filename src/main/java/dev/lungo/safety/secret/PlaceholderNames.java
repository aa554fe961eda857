package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each value its own placeholder, which it keeps. The first value under a name is {@code
 * [secret:NAME]}, and the next is {@code [secret:NAME#2]}.
 */
final class PlaceholderNames {
  private static final String OPENING = "[secret:";
  private static final int LONGEST = 140;

  private final Map<String, String> byValue = new HashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private final Set<String> shown = new HashSet<>();

  synchronized String of(Secret secret) {
    // A weak value has a placeholder for each name, so that equal passwords do not show as equal.
    String key = secret.isHiddenAnywhere() ? secret.value() : secret.name() + "=" + secret.value();
    String placeholder = byValue.get(key);
    if (placeholder == null) {
      int count = counts.merge(secret.name(), 1, Integer::sum);
      placeholder = SecretFiles.placeholder(secret.name() + (count == 1 ? "" : "#" + count));
      byValue.put(key, placeholder);
      shown.add(placeholder);
    }
    return placeholder;
  }

  /**
   * Notes that the placeholders in this text stand for secrets, although {@link #of} did not make
   * them.
   */
  synchronized void remember(String text) {
    shown.addAll(shapedLikeOne(text));
  }

  /** The placeholders in a text that stand for a secret, in order and with repeats. */
  synchronized List<String> in(String text) {
    List<String> placeholders = shapedLikeOne(text);
    placeholders.retainAll(shown);
    return placeholders;
  }

  /** Whether a span lies inside a placeholder, which happens when a text is masked twice. */
  synchronized boolean surround(String text, SecretSpan span) {
    int from = Math.max(0, span.start() - LONGEST);
    String near = text.substring(from, Math.min(text.length(), span.start() + LONGEST));
    int open = near.lastIndexOf(OPENING, span.start() - from);
    int close = open < 0 ? -1 : near.indexOf(']', open) + 1;
    return close > 0 && close + from > span.start() && shown.contains(near.substring(open, close));
  }

  private static List<String> shapedLikeOne(String text) {
    List<String> found = new ArrayList<>();
    for (int at = text.indexOf(OPENING); at >= 0; at = text.indexOf(OPENING, at + 1)) {
      String rest = text.substring(at, Math.min(text.length(), at + LONGEST));
      if (rest.indexOf(']') > 0) {
        found.add(rest.substring(0, rest.indexOf(']') + 1));
      }
    }
    return found;
  }
}
