package dev.lungo.safety.secret;

/** The range of a text that holds this secret, a piece of it or an encoding of it. */
record SecretSpan(int start, int end, Secret secret) {
  /** A span whose text is the secret's value. */
  static SecretSpan of(String text, int start, int end, String name) {
    return new SecretSpan(start, end, Secret.of(name, text.substring(start, end)));
  }
}
