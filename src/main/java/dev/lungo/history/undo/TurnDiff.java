package dev.lungo.history.undo;

import dev.lungo.conversation.FileDiff;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code /diff} shows: each changed file with its size and its unified diff. */
final class TurnDiff {
  private static final int MAX_LISTED = 200;
  private static final int MAX_LINES = 300;

  private final List<Entry> entries = new ArrayList<>();

  /** {@code paths} has the old path too, if the file was moved. */
  private record Entry(String name, List<Path> paths, ChangedFile.Shown shown) {}

  /** Only the files that pass the test, under their old name or their new one. */
  TurnDiff(List<ChangedFile> files, Predicate<Path> shown, SnapshotScope scope) throws IOException {
    Map<ChangedFile, ChangedFile> origins = origins(files);
    Set<ChangedFile> moved = new HashSet<>(origins.values());
    for (ChangedFile file : files) {
      ChangedFile origin = origins.getOrDefault(file, file);
      List<Path> paths = Stream.of(file.path(), origin.path()).distinct().toList();
      if (!moved.contains(file) && paths.stream().anyMatch(shown)) {
        String name = scope.name(file.path());
        entries.add(new Entry(name, paths, file.showMoved(origin, scope::name)));
      }
    }
  }

  /**
   * The deleted file that each new one was moved from: the only one with its contents, or else the
   * only one with its name.
   */
  private static Map<ChangedFile, ChangedFile> origins(List<ChangedFile> files) {
    List<ChangedFile> deleted = new ArrayList<>(files);
    deleted.removeIf(file -> file.change().after().hasContent());
    List<ChangedFile> added = new ArrayList<>(files);
    added.removeIf(file -> file.change().before().hasContent());
    Map<ChangedFile, ChangedFile> origins = new HashMap<>();
    Function<ChangedFile, Object> contents =
        file ->
            (file.change().after().hasContent() ? file.change().after() : file.change().before())
                .id();
    for (Function<ChangedFile, Object> key : List.of(contents, file -> file.path().getFileName())) {
      Map<Object, List<ChangedFile>> from = deleted.stream().collect(Collectors.groupingBy(key));
      added.stream()
          .collect(Collectors.groupingBy(key))
          .forEach(
              (same, to) -> {
                List<ChangedFile> candidates = from.getOrDefault(same, List.of());
                if (to.size() == 1 && candidates.size() == 1) {
                  origins.put(to.get(0), candidates.get(0));
                }
              });
      added.removeIf(origins::containsKey);
      deleted.removeAll(new HashSet<>(origins.values()));
    }
    return origins;
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The list and then every diff, as {@code git diff --stat --patch} has them. */
  SlashCommand.Patch whole(UnaryOperator<String> mask) {
    return new SlashCommand.Patch(mask.apply(list(entries.size()) + "\n" + unified()));
  }

  String unified() {
    return entries.stream().map(entry -> entry.shown().unified()).collect(Collectors.joining());
  }

  /**
   * For a person: the files to browse, and a text that leaves out diffs too long to scroll past.
   */
  SlashCommand.Patch browsable(
      UnaryOperator<String> mask, Function<List<Path>, SlashCommand.Handler> undo) {
    List<FileDiff> files = new ArrayList<>();
    long lines = 0;
    for (Entry entry : entries) {
      String unified = mask.apply(entry.shown().unified());
      lines += unified.lines().count();
      files.add(
          new FileDiff(
              mask.apply(entry.name()), entry.shown().size(), unified, undo.apply(entry.paths())));
    }
    String text =
        files.size() == 1 || lines <= MAX_LINES
            ? whole(mask).unified()
            : mask.apply(list(MAX_LISTED))
                + "\n/diff PATH shows a file or a folder, and /undo PATH takes it back.\n";
    return new SlashCommand.Patch(text, files);
  }

  private String list(int most) {
    int width = entries.stream().mapToInt(entry -> entry.name().length()).max().orElse(1);
    String format = "  %-" + Math.min(width, 60) + "s  %s";
    List<String> rows =
        entries.stream()
            .map(entry -> format.formatted(entry.name(), entry.shown().size()))
            .toList();
    return Quantities.count(entries.size(), "file")
        + " changed\n"
        + String.join("\n", UndoMessages.first(rows, most))
        + "\n";
  }
}
