package dev.lungo.builtin.files;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Names the characters by which two texts differ although they may look the same. */
final class LookAlikes {
  private static final int MAX_NAMED = 5;

  /** Texts that differ in more kinds of letters than this just have different words. */
  private static final int MAX_LETTERS = 3;

  private LookAlikes() {}

  /**
   * A sentence such as "The file has U+00A0 NO-BREAK SPACE.", for the characters outside printable
   * ASCII that are more frequent in {@code text} than in {@code other}. Empty if there are none.
   */
  static String sentence(String owner, String text, String other) {
    List<Integer> extra =
        text.codePoints()
            .filter(each -> each > '~' || (each < ' ' && each != '\t' && each != '\n'))
            .distinct()
            .limit(200)
            .filter(each -> count(text, each) > count(other, each))
            .boxed()
            .toList();
    boolean otherWords = extra.stream().filter(Character::isLetter).count() > MAX_LETTERS;
    String names =
        extra.stream()
            .filter(each -> !otherWords || !Character.isLetter(each))
            .limit(MAX_NAMED)
            .map(LookAlikes::name)
            .collect(Collectors.joining(", "));
    return names.isEmpty() ? "" : " " + owner + " has " + names + ".";
  }

  /** A private-use character has no name. It is shown itself, since it may mark a secret. */
  private static String name(int codePoint) {
    return Character.getType(codePoint) == Character.PRIVATE_USE
        ? Character.toString(codePoint)
        : "U+%04X %s".formatted(codePoint, Objects.toString(Character.getName(codePoint), ""));
  }

  private static long count(String text, int codePoint) {
    return text.codePoints().filter(each -> each == codePoint).count();
  }
}
