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
  private static final int MAX_ORDINARY = 1000;

  private final Map<String, String> byValue = new HashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private final Set<String> shown = new HashSet<>();

  /** Text that only looks like a placeholder, as in a manual. */
  private final Set<String> ordinary = new HashSet<>();

  synchronized String of(Secret secret) {
    // A weak value has a placeholder for each name, so that equal passwords do not show as equal.
    String key = secret.isHiddenAnywhere() ? secret.value() : secret.name() + "=" + secret.value();
    String placeholder = byValue.get(key);
    if (placeholder == null) {
      do {
        int count = counts.merge(secret.name(), 1, Integer::sum);
        placeholder = SecretFiles.placeholder(secret.name() + (count == 1 ? "" : "#" + count));
      } while (ordinary.contains(placeholder) && !shown.contains(placeholder));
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

  /**
   * Keeps what only looks like a placeholder in this text from becoming one, so it stays usable.
   */
  synchronized void avoidThoseIn(String text) {
    for (String lookalike : shapedLikeOne(text)) {
      if (ordinary.size() < MAX_ORDINARY && !shown.contains(lookalike)) {
        ordinary.add(lookalike);
      }
    }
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
