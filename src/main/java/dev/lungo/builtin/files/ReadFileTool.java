package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.document.LineReader;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@code read_file} tool. It returns a page of a text file or document, or lists a folder, and
 * tells {@link ReadTracker} what the model has seen.
 */
final class ReadFileTool implements Tool.Planner<ReadFileTool.Args> {
  private static final String NOTEBOOK_HELP =
      "[edit_file works on this text. A line `--- cell new: code ---` adds a cell.]";

  private final PathResolver paths;
  private final OutputBudget budget;
  private final UnaryOperator<String> mask;

  record Args(
      String path,
      @Doc("First line, from 1.") @Nullable Integer offset,
      @Nullable Integer limit,
      @Nullable String encoding,
      @Unlisted @Nullable Integer column,
      @Unlisted @Nullable Integer endLine,
      @Unlisted @Nullable Integer maxChars) {}

  ReadFileTool(PathResolver paths, OutputBudget budget, UnaryOperator<String> mask) {
    this.paths = paths;
    this.budget = budget;
    this.mask = mask;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    int offset = Objects.requireNonNullElse(args.offset(), 1);
    int limit = Objects.requireNonNullElse(args.limit(), 0);
    if (offset < 0 || limit < 0) {
      throw new ToolException("offset and limit cannot be negative. The first line is 1.");
    }
    int last = Objects.requireNonNullElse(args.endLine(), 0);
    if (last > 0 && last < offset) {
      throw new ToolException("The argument 'end_line' is before the first line to read.");
    } else if (last > 0) {
      limit = Math.min(limit == 0 ? last : limit, last - Math.max(1, offset) + 1);
    }
    int maxChars = Objects.requireNonNullElse(args.maxChars(), 0);
    FilePage.Range range =
        new FilePage.Range(
            Math.max(1, offset),
            limit == 0 ? Integer.MAX_VALUE : limit,
            args.column(),
            maxChars > 0 ? Math.min(maxChars, budget.page()) : budget.page());
    PathResolver.ResolvedPath resolved = paths.resolve(args.path());
    String encoding = args.encoding();
    EncodingDeclaration named =
        encoding == null || encoding.matches("(?i)\\s*|auto|default")
            ? null
            : FileEncodings.named(encoding);
    return new Action(new Effect.Read(resolved.file()), call -> read(resolved, range, named, call));
  }

  private ToolOutput read(
      PathResolver.ResolvedPath resolved,
      FilePage.Range range,
      @Nullable EncodingDeclaration given,
      Invocation call)
      throws ToolException, IOException, InterruptedException {
    Cancellation cancellation = call.turn().cancellation();
    try (FileSource source = paths.openFileOrClass(resolved, call.turn())) {
      FileTree.Entry file = source.top();
      if (file.isFolder()) {
        return ToolOutput.ok(
            ListFilesTool.list(
                source, FileSelection.all(resolved), 1, 0, budget.listing(), cancellation));
      } else if (!file.isFile()) {
        throw new ToolException(
            resolved.name() + " is not a regular file, but a pipe or a device.");
      }
      try (InputStream in = source.open(file)) {
        byte[] head = in.readNBytes(TextEncodings.HEAD);
        Path path = source.isOnDisk() ? resolved.file() : null;
        FileEncodings encodings = paths.encodings(call.turn());
        EncodingDeclaration named =
            given == null || encodings.overrules(given, resolved.file(), head) ? null : given;
        if (path != null && DocumentReader.isDocument(head)) {
          DocumentReader.Pages pages =
              new DocumentReader.Pages(range.first(), range.limit(), range.maxChars());
          return DocumentReader.read(path, pages, cancellation).orElseThrow();
        } else if (path != null && DocumentReader.isOfficeFile(path)) {
          LineReader lines = LineReader.of(DocumentReader.officeText(path, cancellation));
          return ToolOutput.ok(FilePage.of(lines, range, mask, cancellation).text());
        } else if ((named == null || !named.isWide())
            && encodings.isBinary(resolved.file(), head)) {
          return ToolOutput.ok(
              "A binary file of "
                  + Quantities.count(Math.max(file.size(), head.length), "byte")
                  + ".");
        }
        String name = source.name(file);
        FileEncoding encoding =
            named == null ? encodings.forReading(path, name, head) : FileEncodings.of(named, head);
        LineReader lines = LineReader.of(name, head, in, encoding.charset());
        FilePage page = FilePage.of(lines, range, mask, cancellation);
        if (path != null) {
          // A notebook or a very large file never counts as fully read.
          int total = lines.areCells() || head.length == TextEncodings.HEAD ? -1 : page.total();
          long fingerprint = ReadTracker.fingerprint(head);
          Turn turn = call.turn();
          call.whenDelivered(
              () -> {
                ReadTracker reads = ReadTracker.in(turn);
                reads.read(path, fingerprint, page.shown(), total, turn);
                if (named != null) {
                  reads.nameEncoding(path, named);
                }
              });
        }
        String note = lines.areCells() ? NOTEBOOK_HELP : encoding.readNote(page.text());
        ToolOutput output = source.withNote(ToolOutput.ok(page.text()));
        return note.isEmpty() ? output : output.withNote(note);
      }
    }
  }
}
