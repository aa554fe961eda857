package dev.lungo.frontend.repl.input;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Long pastes. Each stands in a draft as one private-use character, its chip, so the cursor steps
 * over it whole, and nothing in it can be taken for a command or an {@code @file}.
 */
public final class PastedTexts {
  private static final int FIRST_CHIP = 0x100000;
  private static final int LONGEST_INLINE = 500;

  private final List<String> texts = new CopyOnWriteArrayList<>();

  /** What to put in a draft for some pasted text. */
  String admit(String pasted) {
    String text = PlainText.strip(pasted);
    if (text.length() <= LONGEST_INLINE && !text.stripTrailing().contains("\n")) {
      return text.replace("\n", "");
    }
    texts.add(text);
    return Character.toString(FIRST_CHIP + texts.size() - 1);
  }

  /** A draft as the model should get it. */
  public String expand(String draft) {
    return replaceChips(draft, true);
  }

  /** A draft as the user should see it. */
  public String label(String draft) {
    return replaceChips(draft, false);
  }

  private String replaceChips(String draft, boolean whole) {
    StringBuilder replaced = new StringBuilder();
    for (int at = 0; at < draft.length(); at = draft.offsetByCodePoints(at, 1)) {
      int chip = draft.codePointAt(at) - FIRST_CHIP;
      if (chip < 0 || chip >= texts.size()) {
        replaced.appendCodePoint(draft.codePointAt(at));
      } else {
        replaced.append(whole ? texts.get(chip) : describe(texts.get(chip)));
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
