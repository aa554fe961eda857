package dev.lungo.safety.secret;

/** The range of a text that holds the secret of this name. */
record SecretSpan(int start, int end, String name) {}
