package dev.lungo.frontend.repl.input;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the mentions of files in a draft: {@code @path} and {@code @"path with spaces"}. */
public final class FileMentions {
  private static final int MAX_PATH_LENGTH = 1024;

  /** A mention needs no space before it, as Chinese has none. An email address does not match. */
  private static final Pattern MENTION =
      Pattern.compile("(?<![\\w@])@(?:\"([^\"\\n]+)\"|(?=(\\S+)))");

  private static final Pattern UNFINISHED = Pattern.compile("(?<![\\w@])@\\S*\\z");

  private FileMentions() {}

  /** The files that a draft mentions. What names no file, such as {@code @Override}, is text. */
  public static List<String> files(String draft, Path root) {
    Set<String> files = new LinkedHashSet<>();
    Matcher mention = MENTION.matcher(draft);
    while (mention.find()) {
      String word = mention.group(mention.group(1) == null ? 2 : 1);
      for (int end = Math.min(word.length(), MAX_PATH_LENGTH); end > 0; end--) {
        if (mayEndAt(word, end) && isFile(root, word.substring(0, end))) {
          files.add(word.substring(0, end));
          break;
        }
      }
    }
    return List.copyOf(files);
  }

  /** Where the mention that ends this text begins, or -1. */
  static int unfinished(String text) {
    Matcher mention = UNFINISHED.matcher(text);
    return mention.find(Math.max(0, text.length() - MAX_PATH_LENGTH)) ? mention.start() : -1;
  }

  static String of(String path) {
    return path.contains(" ") ? "@\"" + path + '"' : "@" + path;
  }

  /** Whether a file name can end here, because what follows is punctuation or not ASCII. */
  private static boolean mayEndAt(String word, int end) {
    return end == word.length()
        || word.charAt(end) > 127
        || word.substring(end).matches("(?s)([,;:!?)'\"`]|\\.(?!\\w)).*");
  }

  private static boolean isFile(Path root, String path) {
    try {
      return Files.isRegularFile(root.resolve(path));
    } catch (InvalidPathException notPath) {
      return false;
    }
  }
}
