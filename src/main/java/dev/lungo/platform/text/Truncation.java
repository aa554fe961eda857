package dev.lungo.platform.text;

import java.util.List;

/**
 * Cuts text that is too long, keeping its head, its tail or both. Lengths count Java's {@code
 * char}s. No cut falls inside a surrogate pair, such as an emoji: half a pair is not valid Unicode,
 * and a provider may reject a request that holds one. The caller adds any note about the cut.
 */
public final class Truncation {
  private Truncation() {}

  /** The first items with commas between them, and a count of the rest: "a, b and 3 more". */
  public static String firstItems(List<String> items, int max) {
    return String.join(", ", items.subList(0, Math.min(items.size(), max)))
        + (items.size() > max ? " and " + (items.size() - max) + " more" : "");
  }

  /** The start of the text, at most {@code max} characters long. */
  public static String head(CharSequence text, int max) {
    return text.subSequence(0, charStart(text, max)).toString();
  }

  /** The last {@code max} characters of the text, or one more if that completes a pair. */
  public static String tail(String text, int max) {
    return text.substring(charStart(text, text.length() - max));
  }

  /**
   * Like {@link #head}, but cuts just before a line feed, provided that at least {@code min}
   * characters remain. Text that fits is returned whole.
   */
  public static String headLines(String text, int min, int max) {
    int lineEnd = text.length() <= max ? -1 : text.lastIndexOf('\n', max);
    return head(text, lineEnd >= min ? lineEnd : max);
  }

  /**
   * Like {@link #tail}, but drops the first line, which may be incomplete, provided that this takes
   * fewer than {@code maxDropped} characters.
   */
  public static String tailLines(String text, int max, int maxDropped) {
    int from = Math.max(0, text.length() - max);
    int lineStart = text.indexOf('\n', from) + 1;
    return lineStart > 0 && lineStart - from < maxDropped
        ? text.substring(lineStart)
        : tail(text, max);
  }

  /**
   * Replaces the middle of the text with {@code gap}. Each end keeps {@code each} characters, give
   * or take one for a pair. Text that has no such middle is returned whole.
   */
  public static String withoutMiddle(String text, int each, String gap) {
    if (text.length() - each < each) {
      return text;
    }
    return text.substring(0, charEnd(text, each))
        + gap
        + text.substring(charEnd(text, text.length() - each));
  }

  /**
   * Where to cut near {@code index}: at the start of its line if that is fewer than {@code reach}
   * characters back, and otherwise at {@link #charStart}.
   */
  public static int lineStart(String text, int index, int reach) {
    int lineStart = text.lastIndexOf('\n', index - 1) + 1;
    return index - lineStart < reach ? lineStart : charStart(text, index);
  }

  /** The index, limited to the text and moved back by one if it is inside a surrogate pair. */
  public static int charStart(CharSequence text, int index) {
    int at = Math.max(0, Math.min(index, text.length()));
    return splitsPair(text, at) ? at - 1 : at;
  }

  private static int charEnd(String text, int index) {
    return splitsPair(text, index) ? index + 1 : index;
  }

  private static boolean splitsPair(CharSequence text, int index) {
    return index > 0
        && index < text.length()
        && Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
  }
}
