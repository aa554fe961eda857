package dev.lungo.history.undo;

import dev.lungo.conversation.FileDiff;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
   * The deleted file that each new one was moved from. It is the only one with the same contents,
   * or else with the same name, or else in the same folder, and half of its lines are kept.
   */
  private static Map<ChangedFile, ChangedFile> origins(List<ChangedFile> files) throws IOException {
    List<ChangedFile> deleted = new ArrayList<>(files);
    deleted.removeIf(file -> file.change().after().hasContent());
    List<ChangedFile> added = new ArrayList<>(files);
    added.removeIf(file -> file.change().before().hasContent());
    Map<ChangedFile, ChangedFile> origins = new HashMap<>();
    List<Function<ChangedFile, Object>> keys =
        List.of(
            TurnDiff::contents,
            file -> file.path().getFileName(),
            file -> file.path().resolveSibling("."));
    for (Function<ChangedFile, Object> key : keys) {
      Map<Object, List<ChangedFile>> from = deleted.stream().collect(Collectors.groupingBy(key));
      for (List<ChangedFile> to : added.stream().collect(Collectors.groupingBy(key)).values()) {
        List<ChangedFile> old = from.getOrDefault(key.apply(to.get(0)), List.of());
        if (to.size() == 1 && old.size() == 1 && isSimilar(old.get(0), to.get(0))) {
          origins.put(to.get(0), old.get(0));
        }
      }
      added.removeIf(origins::containsKey);
      deleted.removeAll(new HashSet<>(origins.values()));
    }
    return origins;
  }

  /** The id of a new file's contents, or of a deleted one's. */
  private static Object contents(ChangedFile file) {
    PathChange change = file.change();
    return (change.after().hasContent() ? change.after() : change.before()).id();
  }

  private static boolean isSimilar(ChangedFile deleted, ChangedFile added) throws IOException {
    if (contents(deleted).equals(contents(added))) {
      return true;
    }
    String before = TextFile.decode(Objects.requireNonNull(deleted.before()));
    String after = TextFile.decode(Objects.requireNonNull(added.after()));
    return !before.isEmpty()
        && !before.contains("\0")
        && 2L * LineDiff.of(before, after).removed() <= before.lines().count();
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
