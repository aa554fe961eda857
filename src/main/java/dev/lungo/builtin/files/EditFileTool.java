package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.Notebook;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.safety.secret.MaskedFile;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The {@code edit_file} tool. It makes all of a call's changes, in order, or none of them. */
final class EditFileTool implements Tool.Planner<EditFileTool.Args> {
  private final Workspace workspace;
  private final PathResolver paths;
  private final Placeholders placeholders;

  record Args(
      String path,
      @Nullable String oldText,
      @Nullable String newText,
      @Nullable Boolean replaceAll,
      @Doc("Several changes, in order.") @Nullable List<Change> edits) {}

  record Change(String oldText, String newText, @Nullable Boolean replaceAll) {}

  private record Edited(TextFile file, String where, String surprises) {}

  EditFileTool(Workspace workspace, PathResolver paths, Placeholders placeholders) {
    this.workspace = workspace;
    this.paths = paths;
    this.placeholders = placeholders;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    List<Change> changes = changes(args);
    Path file = paths.resolveForWriting(args.path());
    String name = workspace.display(file);
    ReadTracker reads = ReadTracker.in(turn);
    if (reads.needsFreshRead(file)) {
      throw new ToolException("Two edits of " + name + " have failed. Read it again first.");
    } else if (!reads.hasRead(file) && (!workspace.contains(file) || workspace.isHidden(file))) {
      // Whether an edit matches would reveal the file's content before any permission check.
      throw new ToolException("Read " + name + " first.");
    }
    byte[] before = workspace.current(file);
    FileEncodings encodings = paths.encodings(turn);
    if (before == null) {
      return new Action(
          new Effect.Read(file),
          call -> {
            throw paths.missing(file, turn.cancellation());
          });
    } else if (encodings.isBinary(file, before)) {
      throw new ToolException(name + " is a binary file.");
    }
    StringBuilder sent = new StringBuilder();
    changes.forEach(change -> sent.append(change.newText()));
    FileEncoding encoding = encodings.forEditing(file, before, sent.toString());
    TextFile old = TextFile.of(before, encoding.charset());
    String note =
        encoding.saveNote(sent.toString())
            + (sent.indexOf("\r\n") >= 0 && !old.hasCrlf() ? " It keeps its LF line ends." : "");
    try {
      return plan(file, old, changes, note, reads);
    } catch (ToolException miss) {
      // The error quotes the file, so it needs the same permission as a read.
      return new Action(
          new Effect.Read(file),
          call -> {
            call.whenDelivered(() -> reads.editFailed(file));
            throw miss;
          });
    }
  }

  private Action plan(Path file, TextFile old, List<Change> changes, String note, ReadTracker reads)
      throws ToolException {
    Notebook notebook =
        Notebook.isNotebook(file.toString()) ? Notebook.parse(old.text()).orElse(null) : null;
    TextFile shown = notebook == null ? old : textFile(notebook.view());
    Edited edited = editAroundSecrets(placeholders.masked(file, shown.text()), shown, changes);
    placeholders.check(file, shown.text(), edited.file().text());
    TextFile now =
        notebook == null ? edited.file() : old.withText(notebook.withView(edited.file().text()));
    if (Arrays.equals(old.bytes(), now.bytes())) {
      throw new ToolException("That would change nothing: the old and the new text are the same.");
    }
    Effect.Edit edit = new Effect.Edit(file, old.bytes(), now.bytes(), now.charset());
    return new Action(
        edit,
        call -> {
          workspace.apply(edit);
          call.whenDelivered(() -> reads.changed(edit, false));
          return ToolOutput.ok(
              "Edited "
                  + workspace.display(file)
                  + " at "
                  + edited.where()
                  + "."
                  + note
                  + FileEncodings.mismatch(file, old.bytes(), now.bytes(), now.charset())
                  + edited.surprises());
        });
  }

  /** Edits the text as the model sees it, so an edit can neither probe a secret nor damage it. */
  private static Edited editAroundSecrets(MaskedFile masked, TextFile file, List<Change> changes)
      throws ToolException {
    if (!masked.hasSecrets()) {
      return edit(file, changes);
    }

    List<Change> marked = new ArrayList<>();
    for (Change one : changes) {
      marked.add(new Change(masked.mark(one.oldText), masked.mark(one.newText), one.replaceAll));
    }
    try {
      Edited edited = edit(textFile(masked.text()), marked);
      return new Edited(
          file.withText(masked.restore(edited.file().text())),
          masked.unmark(edited.where()),
          masked.unmark(edited.surprises()));
    } catch (ToolException miss) {
      throw new ToolException(masked.unmark(String.valueOf(miss.getMessage())), miss);
    }
  }

  private static Edited edit(TextFile file, List<Change> changes) throws ToolException {
    TextFile edited = file;
    StringJoiner where = new StringJoiner("; ");
    StringBuilder surprises = new StringBuilder();
    for (int at = 0; at < changes.size(); at++) {
      try {
        Replacement replacement = Replacement.find(edited.text(), changes.get(at));
        edited = edited.splice(replacement.splices());
        where.add(replacement.where());
        surprises.append(replacement.surprise());
      } catch (ToolException miss) {
        throw changes.size() == 1
            ? miss
            : new ToolException(
                "Nothing was changed. Edit " + (at + 1) + ": " + miss.getMessage(), miss);
      }
    }
    return new Edited(edited, where.toString(), surprises.toString());
  }

  private static TextFile textFile(String text) {
    return TextFile.of(text.getBytes(UTF_8), UTF_8);
  }

  /** Some models fill in every argument, the unused ones with empty values. */
  private static List<Change> changes(Args args) throws ToolException {
    List<Change> changes = new ArrayList<>(Objects.requireNonNullElse(args.edits(), List.of()));
    String old = args.oldText();
    String now = args.newText();
    boolean unused = (old == null || old.isEmpty()) && (now == null || now.isEmpty());
    if (changes.isEmpty() || !unused) {
      if (old == null || now == null) {
        throw new ToolException("Give both old_text and new_text, or a list of edits.");
      }
      changes.add(0, new Change(old, now, args.replaceAll()));
    }
    return changes;
  }
}
