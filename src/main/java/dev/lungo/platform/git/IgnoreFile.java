package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Glob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one ignore file. Git compares bytes, so patterns and paths are held with one
 * character for each byte.
 *
 * <p>Each rule is filed under a key: up to four characters that a path must contain to match it. A
 * path is tried only against the rules under its own keys, so a long file costs little more than a
 * short one. JGit's rules are not used: they match with backtracking regular expressions, so one
 * line in a project's {@code .gitignore} could stall every walk.
 */
final class IgnoreFile {
  private static final int KEY_LENGTH = 4;
  private static final String UTF_8_BOM = "\u00ef\u00bb\u00bf";
  private static final int[] EMPTY = {};

  private final List<Rule> rules = new ArrayList<>();
  private final boolean ignoreCase;

  /** The numbers of the rules, in rising order, by the hash of their key. */
  private final int[][] buckets;

  /** The numbers of the rules that have no plain text, such as {@code *}. */
  private int[] withoutKey = EMPTY;

  /** Bit n is set if some key has n characters. */
  private int keyLengths;

  record Rule(Glob glob, boolean negated, boolean foldersOnly) {}

  IgnoreFile(byte[] content, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    String text = new String(content, ISO_8859_1);
    String[] lines = text.substring(text.startsWith(UTF_8_BOM) ? 3 : 0).split("\n");
    buckets = new int[Integer.highestOneBit(16 * Math.min(lines.length, 1 << 16) + 256)][];
    Arrays.fill(buckets, EMPTY);
    for (String line : lines) {
      String pattern = withoutTrailingSpace(line);
      if (!pattern.isEmpty() && !pattern.startsWith("#")) {
        add(ignoreCase ? lowerCase(pattern).replace("[:upper:]", "[:lower:]") : pattern);
      }
    }
  }

  boolean isEmpty() {
    return rules.isEmpty();
  }

  /** The last rule that matches a path, which is relative to the folder that the rules are for. */
  @Nullable Rule lastMatch(String relative, boolean folder) {
    String bytes = new String(relative.getBytes(UTF_8), ISO_8859_1);
    String path = ignoreCase ? lowerCase(bytes) : bytes;
    int last = lastMatch(withoutKey, path, folder, -1);
    int window = 0;
    for (int at = 0; at < path.length(); at++) {
      window = window << 8 | path.charAt(at);
      for (int length = 1; length <= KEY_LENGTH; length++) {
        if ((keyLengths >> length & 1) != 0) {
          last = lastMatch(buckets[bucket(window, length)], path, folder, last);
        }
      }
    }
    return last < 0 ? null : rules.get(last);
  }

  private int lastMatch(int[] numbers, String path, boolean folder, int known) {
    for (int at = numbers.length - 1; at >= 0 && numbers[at] > known; at--) {
      Rule rule = rules.get(numbers[at]);
      if ((folder || !rule.foldersOnly()) && rule.glob().matches(path)) {
        return numbers[at];
      }
    }
    return known;
  }

  /** Files a rule under whichever of its longest keys has the fewest rules so far. */
  private void add(String line) {
    boolean negated = line.startsWith("!");
    boolean foldersOnly = line.endsWith("/");
    Glob glob = new Glob(line.substring(negated ? 1 : 0, line.length() - (foldersOnly ? 1 : 0)));
    List<String> runs = glob.plainRuns();
    int length = 0;
    for (String run : runs) {
      length = Math.max(length, Math.min(KEY_LENGTH, run.length()));
    }
    int best = -1;
    for (String run : runs) {
      for (int at = 0, window = 0; at < run.length(); at++) {
        window = window << 8 | run.charAt(at);
        int bucket = bucket(window, length);
        if (at + 1 >= length && (best < 0 || buckets[bucket].length <= buckets[best].length)) {
          best = bucket;
        }
      }
    }
    if (best < 0) {
      withoutKey = append(withoutKey, rules.size());
    } else {
      buckets[best] = append(buckets[best], rules.size());
      keyLengths |= 1 << length;
    }
    rules.add(new Rule(glob, negated, foldersOnly));
  }

  /** Hashes the last {@code length} characters of a window of four. */
  private int bucket(int window, int length) {
    int key = window & (-1 >>> (8 * (KEY_LENGTH - length)));
    return (key * 0x9E3779B1) >>> Integer.numberOfLeadingZeros(buckets.length - 1);
  }

  private static int[] append(int[] numbers, int number) {
    int[] longer = Arrays.copyOf(numbers, numbers.length + 1);
    longer[numbers.length] = number;
    return longer;
  }

  /** Drops a carriage return, and the spaces at the end that no backslash protects. */
  private static String withoutTrailingSpace(String line) {
    int length = line.length() - (line.endsWith("\r") ? 1 : 0);
    int end = 0;
    for (int at = 0; at < length; at++) {
      if (line.charAt(at) != ' ') {
        at += line.charAt(at) == '\\' ? 1 : 0;
        end = Math.min(length, at + 1);
      }
    }
    return line.substring(0, end);
  }

  /** Git ignores the case of ASCII letters only. */
  private static String lowerCase(String text) {
    char[] letters = text.toCharArray();
    for (int at = 0; at < letters.length; at++) {
      letters[at] = letters[at] < 128 ? Character.toLowerCase(letters[at]) : letters[at];
    }
    return new String(letters);
  }
}
