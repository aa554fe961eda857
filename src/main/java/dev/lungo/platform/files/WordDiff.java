package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.RawText;

/**
 * The words that differ between two short texts.
 *
 * @param removed the indexes of their characters in the old text
 * @param added the same for the new text
 */
public record WordDiff(BitSet removed, BitSet added) {
  /** Each Chinese character counts as a word. */
  private static final Pattern WORD = Pattern.compile("(?U)[\\w&&[^\\p{IsHan}]]+| +|(?s:.)");

  public static WordDiff of(String before, String after) {
    List<MatchResult> old = WORD.matcher(before).results().toList();
    List<MatchResult> now = WORD.matcher(after).results().toList();
    WordDiff words = new WordDiff(new BitSet(), new BitSet());
    for (Edit edit : LineDiff.edits(onePerLine(old), onePerLine(now))) {
      old.subList(edit.getBeginA(), edit.getEndA())
          .forEach(word -> words.removed.set(word.start(), word.end()));
      now.subList(edit.getBeginB(), edit.getEndB())
          .forEach(word -> words.added.set(word.start(), word.end()));
    }
    return words;
  }

  private static RawText onePerLine(List<MatchResult> words) {
    StringBuilder lines = new StringBuilder();
    words.forEach(word -> lines.append(word.group().replace("\n", "")).append('\n'));
    return new RawText(lines.toString().getBytes(UTF_8));
  }
}
