package dev.lungo.frontend.repl.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Finds completions for the slash command or the {@code @file} before the cursor. */
public final class Completions {
  private static final int MAX_ITEMS = 50;
  private static final long MAX_COUNTED_BYTES = 1 << 20;

  private final Supplier<List<SlashCommand>> commands;
  private final CompletionIndex files;

  /**
   * One completion.
   *
   * @param from where in the draft {@code text} begins
   * @param note more about it, shown while it is selected
   */
  record Item(int from, String text, StyledLine label, Supplier<String> note) {}

  public Completions(Supplier<List<SlashCommand>> commands, CompletionIndex files) {
    this.commands = commands;
    this.files = files;
  }

  Path root() {
    return files.root();
  }

  List<Item> after(String typed) {
    if (typed.startsWith("/") && !typed.contains(" ") && !typed.contains("\n")) {
      return commands(typed.substring(1));
    }
    int start = typed.contains("@") && !typed.startsWith("!") ? FileMentions.unfinished(typed) : -1;
    if (start < 0) {
      return List.of();
    }
    return files.search(typed.substring(start + 1), MAX_ITEMS).stream()
        .map(
            path ->
                new Item(start, FileMentions.of(path), StyledLine.of(path), () -> describe(path)))
        .toList();
  }

  /**
   * Lists the files again. Call it when a mention begins, as they may have changed since the last.
   */
  void refreshFiles() {
    files.refresh();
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
    Path file = files.root().resolve(path);
    try {
      if (Files.isRegularFile(file) && Files.size(file) <= MAX_COUNTED_BYTES) {
        long lines = Files.readString(file, ISO_8859_1).lines().count();
        return Quantities.count(lines, "line") + " · Tab attaches";
      }
    } catch (IOException unreadable) {
      // The read that attaches it will say why.
    }
    return "Tab attaches";
  }
}
