package dev.lungo.safety.secret;

/**
 * Says whether a text has a word that could be a secret from a file that has not been read yet.
 * Only such a text waits for the search of the whole workspace.
 */
final class SecretLookalikes {
  private SecretLookalikes() {}

  /** For what the user wrote: any word that {@link SecretMasker} could hide away from its name. */
  static boolean inPrompt(String text) {
    return find(text, true);
  }

  /** For instructions and notes, which are full of names with digits: only a random word. */
  static boolean inOtherText(String text) {
    return find(text, false);
  }

  private static boolean find(String text, boolean chosenToo) {
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length()
          || text.charAt(at) <= ' '
          || "\"'`,()[]".indexOf(text.charAt(at)) >= 0) {
        if (at - start >= FragmentMatcher.SHORTEST
            && couldBeSecret(text.substring(start, at), chosenToo)) {
          return true;
        }
        start = at + 1;
      }
    }
    return false;
  }

  private static boolean couldBeSecret(String word, boolean chosenToo) {
    if (ValueShape.isRandom(word)) {
      return chosenToo
          || (word.length() >= 10
              && !word.startsWith("/")
              && !word.contains("://")
              && !ValueShape.isMostlyWords(word));
    } else if (!chosenToo || word.contains("/")) {
      return false;
    }
    int digits = 0;
    int symbols = 0;
    int hyphens = 0;
    for (int at = 0; at < word.length(); at++) {
      char letter = word.charAt(at);
      if (letter == '.' && at + 1 < word.length() && digits > 0) {
        return false; // A file's name or a version.
      }
      digits += Character.isDigit(letter) ? 1 : 0;
      symbols += at > 0 && "@#$%^&*+".indexOf(letter) >= 0 ? 1 : 0;
      hyphens += letter == '-' && at > 1 ? 1 : 0;
    }
    return (digits > 0 && digits < word.length() - 1)
        || symbols > 0
        || (hyphens >= 2 && word.length() >= 16);
  }
}
