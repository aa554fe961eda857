package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds the secrets that a text shows by its content alone. It does not need to know the format of
 * the text, so it also works on numbered lines, diffs, search results and logs. Each part reads the
 * text once and looks only a bounded distance around a hit, so the time is linear.
 */
final class ContentScanner {
  private ContentScanner() {}

  /** The spans may overlap. Where two are equal, the first has the better name. */
  static List<SecretSpan> find(String text) {
    List<SecretSpan> found = new ArrayList<>(PrivateKeys.in(text));
    NamedValues.find(text, found);
    TokenShapes.find(text, found);
    UrlSecrets.find(text, found);
    return found;
  }
}
