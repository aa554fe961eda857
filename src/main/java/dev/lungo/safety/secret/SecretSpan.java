package dev.lungo.safety.secret;

/** A stretch of a text that holds the secret of this name. */
record SecretSpan(int start, int end, String name) {}
