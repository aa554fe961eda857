package dev.lungo.history.undo;

import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Handler;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.platform.text.Quantities;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Shows an {@link UndoPreview}, and lets the user leave files out or add them before the undo. */
final class UndoDialog {
  private static final int MAX_LISTED = 15;

  private final SnapshotScope scope;
  private final UndoPreview preview;
  private final UndoRequest request;
  private final Function<UndoRequest, Handler> undo;
  private final Set<Path> leftOut = new HashSet<>();
  private final Set<Path> added = new HashSet<>();

  /** {@code undo} carries out the request that the user ends up with. */
  UndoDialog(
      SnapshotScope scope,
      UndoPreview preview,
      UndoRequest request,
      Function<UndoRequest, Handler> undo) {
    this.scope = scope;
    this.preview = preview;
    this.request = request;
    this.undo = undo;
  }

  Choice first() {
    List<String> lines = new ArrayList<>(List.of("Undo \"" + preview.title() + "\"?"));
    list(lines, "Edited by the agent:", UndoPreview.Origin.TOOL);
    list(
        lines,
        "Changed while a command ran, so yours if you saved it then:",
        UndoPreview.Origin.COMMAND);
    list(lines, "Done in git by the agent:", UndoPreview.Origin.GIT);
    list(
        lines,
        "May be yours, or an only copy, so left alone unless you add it:",
        UndoPreview.Origin.UNCERTAIN);
    return choice(String.join("\n", lines));
  }

  private Choice choice(String title) {
    List<Boolean> inGit = new ArrayList<>();
    preview
        .files()
        .forEach(
            (path, item) -> {
              if (isIncluded(path)) {
                inGit.add(item.origin() == UndoPreview.Origin.GIT);
              }
            });
    long count = Collections.frequency(inGit, false);
    List<Option> options = new ArrayList<>();
    String files = Quantities.count(count, "file");
    options.add(
        new Option(
            "Undo " + (!inGit.contains(true) ? files : count == 0 ? "git" : files + " and git"),
            undo.apply(request.choosing(Set.copyOf(leftOut), Set.copyOf(added)))));
    for (Path path : preview.files().keySet()) {
      String label = (isIncluded(path) ? "Leave out " : "Add ") + scope.name(path);
      options.add(new Option(label, (none, turn) -> toggle(path)));
    }
    return new Choice(title, options);
  }

  private Choice toggle(Path path) {
    Set<Path> exceptions = isUncertain(path) ? added : leftOut;
    if (!exceptions.remove(path)) {
      exceptions.add(path);
    }
    return choice((isIncluded(path) ? "Added " : "Left out ") + scope.name(path) + ".");
  }

  private boolean isIncluded(Path path) {
    return isUncertain(path) ? added.contains(path) : !leftOut.contains(path);
  }

  private boolean isUncertain(Path path) {
    UndoPreview.Item item = preview.files().get(path);
    return item != null && item.origin() == UndoPreview.Origin.UNCERTAIN;
  }

  private void list(List<String> lines, String heading, UndoPreview.Origin origin) {
    List<String> files = new ArrayList<>();
    preview
        .files()
        .forEach(
            (path, item) -> {
              if (item.origin() == origin) {
                files.add(String.format("  %-7s %s", item.verb(), scope.name(path)));
              }
            });
    if (!files.isEmpty()) {
      lines.add(heading);
      lines.addAll(UndoMessages.first(files, MAX_LISTED));
    }
  }
}
