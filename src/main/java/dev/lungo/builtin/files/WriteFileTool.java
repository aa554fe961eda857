package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The {@code write_file} tool. An existing file keeps its encoding, BOM and line endings. */
final class WriteFileTool implements Tool.Planner<WriteFileTool.Args> {
  private final Workspace workspace;
  private final PathResolver paths;
  private final Placeholders placeholders;

  record Args(String path, String content) {}

  WriteFileTool(Workspace workspace, PathResolver paths, Placeholders placeholders) {
    this.workspace = workspace;
    this.paths = paths;
    this.placeholders = placeholders;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    Path file = paths.resolveForWriting(args.path());
    String name = workspace.display(file);
    if (args.path().endsWith("/")) {
      throw new ToolException(args.path() + " names a folder. Give the path of a file in it.");
    }
    ReadTracker reads = ReadTracker.in(turn);
    byte[] before = workspace.current(file);
    if (before != null && before.length > 0) {
      Optional<String> refusal =
          TextEncodings.isBinary(before, before.length)
              ? Optional.of("is a binary file. To replace it, delete it first.")
              : reads.overwriteRefusal(file, before, turn);
      if (refusal.isPresent()) {
        throw new ToolException(name + " " + refusal.get());
      }
    }
    TextFile old = before == null ? TextFile.of(new byte[0], UTF_8) : TextFile.of(before);
    TextFile now = old.withText(placeholders.restore(file, old.text(), args.content()));
    placeholders.check(file, old.text(), now.text());
    Effect.Edit edit = new Effect.Edit(file, before, now.bytes(), now.charset());
    return new Action(
        edit,
        call -> {
          workspace.apply(edit);
          call.whenDelivered(() -> reads.changed(edit, true));
          return ToolOutput.ok((before == null ? "Created " : "Wrote ") + name + ".");
        });
  }
}
