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

/** The tool {@code write_file}. A file that exists keeps its encoding, BOM and line ends. */
final class WriteFileTool implements Tool.Planner<WriteFileTool.Args> {
  private final Workspace workspace;
  private final PathResolver places;
  private final Placeholders placeholders;

  record Args(String path, String content) {}

  WriteFileTool(Workspace workspace, PathResolver places, Placeholders placeholders) {
    this.workspace = workspace;
    this.places = places;
    this.placeholders = placeholders;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    Path file = places.resolveForWriting(args.path());
    String name = workspace.display(file);
    if (args.path().endsWith("/")) {
      throw new ToolException(args.path() + " names a folder. Give the path of a file in it.");
    }
    ReadTracker seen = ReadTracker.in(turn);
    byte[] before = workspace.current(file);
    if (before != null && before.length > 0) {
      Optional<String> objection =
          TextEncodings.isBinary(before, before.length)
              ? Optional.of("is a binary file. To replace it, delete it first.")
              : seen.objection(file, before, turn);
      if (objection.isPresent()) {
        throw new ToolException(name + " " + objection.get());
      }
    }
    TextFile old = before == null ? TextFile.of(new byte[0], UTF_8) : TextFile.of(before);
    TextFile now = old.withText(args.content());
    placeholders.check(file, old.text(), now.text());
    Effect.Edit edit = new Effect.Edit(file, before, now.bytes(), now.charset());
    return new Action(
        edit,
        call -> {
          workspace.apply(edit);
          call.whenDelivered(() -> seen.changed(edit, true));
          return ToolOutput.ok((before == null ? "Created " : "Wrote ") + name + ".");
        });
  }
}
