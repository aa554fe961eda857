package dev.lungo.frontend.repl.input;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Holds long pastes and images. In a draft, each is replaced by one private-use character as a
 * placeholder. The cursor then steps over a paste whole, and nothing in it is read as a command or
 * an {@code @file}.
 */
public final class PastedTexts {
  private static final int FIRST_PLACEHOLDER = 0x100000;
  private static final int MAX_INLINE_LENGTH = 500;

  /** Among other words it is easily overlooked, and the file would be sent with no question. */
  private static final String MENTIONS_OUTSIDE_FILE = "(?s).*\\S.*@\"?(~|\\.\\.)?/.*";

  private final List<Paste> pastes = new CopyOnWriteArrayList<>();

  /** {@code attaches} says that the text is the mention of a file. */
  private record Paste(String text, String label, boolean attaches) {}

  /** Returns what to insert in the draft: the text itself if it is short, or else a placeholder. */
  String add(String pasted) {
    String text = PlainText.strip(pasted);
    boolean isShort =
        text.length() <= MAX_INLINE_LENGTH
            && !text.stripTrailing().contains("\n")
            && !text.matches(MENTIONS_OUTSIDE_FILE);
    if (isShort || text.isBlank()) { // With a placeholder, a blank draft could be sent.
      return text.replace("\n", "");
    }
    long lines = text.lines().count();
    String size = lines > 1 ? lines + " lines" : Quantities.count(text.length(), "character");
    return placeholder(new Paste(text, "[pasted " + size + "]", false));
  }

  /** Returns the placeholder of an image to attach. */
  String addImage(Path file) {
    return placeholder(new Paste("@\"" + file + '"', "[image " + file.getFileName() + "]", true));
  }

  private String placeholder(Paste paste) {
    pastes.add(paste);
    return Character.toString(FIRST_PLACEHOLDER + pastes.size() - 1);
  }

  /** A draft as the model should get it. */
  public String expand(String draft) {
    return replacePlaceholders(draft, paste -> true, Paste::text);
  }

  /** The same draft with the mention of each image, by which it is attached. */
  public String mentionImages(String draft) {
    return replacePlaceholders(draft, Paste::attaches, Paste::text);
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
    return replacePlaceholders(draft, paste -> true, Paste::label);
  }

  private String replacePlaceholders(
      String draft, Predicate<Paste> which, Function<Paste, String> replacement) {
    StringBuilder replaced = new StringBuilder();
    for (int at = 0; at < draft.length(); at = draft.offsetByCodePoints(at, 1)) {
      int index = draft.codePointAt(at) - FIRST_PLACEHOLDER;
      if (index < 0 || index >= pastes.size() || !which.test(pastes.get(index))) {
        replaced.appendCodePoint(draft.codePointAt(at));
      } else {
        boolean joinsWord = at > 0 && !Character.isWhitespace(draft.charAt(at - 1));
        replaced.append(joinsWord && pastes.get(index).attaches() ? " " : "");
        replaced.append(replacement.apply(pastes.get(index)));
      }
    }
    return replaced.toString();
  }
}
