package dev.lungo.safety.secret;

import dev.lungo.conversation.ToolException;
import dev.lungo.safety.secret.SecretMasker.Mask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A file's text with its secrets taken out, for the model to edit. Each placeholder is one marker
 * character here, so an edit can neither match part of a secret nor damage a placeholder. {@link
 * #restore} puts the values back.
 */
public final class MaskedFile {
  /** Markers come from Unicode's private use area. */
  private static final char FIRST_MARKER = 0xE000;

  private static final char LAST_MARKER = 0xF8FF;
  private static final int MAX_LEAD = 2000;

  private final Function<String, List<Mask>> masker;
  private final Map<String, Hidden> byPlaceholder = new LinkedHashMap<>();
  private final Map<Character, Hidden> byMarker = new HashMap<>();
  private final String text;

  /**
   * What one placeholder stands for in this file.
   *
   * @param values the text at each of its places, which differs if a secret is also there encoded
   * @param leads what stands before it on the line of each place, such as {@code password = "}
   */
  private record Hidden(String placeholder, char marker, List<String> values, List<String> leads) {
    boolean differs() {
      return values.stream().anyMatch(value -> !value.equals(values.get(0)));
    }
  }

  MaskedFile(String real, Function<String, List<Mask>> masker) throws ToolException {
    this.masker = masker;
    StringBuilder marked = new StringBuilder();
    int copied = 0;
    char next = FIRST_MARKER;
    for (Mask mask : masker.apply(real)) {
      Hidden hidden = byPlaceholder.get(mask.placeholder());
      if (hidden == null) {
        while (real.indexOf(next) >= 0) {
          next++;
        }
        if (next > LAST_MARKER) {
          throw new ToolException("This file holds too many secrets to edit. Use a command.");
        }
        hidden = new Hidden(mask.placeholder(), next++, new ArrayList<>(), new ArrayList<>());
        byPlaceholder.put(hidden.placeholder, hidden);
        byMarker.put(hidden.marker, hidden);
      }
      marked.append(real, copied, mask.start());
      hidden.values.add(real.substring(mask.start(), mask.end()));
      hidden.leads.add(lastLine(marked));
      marked.append(hidden.marker);
      copied = mask.end();
    }
    text = copied == 0 ? real : marked.append(real, copied, real.length()).toString();
  }

  public boolean hasSecrets() {
    return !byMarker.isEmpty();
  }

  /** The file's text, with markers. */
  public String text() {
    return text;
  }

  /** Turns the placeholders of this file into markers, in text that the model wrote. */
  public String mark(String written) throws ToolException {
    String marked = written;
    for (Hidden hidden : byPlaceholder.values()) {
      if (written.contains(hidden.placeholder) && text.contains(hidden.placeholder)) {
        throw refusal(
            hidden.placeholder, "is also plain text in this file, so an edit must leave it out");
      }
      marked = marked.replace(hidden.placeholder, String.valueOf(hidden.marker));
    }
    return marked;
  }

  /** Turns markers back into placeholders, in a message for the model. */
  public String unmark(String message) {
    String shown = message;
    for (Hidden hidden : byPlaceholder.values()) {
      shown = shown.replace(String.valueOf(hidden.marker), hidden.placeholder);
    }
    return shown;
  }

  /**
   * Puts the real values in place of the markers of an edited text. A value may be kept, moved,
   * deleted, or repeated under the same name. It may not be copied elsewhere, put into a URL, or
   * left where it would no longer be hidden.
   */
  public String restore(String edited) throws ToolException {
    if (!hasSecrets()) {
      return edited;
    }
    StringBuilder real = new StringBuilder(edited.length());
    Map<Character, Integer> uses = new HashMap<>();
    Map<Character, Long> totals = new HashMap<>();
    List<Mask> restored = new ArrayList<>();
    for (int at = 0; at < edited.length(); at++) {
      char letter = edited.charAt(at);
      Hidden hidden = letter < FIRST_MARKER ? null : byMarker.get(letter);
      if (hidden == null) {
        real.append(letter);
        continue;
      }
      int use = uses.merge(letter, 1, Integer::sum) - 1;
      String lead = lastLine(real);
      if (!hidden.leads.contains(lead) || hidden.differs()) {
        if (totals.computeIfAbsent(
                letter, marker -> edited.chars().filter(one -> one == marker).count())
            > hidden.values.size()) {
          throw refusal(hidden.placeholder, "cannot be copied, except with the line that holds it");
        } else if (endsInUrl(lead) && hidden.leads.stream().noneMatch(MaskedFile::endsInUrl)) {
          throw refusal(hidden.placeholder, "cannot be moved into a URL");
        }
      }
      String value = hidden.values.get(hidden.differs() ? use : 0);
      restored.add(new Mask(real.length(), real.length() + value.length(), hidden.placeholder));
      real.append(value);
    }
    for (Hidden hidden : byPlaceholder.values()) {
      int kept = uses.getOrDefault(hidden.marker, 0);
      if (kept > 0 && kept < hidden.values.size() && hidden.differs()) {
        throw refusal(
            hidden.placeholder, "differs from place to place, so it is unclear which to delete");
      }
    }
    checkStillHidden(real.toString(), restored);
    return real.toString();
  }

  private void checkStillHidden(String real, List<Mask> restored) throws ToolException {
    List<Mask> masks = masker.apply(real);
    int next = 0;
    for (Mask value : restored) {
      while (next < masks.size() && masks.get(next).end() < value.end()) {
        next++;
      }
      if (next == masks.size() || masks.get(next).start() > value.start()) {
        throw refusal(value.placeholder(), "must stay under its name");
      }
    }
  }

  private static ToolException refusal(String placeholder, String reason) {
    return new ToolException(
        "Nothing was changed. "
            + placeholder
            + " stands for a value that is hidden from you, and "
            + reason
            + ". Keep it where it is, or ask the user.");
  }

  /** The end of a text's last line, without its indentation. */
  private static String lastLine(StringBuilder text) {
    String end = text.substring(Math.max(0, text.length() - MAX_LEAD));
    return end.substring(end.lastIndexOf('\n') + 1).stripLeading();
  }

  /** Whether the last word of a text is the start of a URL. */
  private static boolean endsInUrl(String text) {
    for (int at = text.length() - 1; at >= 2; at--) {
      if (Character.isWhitespace(text.charAt(at))) {
        return false;
      } else if (text.charAt(at) == '/'
          && text.charAt(at - 1) == '/'
          && text.charAt(at - 2) == ':') {
        return true;
      } else if (text.charAt(at) == ',' && "\"'".indexOf(text.charAt(at - 1)) >= 0) {
        return false; // The URL was an earlier field of compact JSON.
      }
    }
    return false;
  }
}
