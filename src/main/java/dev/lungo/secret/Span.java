package dev.lungo.secret;

/** A stretch of a text that holds the secret of this name. */
record Span(int start, int end, String name) {}
