package dev.lungo.frontend.repl.input;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Holds long pastes. In a draft, each is replaced by one private-use character as a placeholder.
 * The cursor then steps over a paste whole, and nothing in it is read as a command or an
 * {@code @file}.
 */
public final class PastedTexts {
  private static final int FIRST_PLACEHOLDER = 0x100000;
  private static final int MAX_INLINE_LENGTH = 500;

  /** Among other words it is easily overlooked, and the file would be sent with no question. */
  private static final String MENTIONS_OUTSIDE_FILE = "(?s).*\\S.*@\"?(~|\\.\\.)?/.*";

  private final List<String> texts = new CopyOnWriteArrayList<>();

  /** Returns what to insert in the draft: the text itself if it is short, or else a placeholder. */
  String add(String pasted) {
    String text = PlainText.strip(pasted);
    if (text.length() <= MAX_INLINE_LENGTH
        && !text.stripTrailing().contains("\n")
        && !text.matches(MENTIONS_OUTSIDE_FILE)) {
      return text.replace("\n", "");
    }
    texts.add(text);
    return Character.toString(FIRST_PLACEHOLDER + texts.size() - 1);
  }

  /** A draft as the model should get it. */
  public String expand(String draft) {
    return replacePlaceholders(draft, true);
  }

  /**
   * The same draft without placeholders, to be edited and sent again. A leading space keeps the
   * first character of a paste from making it a command.
   */
  public String asDraft(String draft) {
    String whole = expand(draft);
    boolean command = whole.startsWith("!") || whole.startsWith("/");
    return command && whole.charAt(0) != draft.charAt(0) ? " " + whole : whole;
  }

  /** A draft as the user should see it. */
  public String label(String draft) {
    return replacePlaceholders(draft, false);
  }

  private String replacePlaceholders(String draft, boolean whole) {
    StringBuilder replaced = new StringBuilder();
    for (int at = 0; at < draft.length(); at = draft.offsetByCodePoints(at, 1)) {
      int index = draft.codePointAt(at) - FIRST_PLACEHOLDER;
      if (index < 0 || index >= texts.size()) {
        replaced.appendCodePoint(draft.codePointAt(at));
      } else {
        replaced.append(whole ? texts.get(index) : describe(texts.get(index)));
      }
    }
    return replaced.toString();
  }

  private static String describe(String text) {
    long lines = text.lines().count();
    return "[pasted "
        + (lines > 1 ? lines + " lines" : Quantities.count(text.length(), "character"))
        + "]";
  }
}
