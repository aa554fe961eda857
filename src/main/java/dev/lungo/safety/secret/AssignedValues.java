package dev.lungo.safety.secret;

import dev.lungo.safety.secret.Secret.Strength;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds values that follow their names, as in {@code PIN=1234} or {@code "PIN": "1234"}. */
final class AssignedValues {
  private static final String BETWEEN = " \t\"'`:=>\\";
  private static final int MOST_BETWEEN = 12;

  /** Bounds the work for each name in a text. */
  private static final int MOST_PER_NAME = 100;

  private final Map<String, List<Secret>> byName = new HashMap<>();

  void add(Secret secret) {
    byName.putIfAbsent(secret.name(), new ArrayList<>(1));
    List<Secret> values = Objects.requireNonNull(byName.get(secret.name()));
    if (values.size() < MOST_PER_NAME) {
      values.add(secret);
    }
  }

  /** Adds the values in a text that are at least as strong as {@code weakest}. */
  void find(String text, Strength weakest, List<SecretSpan> found) {
    for (int sign = 0; sign < text.length() && !byName.isEmpty(); sign++) {
      if (text.charAt(sign) != '=' && text.charAt(sign) != ':') {
        continue;
      }
      int end = sign;
      while (end > 0 && " \t\"'\\".indexOf(text.charAt(end - 1)) >= 0) {
        end--;
      }
      int start = end;
      while (start > 0 && isInName(text.charAt(start - 1))) {
        start--;
      }
      String name = text.substring(start, end);
      for (Secret secret : byName.getOrDefault(name, List.of())) {
        if (secret.strength().compareTo(weakest) >= 0) {
          findValue(text, sign + 1, secret, found);
        }
      }
    }
  }

  private static void findValue(String text, int from, Secret secret, List<SecretSpan> found) {
    for (int at = from; at < Math.min(text.length(), from + MOST_BETWEEN); at++) {
      int end = at + secret.value().length();
      if (text.startsWith(secret.value(), at)
          && (end == text.length() || !isInName(text.charAt(end)))) {
        found.add(new SecretSpan(at, end, secret));
      }
      if (BETWEEN.indexOf(text.charAt(at)) < 0) {
        return;
      }
    }
  }

  private static boolean isInName(char letter) {
    return letter == '_' || Character.isLetterOrDigit(letter);
  }
}
