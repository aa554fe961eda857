package dev.lungo.history.undo;

import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Handler;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.history.undo.UndoPreview.Origin;
import dev.lungo.platform.text.Quantities;
import java.nio.file.Path;
import java.util.ArrayList;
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
    list(lines, "Edited by the agent:", Origin.TOOL);
    list(lines, "Changed while a command ran, so yours if you saved it then:", Origin.COMMAND);
    list(lines, "Done in git by the agent:", Origin.GIT);
    list(
        lines, "May be yours, or an only copy, so left alone unless you add it:", Origin.UNCERTAIN);
    return choice(String.join("\n", lines));
  }

  private Choice choice(String title) {
    UndoRequest chosen = request.choosing(Set.copyOf(leftOut), Set.copyOf(added));
    List<Option> options = new ArrayList<>();
    options.add(new Option("Undo " + describeIncluded(), undo.apply(chosen)));
    for (Path path : preview.files().keySet()) {
      String label = (isIncluded(path) ? "Leave out " : "Add ") + scope.name(path);
      options.add(new Option(label, (none, turn) -> toggle(path)));
    }
    return new Choice(title, options);
  }

  /** Such as "2 files and git". */
  private String describeIncluded() {
    long all = preview.files().keySet().stream().filter(this::isIncluded).count();
    long inGit = preview.items(Origin.GIT).keySet().stream().filter(this::isIncluded).count();
    String files = Quantities.count(all - inGit, "file");
    return inGit == 0 ? files : all == inGit ? "git" : files + " and git";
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
    return item != null && item.origin() == Origin.UNCERTAIN;
  }

  private void list(List<String> lines, String heading, Origin origin) {
    List<String> files = new ArrayList<>();
    preview
        .items(origin)
        .forEach((path, item) -> files.add("  %-7s %s".formatted(item.verb(), scope.name(path))));
    if (!files.isEmpty()) {
      lines.add(heading);
      lines.addAll(UndoMessages.first(files, MAX_LISTED));
    }
  }
}
