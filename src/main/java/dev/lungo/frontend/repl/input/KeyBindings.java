package dev.lungo.frontend.repl.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jline.keymap.KeyMap.ctrl;

import dev.lungo.platform.files.HomeFolder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.LineReader;
import org.jline.reader.Reference;
import org.jline.reader.impl.InputRC;
import org.jspecify.annotations.Nullable;

/**
 * Binds keys to JLine's widgets as readline does, and reads the user's {@code ~/.inputrc}. That
 * file uses readline's names, whereas JLine has those of zsh.
 */
final class KeyBindings {
  static final String START_OF_TEXT = "beginning-of-buffer";
  static final String END_OF_TEXT = "end-of-buffer";

  static final String FIRST_LINE = "vi-first-line";
  static final String LAST_LINE = "vi-last-line";

  private static final int MAX_INCLUDE_DEPTH = 4;

  private KeyBindings() {}

  /** Adds the keys that JLine would look up in terminfo, and those where it differs from bash. */
  static void addDefaults(Map<String, KeyMap<Binding>> maps) {
    for (String name : List.of(LineReader.EMACS, LineReader.VIINS, LineReader.VICMD)) {
      KeyMap<Binding> map = maps.get(name);
      if (map == null) {
        continue;
      }
      bind(map, LineReader.UP_LINE_OR_HISTORY, "\033[A", "\033OA", ctrl('P'));
      bind(map, LineReader.DOWN_LINE_OR_HISTORY, "\033[B", "\033OB", ctrl('N'));
      bind(map, LineReader.FORWARD_CHAR, "\033[C", "\033OC", ctrl('F'));
      bind(map, LineReader.BACKWARD_CHAR, "\033[D", "\033OD", ctrl('B'));
      bind(map, LineReader.FORWARD_WORD, "\033[1;3C", "\033[1;5C");
      bind(map, LineReader.BACKWARD_WORD, "\033[1;3D", "\033[1;5D");
      bind(map, LineReader.BEGINNING_OF_LINE, "\033[H", "\033OH", "\033[1~", "\033[7~", ctrl('A'));
      bind(map, LineReader.END_OF_LINE, "\033[F", "\033OF", "\033[4~", "\033[8~", ctrl('E'));
      bind(map, LineReader.DELETE_CHAR, "\033[3~", ctrl('D'));
      bind(map, START_OF_TEXT, "\033[1;5H", "\033[5~");
      bind(map, END_OF_TEXT, "\033[1;5F", "\033[6~");
      bind(map, LineReader.KILL_WORD, "\033[3;5~", "\033[3;3~");
      bind(map, LineReader.KILL_LINE, ctrl('K'));
      bind(map, LineReader.REDO, "\033_");
      bind(map, LineReader.BACKWARD_KILL_LINE, ctrl('U'));
      bind(map, LineReader.BACKWARD_KILL_WORD, "\033\177");
      bind(map, LineReader.EDIT_AND_EXECUTE_COMMAND, ctrl('X') + ctrl('E'));
      if (name.equals(LineReader.VICMD)) {
        bind(map, LineReader.EDIT_AND_EXECUTE_COMMAND, "v");
        bind(map, FIRST_LINE, "gg");
        bind(map, LAST_LINE, "G");
        map.unbind("V");
      } else {
        map.unbind(ctrl('X')); // It only begins other bindings.
      }
    }
  }

  private static void bind(KeyMap<Binding> map, String widget, String... keys) {
    map.bind(new Reference(widget), keys);
  }

  /** What a binding does here. A widget that would wait for keys or draw gets a stand-in. */
  static Binding resolve(@Nullable Binding bound) {
    if (bound != null && !(bound instanceof Reference)) {
      return bound;
    }
    String name = bound == null ? "" : ((Reference) bound).name().toLowerCase(Locale.ROOT);
    return new Reference(
        switch (name) {
          case "previous-history" -> LineReader.UP_LINE_OR_HISTORY;
          case "next-history" -> LineReader.DOWN_LINE_OR_HISTORY;
          case "history-search-backward" -> LineReader.UP_LINE_OR_SEARCH;
          case "history-search-forward" -> LineReader.DOWN_LINE_OR_SEARCH;
          case "unix-line-discard" -> LineReader.BACKWARD_KILL_LINE;
          case "unix-word-rubout", "unix-filename-rubout", "shell-backward-kill-word" ->
              LineReader.BACKWARD_KILL_WORD;
          case "shell-kill-word" -> LineReader.KILL_WORD;
          case "shell-forward-word" -> LineReader.FORWARD_WORD;
          case "shell-backward-word" -> LineReader.BACKWARD_WORD;
          case "upcase-word" -> LineReader.UP_CASE_WORD;
          case "downcase-word" -> LineReader.DOWN_CASE_WORD;
          case "set-mark" -> LineReader.SET_MARK_COMMAND;
          case "vi-movement-mode" -> LineReader.VI_CMD_MODE;
          case "vi-insertion-mode", "vi-editing-mode" -> LineReader.VI_INSERT;
          case "insert-close-paren", "insert-close-square", "insert-close-curly", "magic-space" ->
              LineReader.SELF_INSERT;
          case "reverse-search-history",
              "forward-search-history",
              "vi-history-search-backward",
              "vi-history-search-forward",
              "history-incremental-search-forward" ->
              LineReader.HISTORY_INCREMENTAL_SEARCH_BACKWARD;
          case "", "send-break", "vi-insert-comment", "mouse", "begin-paste" ->
              LineReader.UNDEFINED_KEY;
          default -> name.startsWith("accept-") ? LineReader.UNDEFINED_KEY : name;
        });
  }

  /** Motions of vi that JLine has, but does not allow after an operator such as {@code d}. */
  static boolean isMotion(String widget) {
    return widget.matches("vi-(forward|backward)-(blank-)?word(-end)?");
  }

  /** JLine's name for one of readline's key maps. */
  static String keyMapFor(String name) {
    return switch (name) {
      case "vi", "vi-command", "vi-move" -> LineReader.VICMD;
      case "vi-insert" -> LineReader.VIINS;
      case "emacs-standard" -> LineReader.EMACS;
      case "emacs-meta", "emacs-ctlx" -> LineReader.MENU; // It is never used.
      default -> name;
    };
  }

  /**
   * Applies {@code $INPUTRC}, or else {@code ~/.inputrc}. As in a shell, errors are passed over.
   */
  static void readInputrc(LineReader reader, Map<String, String> environment) {
    String file = environment.getOrDefault("INPUTRC", "");
    StringBuilder text = new StringBuilder();
    translate(file.isEmpty() ? "~/.inputrc" : file, environment, text, 0);
    if (!text.isEmpty()) {
      try {
        InputRC.configure(reader, new StringReader(text.toString()));
      } catch (IOException | RuntimeException unreadable) {
        // The lines before the bad one hold.
      }
      reader.setKeyMap(LineReader.MAIN);
    }
  }

  /**
   * Writes out what JLine's parser lacks: includes, tests of the terminal, and a mode's key map.
   */
  private static void translate(
      String name, Map<String, String> environment, StringBuilder text, int depth) {
    String content;
    try {
      Path file = Path.of(HomeFolder.expand(name, Path.of(environment.getOrDefault("HOME", "~"))));
      content = Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException | InvalidPathException unreadable) {
      return;
    }
    String term = environment.getOrDefault("TERM", "");
    for (String line : content.replace("\uFEFF", "").lines().map(String::strip).toList()) {
      String[] words = line.split("\\s+", -1);
      String lower = String.join(" ", words).toLowerCase(Locale.ROOT);
      if (words[0].equals("$include") && depth < MAX_INCLUDE_DEPTH) {
        translate(line.substring(words[0].length()).strip(), environment, text, depth + 1);
      } else if (lower.startsWith("$if term=")) {
        String wanted = words[1].substring("term=".length());
        text.append(
            term.equals(wanted) || term.startsWith(wanted + "-") ? "$if lungo\n" : "$if other\n");
      } else if (lower.startsWith("set editing-mode ")) {
        text.append(lower).append("\nset keymap ");
        text.append(words[2].equalsIgnoreCase("vi") ? "vi-insert\n" : "emacs\n");
      } else if (line.contains(":") || lower.startsWith("$") || lower.startsWith("set key")) {
        text.append(line).append('\n');
      }
    }
  }
}
