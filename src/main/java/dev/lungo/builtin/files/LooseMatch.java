package dev.lungo.builtin.files;

import dev.lungo.platform.files.TextFile;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The fallback when an edit's old text has no exact match. It finds whole lines that differ only in
 * white space or in how accents are composed, and has {@link LineMerge} change them.
 */
final class LooseMatch {
  private static final Pattern GAP = Pattern.compile("\\h+");

  private LooseMatch() {}

  /** Empty unless the lines match in exactly one place and the new indentation is unambiguous. */
  static Optional<TextFile.Splice> find(String text, String old, String now) {
    if (old.isBlank()) {
      return Optional.empty();
    }
    List<String> lines = lines(text);
    List<String> normalised = normalise(lines);
    List<String> wanted = normalise(wholeLines(old));
    int first = Collections.indexOfSubList(normalised, wanted);
    if (first < 0 || first != Collections.lastIndexOfSubList(normalised, wanted)) {
      return Optional.empty();
    }
    return at(
        text, lines.stream().limit(first).mapToInt(line -> line.length() + 1).sum(), old, now);
  }

  /** As {@link #find}, for the lines from the one that begins at {@code start}. */
  static Optional<TextFile.Splice> at(String text, int start, String old, String now) {
    List<String> sent = wholeLines(old);
    int end = start - 1;
    for (int count = 0; count < sent.size() && end < text.length(); count++) {
      end = text.indexOf('\n', end + 1);
      end = end < 0 ? text.length() : end;
    }
    List<String> real = lines(text.substring(start, end));
    if (old.isBlank() || !normalise(real).equals(normalise(sent))) {
      return Optional.empty();
    }
    boolean ended = old.endsWith("\n");
    boolean hasLineEnd = ended && end < text.length();
    boolean staysEnded = ended && now.endsWith("\n");
    int stop = hasLineEnd ? end + 1 : end;
    return Indentation.of(sent, real, text, now)
        .flatMap(
            indent -> LineMerge.merge(sent, real, ended ? wholeLines(now) : lines(now), indent))
        .map(
            merged ->
                new TextFile.Splice(start, stop, merged + (hasLineEnd && staysEnded ? "\n" : "")));
  }

  static List<String> lines(String text) {
    return Arrays.asList(text.split("\n", -1));
  }

  static List<String> wholeLines(String text) {
    return lines(text.endsWith("\n") ? text.substring(0, text.length() - 1) : text);
  }

  /** Trims each line, collapses each run of white space to one space, and normalises it to NFC. */
  static List<String> normalise(List<String> lines) {
    return lines.stream()
        .map(line -> GAP.matcher(line).replaceAll(" ").trim())
        .map(line -> Normalizer.normalize(line, Normalizer.Form.NFC))
        .toList();
  }
}
