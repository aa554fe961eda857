package dev.lungo.frontend.repl.input;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds names from a few of their letters, whatever their case. */
public final class FuzzyMatcher {
  private static final int NO_MATCH = 5;

  private final List<String> names;

  /** Among equal matches, the earlier name wins. */
  public FuzzyMatcher(List<String> names) {
    this.names = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  /** The indexes of the names that match every word of the query, the best first. */
  public List<Integer> best(String query, int most) {
    String[] words = query.toLowerCase(Locale.ROOT).strip().split(" ");
    List<List<Integer>> byRank = new ArrayList<>();
    for (int rank = 0; rank < NO_MATCH; rank++) {
      byRank.add(new ArrayList<>());
    }
    for (int at = 0; at < names.size(); at++) {
      int rank = 0;
      for (String word : words) {
        rank = Math.max(rank, rank(word, names.get(at)));
      }
      if (rank < NO_MATCH && byRank.get(rank).size() < most) {
        byRank.get(rank).add(at);
      }
    }
    return byRank.stream().flatMap(List::stream).limit(most).toList();
  }

  /** The name that starts with the word, or else one that differs from it only by a typo. */
  public Optional<String> closest(String word) {
    String typed = word.toLowerCase(Locale.ROOT);
    return names.stream()
        .filter(name -> name.startsWith(typed) || unshared(typed, name) <= 2)
        .min(Comparator.comparingInt(name -> name.startsWith(typed) ? 0 : unshared(typed, name)));
  }

  /** How many letters are in one word and not the other. */
  private static int unshared(String one, String other) {
    StringBuilder left = new StringBuilder(other);
    for (int at = 0; at < one.length(); at++) {
      int match = left.indexOf(one.substring(at, at + 1));
      if (match >= 0) {
        left.deleteCharAt(match);
      }
    }
    return one.length() - other.length() + 2 * left.length();
  }

  /** Letters in a row beat scattered ones, and the last part of a path beats its folders. */
  private static int rank(String word, String name) {
    if (!scattered(word, name, 0)) {
      return NO_MATCH;
    }
    int last = name.lastIndexOf('/') + 1;
    if (name.startsWith(word, last) || name.startsWith(word)) {
      return 0;
    } else if (name.indexOf(word, last) >= 0) {
      return 1;
    } else if (name.contains(word)) {
      return 2;
    }
    return scattered(word, name, last) ? 3 : 4;
  }

  private static boolean scattered(String word, String name, int from) {
    int at = from;
    for (int letter = 0; letter < word.length(); letter++) {
      at = name.indexOf(word.charAt(letter), at) + 1;
      if (at == 0) {
        return false;
      }
    }
    return true;
  }
}
