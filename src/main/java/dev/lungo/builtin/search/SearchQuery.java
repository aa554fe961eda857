package dev.lungo.builtin.search;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lungo.conversation.ToolException;
import java.text.Normalizer;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The compiled pattern of a search. Matching takes linear time, and can be cancelled. */
final class SearchQuery {
  private static final int MAX_CHARS = 4000;
  private static final int MAX_STATES = 10_000;
  private static final int LONG_LINE = 1000;

  private final RequiredLiterals required;
  private final String text;
  private final boolean ascii;

  /** Null if the pattern is plain text. */
  private final @Nullable Pattern regex;

  private SearchQuery(RequiredLiterals required, String text, @Nullable Pattern regex) {
    this.required = required;
    this.text = text;
    this.regex = regex;
    ascii = text.chars().allMatch(letter -> letter < 128);
  }

  static SearchQuery of(String given) throws ToolException {
    String pattern = composed(given);
    if (pattern.isEmpty()) {
      throw new ToolException("The pattern is empty. To find files by name, use list_files.");
    }
    boolean plain = pattern.chars().noneMatch(letter -> "\\.[(){^$*+?|".indexOf(letter) >= 0);
    try {
      RegexShape shape = pattern.length() > MAX_CHARS ? null : RegexShape.of(pattern);
      if (shape == null || shape.states() > MAX_STATES) {
        throw new ToolException("The pattern is too long, or repeats too much. Simplify it.");
      }
      return new SearchQuery(shape.required(), pattern, plain ? null : Pattern.compile(pattern));
    } catch (PatternSyntaxException invalid) {
      throw new ToolException(
          "The pattern is not valid: "
              + invalid.getDescription()
              + ". Put \\ before a literal ( [ * + or ?. RE2 has no lookaround or backreferences."
              + (pattern.startsWith("*") ? " A pattern for file names goes in glob." : ""),
          invalid);
    }
  }

  /** This query for {@link #matchedLines}. The filters work by line, so it requires nothing. */
  SearchQuery acrossLines() throws ToolException {
    SearchQuery query = of("(?ms)" + text);
    return new SearchQuery(RequiredLiterals.NOTHING, query.text, query.regex);
  }

  /** The numbers of the lines of a text that some match touches. */
  BitSet matchedLines(String raw, BooleanSupplier stopped) {
    String whole = ascii ? raw : composed(raw);
    BitSet lines = new BitSet();
    Matcher matcher = Objects.requireNonNull(regex).matcher(new StoppableText(whole, stopped));
    try {
      for (int at = 0, line = 1; matcher.find(); ) {
        for (; at < matcher.end(); at++) {
          lines.set(line, lines.get(line) || at >= matcher.start());
          line += whole.charAt(at) == '\n' ? 1 : 0;
        }
      }
    } catch (CancellationException cancelled) {
      // The search says that it is incomplete.
    }
    return lines;
  }

  RequiredLiterals required() {
    return required;
  }

  /** Where the first match in a line starts, or -1 if there is none or the search is stopped. */
  int find(String raw, BooleanSupplier stopped) {
    String line = ascii ? raw : composed(raw);
    if (regex == null) {
      return line.indexOf(text);
    }
    if (!required.isMet(run -> run.isIn(line))) {
      return -1;
    }
    try {
      Matcher matcher =
          regex.matcher(line.length() < LONG_LINE ? line : new StoppableText(line, stopped));
      return matcher.find() ? matcher.start() : -1;
    } catch (CancellationException cancelled) {
      return -1;
    }
  }

  /**
   * Normalises to NFC, since an accent may be stored as part of its letter or as a character after
   * it.
   */
  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Text that throws when the search is stopped. RE2/J has no other way to stop within a line. */
  private record StoppableText(String line, BooleanSupplier stopped) implements CharSequence {
    @Override
    public char charAt(int index) {
      if (index % LONG_LINE == 0 && stopped.getAsBoolean()) {
        throw new CancellationException();
      }
      return line.charAt(index);
    }

    @Override
    public int length() {
      return line.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return line.subSequence(start, end);
    }

    @Override
    public String toString() {
      return line;
    }
  }
}
