package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds and attaches the files that a prompt mentions: {@code @path} and {@code @"path with
 * spaces"}.
 */
final class MentionedFiles {
  private static final int MAX_PATH_LENGTH = 1024;

  /** A mention needs no space before it, as Chinese has none. An email address does not match. */
  private static final Pattern MENTION =
      Pattern.compile("(?<![\\w@])@(?:\"([^\"\\n]+)\"|(?=(\\S+)))");

  private MentionedFiles() {}

  /**
   * What names no file, such as {@code @Override}, is text. The user is told if it looks like a
   * path, as they then expect a file to be attached.
   */
  static List<String> in(String prompt, Function<String, Path> resolver, Consumer<String> notices) {
    Set<String> files = new LinkedHashSet<>();
    Matcher mention = MENTION.matcher(prompt);
    while (mention.find()) {
      String word = mention.group(mention.group(1) == null ? 2 : 1);
      int end = Math.min(word.length(), MAX_PATH_LENGTH);
      while (end > 0 && !(mayEndAt(word, end) && isFile(resolver, word.substring(0, end)))) {
        end--;
      }
      if (end > 0) {
        files.add(word.substring(0, end));
      } else if (word.matches("(~|\\.\\.?)?/.+")) {
        notices.accept("Not attached: " + PlainText.line(word, 200) + " is not a file.");
      }
    }
    return List.copyOf(files);
  }

  /** Adds each file to the conversation, as {@code read_file} gives it. */
  static void attach(List<String> files, Assembly assembly, Turn turn) throws InterruptedException {
    for (String file : files) {
      ToolOutput read = assembly.tools.call("read_file", Json.object().put("path", file), turn);
      turn.add(new Message.User("Attached " + file + ":\n" + read.text(), read.images(), false));
    }
  }

  /** Whether a file name can end here, because what follows is punctuation or not ASCII. */
  private static boolean mayEndAt(String word, int end) {
    return end == word.length()
        || word.charAt(end) > 127
        || word.substring(end).matches("(?s)([,;:!?)'\"`]|\\.(?!\\w)).*");
  }

  private static boolean isFile(Function<String, Path> resolver, String path) {
    try {
      return Files.isRegularFile(resolver.apply(path));
    } catch (InvalidPathException notPath) {
      return false;
    }
  }
}
