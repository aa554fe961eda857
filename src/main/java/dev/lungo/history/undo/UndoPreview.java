package dev.lungo.history.undo;

import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What an undo would do to each file, for the user to confirm.
 *
 * @param title the turn's prompt
 */
record UndoPreview(String title, SortedMap<Path, Item> files) {

  /** Who made a change, as far as that is known. */
  enum Origin {
    TOOL,
    COMMAND,
    /** The path is a git folder, and the verb says what in it goes back. */
    GIT,
    /** It may be the user's, or an only copy, so it is left unless they choose it. */
    UNCERTAIN
  }

  /** {@code verb} says what undo does, such as "restore". */
  record Item(String verb, Origin origin) {}

  SortedMap<Path, Item> items(Origin origin) {
    SortedMap<Path, Item> items = new TreeMap<>(files);
    items.values().removeIf(item -> item.origin() != origin);
    return items;
  }

  /** Lists each file, or each {@link FileGroup}, that the request could take back. */
  static UndoPreview of(TurnJournal journal, UndoRequest request) {
    TurnSelection selection = new TurnSelection(journal, request);
    SortedMap<Path, Item> files = new TreeMap<>();
    for (Map.Entry<Path, List<PathChange>> entry :
        PathChange.byPath(journal.changes(true)).entrySet()) {
      Path path = entry.getKey();
      List<PathChange> steps = entry.getValue();
      PathState before = steps.get(0).before();
      boolean isFile = before.hasContent() || steps.get(steps.size() - 1).after().hasContent();
      if (request.selects(path) && isFile && before.isSaved()) {
        Origin origin =
            selection.uncertain.contains(path) || selection.onlyCopies.contains(path)
                ? Origin.UNCERTAIN
                : steps.stream().allMatch(step -> step.by() == PathChange.By.TOOL)
                    ? Origin.TOOL
                    : Origin.COMMAND;
        Path group = FileGroup.of(path);
        String verb = before.hasContent() || !group.equals(path) ? "restore" : "delete";
        files.putIfAbsent(group, new Item(verb, origin));
      }
    }
    Map<Path, List<String>> inGit = new TreeMap<>();
    selection.git.forEach(
        change ->
            inGit
                .computeIfAbsent(FileGroup.of(change.folder()), unused -> new ArrayList<>())
                .add(change.name()));
    inGit.forEach(
        (folder, names) ->
            files.put(
                folder,
                new Item(
                    "restore " + PlainText.line(GitRecord.describe(names), 400) + " in",
                    Origin.GIT)));
    return new UndoPreview(journal.title(), files);
  }
}
