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
  private static final int MAX_BETWEEN = 12;

  /** Bounds the work for each name in a text. */
  private static final int MAX_PER_NAME = 100;

  private final Map<String, List<Secret>> byName = new HashMap<>();

  void add(Secret secret) {
    String name = secret.name().substring(nameStart(secret.name(), secret.name().length()));
    byName.putIfAbsent(name, new ArrayList<>(1));
    List<Secret> values = Objects.requireNonNull(byName.get(name));
    if (values.size() < MAX_PER_NAME) {
      values.add(secret);
    }
  }

  /** Adds the values in a text that are at least as strong as {@code weakest}. */
  void find(String text, Strength weakest, List<SecretSpan> found) {
    for (char sign : byName.isEmpty() ? new char[0] : "=:>".toCharArray()) {
      findAfter(sign, text, weakest, found);
    }
  }

  private void findAfter(char letter, String text, Strength weakest, List<SecretSpan> found) {
    for (int sign = text.indexOf(letter); sign >= 0; sign = text.indexOf(letter, sign + 1)) {
      int end = sign;
      while (end > 0 && " \t\"'\\".indexOf(text.charAt(end - 1)) >= 0) {
        end--;
      }
      end -= text.startsWith("\" value", end - 7) ? 7 : 0; // As in name="PIN" value="1234".
      String name = text.substring(nameStart(text, end), end);
      for (Secret secret : byName.getOrDefault(name, List.of())) {
        if (secret.strength().compareTo(weakest) >= 0) {
          findValue(text, sign + 1, secret, found);
        }
      }
    }
  }

  private static int nameStart(String text, int end) {
    int start = end;
    while (start > 0 && isInName(text.charAt(start - 1))) {
      start--;
    }
    return start;
  }

  private static void findValue(String text, int from, Secret secret, List<SecretSpan> found) {
    for (int at = from; at < Math.min(text.length(), from + MAX_BETWEEN); at++) {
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
