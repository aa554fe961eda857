package dev.lungo.tools;

import java.util.List;
import java.util.function.Predicate;

/**
 * The plain text that a line must hold for a regular expression to match it. Checking this is far
 * cheaper than matching, and rules out almost every file and line.
 */
sealed interface Required {
  /** What any line meets. */
  Required NOTHING = new All(List.of());

  /** Whether the requirement is met, given a test for each piece of text. */
  boolean isMet(Predicate<String> holds);

  record Text(String text) implements Required {
    @Override
    public boolean isMet(Predicate<String> holds) {
      return holds.test(text);
    }
  }

  record All(List<Required> parts) implements Required {
    @Override
    public boolean isMet(Predicate<String> holds) {
      for (int at = 0; at < parts.size(); at++) {
        if (!parts.get(at).isMet(holds)) {
          return false;
        }
      }
      return true;
    }
  }

  record Any(List<Required> choices) implements Required {
    @Override
    public boolean isMet(Predicate<String> holds) {
      for (int at = 0; at < choices.size(); at++) {
        if (choices.get(at).isMet(holds)) {
          return true;
        }
      }
      return false;
    }
  }
}
