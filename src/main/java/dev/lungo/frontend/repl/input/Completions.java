package dev.lungo.frontend.repl.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Finds completions for the slash command, the {@code @file} or the path before the cursor. */
public final class Completions {
  private static final int MAX_ITEMS = 50;
  private static final long MAX_COUNTED_BYTES = 1 << 20;

  private final Supplier<List<SlashCommand>> commands;
  private final CompletionIndex files;
  private final PathCompleter folders;

  /**
   * One completion.
   *
   * @param from where in the draft {@code text} begins
   * @param note more about it, shown while it is selected
   */
  record Item(int from, String text, StyledLine label, Supplier<String> note) {}

  public Completions(Supplier<List<SlashCommand>> commands, CompletionIndex files, Path home) {
    this.commands = commands;
    this.files = files;
    this.folders = new PathCompleter(home.toString());
  }

  Path root() {
    return files.root();
  }

  /**
   * {@code asked} says that Tab was pressed. Only then is a command's argument taken for a path.
   */
  List<Item> after(String typed, boolean asked) {
    if (typed.startsWith("/") && !typed.contains(" ") && !typed.contains("\n")) {
      return commands(typed.substring(1));
    }
    int start = typed.contains("@") && !typed.startsWith("!") ? FileMentions.unfinished(typed) : -1;
    if (start >= 0) {
      return mentions(start, typed.substring(start + (typed.startsWith("\"", start + 1) ? 2 : 1)));
    } else if (asked && typed.startsWith("!")) {
      return shellWord(typed);
    } else if (asked && typed.startsWith("/")) {
      int from = typed.indexOf(' ') + 1;
      return paths(from, typed.substring(from), path -> path);
    }
    return List.of();
  }

  /** Lists the files again. Call it when a mention begins, as they may have changed. */
  void refreshFiles() {
    files.refresh();
    refreshFolder();
  }

  void refreshFolder() {
    folders.forget();
  }

  /** A few letters find a file anywhere. Once a folder is typed, what is in it comes first. */
  private List<Item> mentions(int from, String query) {
    List<String> found =
        query.matches("(~|\\.\\.?)?/.*") ? List.of() : files.search(query, MAX_ITEMS);
    List<String> listed = folders.complete(root(), query, MAX_ITEMS);
    return (query.contains("/") ? List.of(listed, found) : List.of(found, listed))
        .stream()
            .flatMap(List::stream)
            .distinct()
            .map(
                path ->
                    new Item(
                        from, FileMentions.of(path), StyledLine.of(path), () -> describe(path)))
            .toList();
  }

  private List<Item> shellWord(String typed) {
    int from = typed.length();
    while (from > 1
        && (" \n<>|;&=(".indexOf(typed.charAt(from - 1)) < 0 || typed.charAt(from - 2) == '\\')) {
      from--;
    }
    return paths(
        from,
        typed.substring(from).replaceAll("\\\\(.)", "$1"),
        path -> path.replaceAll("(?!^~/)[[\\p{Punct}\\s]&&[^-_./+,@:]]", "\\\\$0"));
  }

  private List<Item> paths(int from, String typed, UnaryOperator<String> quote) {
    return folders.complete(root(), typed, MAX_ITEMS).stream()
        .map(path -> new Item(from, quote.apply(path), StyledLine.of(path), () -> ""))
        .toList();
  }

  private List<Item> commands(String query) {
    List<SlashCommand> all = commands.get();
    List<Item> items = new ArrayList<>();
    for (int at :
        new FuzzyMatcher(all.stream().map(SlashCommand::name).toList()).best(query, MAX_ITEMS)) {
      SlashCommand command = all.get(at);
      StyledLine name = StyledLine.of("/" + command.name());
      StyledLine label = name.padTo(12).plus(TextStyle.DIM.of("  " + command.description()));
      items.add(new Item(0, name.text(), label, command::hint));
    }
    return items;
  }

  private String describe(String path) {
    try {
      Path file = root().resolve(path);
      if (Files.isRegularFile(file) && Files.size(file) <= MAX_COUNTED_BYTES) {
        long lines = Files.readString(file, ISO_8859_1).lines().count();
        return Quantities.count(lines, "line") + " · Tab attaches";
      }
    } catch (IOException | InvalidPathException unreadable) {
      // The read that attaches it will say why.
    }
    return path.endsWith("/") ? "Tab opens" : "Tab attaches";
  }
}
