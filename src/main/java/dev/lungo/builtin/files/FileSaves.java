package dev.lungo.builtin.files;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Action;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The actions that save or delete a file. Each says how to take it back, for a patch that fails.
 */
record FileSaves(Workspace workspace, PathResolver paths) {

  /** {@code wroteAll} says whether the model sent the whole new text. */
  Action save(Effect.Edit edit, boolean wroteAll, String result, Turn turn) {
    return new Action(
        edit,
        call -> {
          apply(edit, null, call);
          call.whenDelivered(() -> ReadTracker.in(turn).changed(edit, wroteAll));
          return ToolOutput.ok(result);
        });
  }

  /** Creates a file from another, with that one's mode. */
  Action copy(Path source, Effect.Edit edit, String remarks) {
    return new Action(
        List.of(edit, new Effect.Read(source)),
        call -> {
          apply(edit, mode(source), call);
          return ToolOutput.ok(
              "Created "
                  + workspace.display(edit.path())
                  + " from "
                  + workspace.display(source)
                  + "."
                  + remarks);
        });
  }

  Action deletion(String path, Turn turn) throws ToolException, IOException {
    Path file = paths.resolveForWriting(path);
    int slash = path.lastIndexOf('/');
    // Resolving follows a link, and its target is not what the model means to delete.
    if (Files.isSymbolicLink(
        paths.resolve(path.substring(0, slash + 1)).file().resolve(path.substring(slash + 1)))) {
      throw new ToolException(path + " is a link. Use rm or mv for it.");
    }
    byte[] before = workspace.current(file);
    if (before == null) {
      return missing(file, turn);
    }
    Effect.Edit edit = new Effect.Edit(file, before, new byte[0], null, true);
    return save(edit, false, "Deleted " + workspace.display(file) + ".", turn);
  }

  /** The error names similar files, so it needs the same permission as a read. */
  Action missing(Path file, Turn turn) {
    return new Action(
        new Effect.Read(file),
        call -> {
          throw paths.missing(file, turn.cancellation());
        });
  }

  private void apply(Effect.Edit edit, @Nullable Set<PosixFilePermission> mode, Invocation call)
      throws ToolException, IOException {
    Set<PosixFilePermission> oldMode = edit.deletes() ? mode(edit.path()) : null;
    workspace.apply(edit);
    if (mode != null) {
      Files.setPosixFilePermissions(edit.path(), mode);
    }
    byte[] before = edit.before();
    Effect.Edit back =
        new Effect.Edit(
            edit.path(),
            edit.deletes() ? null : edit.after(),
            before == null ? new byte[0] : before,
            null,
            before == null);
    call.reversedBy(
        new Action(
            back,
            again -> {
              apply(back, oldMode, again);
              return ToolOutput.ok("");
            }));
  }

  private static @Nullable Set<PosixFilePermission> mode(Path file) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    return view == null ? null : view.readAttributes().permissions();
  }
}
