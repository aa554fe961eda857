package dev.lungo.frontend.repl.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Helps to complete a mention of a file: {@code @path} and {@code @"path with spaces"}. */
final class FileMentions {
  private static final int MAX_PATH_LENGTH = 1024;

  private static final Pattern UNFINISHED = Pattern.compile("(?<![\\w@])@(\"[^\"\\n]*|\\S*)\\z");

  private FileMentions() {}

  /** Where the mention that ends this text begins, or -1. */
  static int unfinished(String text) {
    Matcher mention = UNFINISHED.matcher(text);
    return mention.find(Math.max(0, text.length() - MAX_PATH_LENGTH)) ? mention.start() : -1;
  }

  /** The mention of a folder is left open, as a name in it is to follow. */
  static String of(String path) {
    return path.contains(" ") ? "@\"" + path + (path.endsWith("/") ? "" : '"') : "@" + path;
  }
}
