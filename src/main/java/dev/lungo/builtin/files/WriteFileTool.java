package dev.lungo.builtin.files;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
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
    if (before == null && (name.contains("*") || name.contains("\\"))) {
      throw new ToolException(
          "A new file's path takes no * or \\. Name one file, with / between folders.");
    }
    FileEncodings encodings = paths.encodings(turn);
    if (before != null && before.length > 0) {
      Optional<String> refusal =
          encodings.isBinary(file, before)
              ? Optional.of("is a binary file. To replace it, delete it first.")
              : reads.overwriteRefusal(file, before, turn);
      if (refusal.isPresent()) {
        throw new ToolException(name + " " + refusal.get());
      }
    }

    byte[] bytes = before == null ? new byte[0] : before;
    TextFile old = TextFile.of(bytes, encodings.forReading(file, name, bytes).charset());
    String content = placeholders.restore(file, old.text(), args.content());
    FileEncoding encoding = encodings.forWriting(file, bytes, content);
    TextFile now = template(old, encoding).withText(content);
    placeholders.check(file, old.text(), now.text());
    Effect.Edit edit = new Effect.Edit(file, before, now.bytes(), now.charset());
    String note =
        encoding.saveNote(args.content())
            + CopyingSlips.escapeNote(args.content())
            + (now.hasCrlf() && !args.content().contains("\r\n")
                ? " It keeps its CRLF line ends."
                : "");
    String result =
        Arrays.equals(before, edit.after())
            ? name + " already had this content, so nothing changed."
            : (before == null ? "Created " : "Wrote ") + name + "." + note;
    return new FileSaves(workspace, paths).save(edit, true, result, turn);
  }

  /** The file whose BOM and line ends the new text gets, in the encoding that it is to have. */
  private static TextFile template(TextFile old, FileEncoding encoding) {
    Charset charset = encoding.charset();
    if (old.charset().equals(charset) && !encoding.needsBom()) {
      return old;
    }
    String start = (encoding.needsBom() ? "\uFEFF" : "") + (old.hasCrlf() ? "\r\n" : "");
    return TextFile.of(start.getBytes(charset), charset);
  }
}
