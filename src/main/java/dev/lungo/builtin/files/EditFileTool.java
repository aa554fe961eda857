package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.Notebook;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.safety.secret.MaskedFile;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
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
  private final FileSaves saves;

  /**
   * The arguments. The unlisted ones serve other agents' tools and {@link ApplyPatchTool}.
   *
   * @param expectedReplacements how many places {@code oldText} must match; all are changed
   * @param insertLine the number of the line after which {@code newText} goes
   * @param asPatch whether the edits are {@link Hunks}
   * @param copyOf the file to edit; the result is saved as the new file {@code path}
   */
  record Args(
      String path,
      @Nullable String oldText,
      @Nullable String newText,
      @Nullable Boolean replaceAll,
      @Nullable List<Change> edits,
      @Unlisted @Nullable Integer expectedReplacements,
      @Unlisted @Nullable Integer insertLine,
      @Unlisted @Nullable Boolean asPatch,
      @Unlisted @Nullable String copyOf,
      @Unlisted @Nullable Boolean delete) {}

  record Change(
      String oldText,
      String newText,
      @Unlisted @Nullable Boolean replaceAll,
      @Unlisted @Nullable List<String> anchors,
      @Unlisted @Nullable Boolean atEnd) {}

  private record Edited(TextFile file, String where, String surprises) {}

  EditFileTool(Workspace workspace, PathResolver paths, Placeholders placeholders) {
    this.workspace = workspace;
    this.paths = paths;
    this.placeholders = placeholders;
    saves = new FileSaves(workspace, paths);
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException, IOException {
    if (Boolean.TRUE.equals(args.delete())) {
      if (args.oldText() != null || args.edits() != null) {
        throw new ToolException(
            "The argument 'delete' removes the file. To remove text, send an empty new_text.");
      }
      return saves.deletion(args.path(), turn);
    }
    List<Change> changes = changes(args);
    Path file = paths.resolveForWriting(Objects.requireNonNullElse(args.copyOf(), args.path()));
    Path target = args.copyOf() == null ? file : paths.resolveForWriting(args.path());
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
    if (!target.equals(file) && workspace.current(target) != null) {
      throw new ToolException(workspace.display(target) + " exists already. Delete it first.");
    } else if (before == null && "".equals(args.oldText()) && changes.size() == 1) {
      // Claude Code and Gemini CLI create a file in this way.
      return new WriteFileTool(workspace, paths, placeholders)
          .plan(new WriteFileTool.Args(args.path(), changes.get(0).newText()), turn);
    } else if (before == null) {
      return saves.missing(file, turn);
    } else if (changes.isEmpty()) {
      return saves.copy(file, new Effect.Edit(target, null, before, null), "");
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
      return plan(args, file, target, old, note, turn);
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

  private Action plan(Args args, Path file, Path target, TextFile old, String note, Turn turn)
      throws ToolException {
    Notebook notebook =
        Notebook.isNotebook(file.toString()) ? Notebook.parse(old.text()).orElse(null) : null;
    TextFile shown = notebook == null ? old : textFile(notebook.view());
    Edited edited = editAroundSecrets(placeholders.masked(file, shown.text()), shown, args);
    placeholders.check(file, shown.text(), edited.file().text());
    TextFile now =
        notebook == null ? edited.file() : old.withText(notebook.withView(edited.file().text()));
    String remarks =
        note
            + FileEncodings.mismatch(file, old.bytes(), now.bytes(), now.charset())
            + edited.surprises();
    if (!target.equals(file)) {
      return saves.copy(file, new Effect.Edit(target, null, now.bytes(), now.charset()), remarks);
    } else if (Arrays.equals(old.bytes(), now.bytes())) {
      throw new ToolException("That would change nothing: the old and the new text are the same.");
    }
    Effect.Edit edit = new Effect.Edit(file, old.bytes(), now.bytes(), now.charset());
    String result = "Edited " + workspace.display(file) + " at " + edited.where() + "." + remarks;
    return saves.save(edit, false, result, turn);
  }

  /** Edits the text as the model sees it, so an edit can neither probe a secret nor damage it. */
  private static Edited editAroundSecrets(MaskedFile masked, TextFile file, Args args)
      throws ToolException {
    if (!masked.hasSecrets()) {
      return edit(file, changes(args), args);
    }

    List<Change> marked = new ArrayList<>();
    for (Change one : changes(args)) {
      List<String> anchors = new ArrayList<>();
      for (String anchor : Objects.requireNonNullElse(one.anchors, List.<String>of())) {
        anchors.add(masked.mark(anchor));
      }
      marked.add(
          new Change(
              masked.mark(one.oldText),
              masked.mark(one.newText),
              one.replaceAll,
              anchors,
              one.atEnd));
    }
    try {
      Edited edited = edit(textFile(masked.text()), marked, args);
      return new Edited(
          file.withText(masked.restore(edited.file().text())),
          masked.unmark(edited.where()),
          masked.unmark(edited.surprises()));
    } catch (ToolException miss) {
      throw new ToolException(masked.unmark(String.valueOf(miss.getMessage())), miss);
    }
  }

  private static Edited edit(TextFile file, List<Change> changes, Args args) throws ToolException {
    Replacement placed = null;
    if (Boolean.TRUE.equals(args.asPatch())) {
      placed = Hunks.find(file.text(), changes);
    } else if (args.insertLine() != null
        && changes.get(0).oldText().isEmpty()
        && changes.size() == 1) {
      placed = Hunks.insert(file.text(), args.insertLine(), changes.get(0).newText());
    }
    if (placed != null) {
      return new Edited(file.splice(placed.splices()), placed.where(), placed.surprise());
    }

    TextFile edited = file;
    StringJoiner where = new StringJoiner("; ");
    StringBuilder surprises = new StringBuilder();
    for (int at = 0; at < changes.size(); at++) {
      try {
        Replacement replacement = Replacement.find(edited.text(), changes.get(at));
        Integer expected = args.expectedReplacements();
        if (expected != null && expected != replacement.splices().size()) {
          throw new ToolException(
              "old_text matches " + replacement.where() + ", but you expected " + expected + ".");
        }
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
    String old = args.oldText() == null && args.insertLine() != null ? "" : args.oldText();
    String now = args.newText();
    boolean unused = (old == null || old.isEmpty()) && (now == null || now.isEmpty());
    if ((changes.isEmpty() && args.copyOf() == null) || !unused) {
      if (old == null || now == null) {
        throw new ToolException("Give both old_text and new_text, or a list of edits.");
      }
      boolean all = Boolean.TRUE.equals(args.replaceAll()) || args.expectedReplacements() != null;
      changes.add(0, new Change(old, now, all, null, null));
    }
    return changes;
  }
}
