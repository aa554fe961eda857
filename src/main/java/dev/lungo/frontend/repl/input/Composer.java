package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.InputFrame;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jline.reader.LineReader;
import org.jspecify.annotations.Nullable;

/**
 * The prompt in which the user writes. It holds the draft, which is the text not sent yet, with its
 * pastes, the history of earlier drafts and the list of completions.
 */
public final class Composer {
  public static final StyledLine PROMPT = TextStyle.ACCENT.of("> ").in(TextStyle.BOLD);

  /** The prompt while keys are vi's commands, and type nothing. */
  private static final StyledLine COMMAND_PROMPT = TextStyle.NOTABLE.of(": ").in(TextStyle.BOLD);

  private static final int LIST_ROWS = 6;

  private final Map<String, String> environment;
  private final Clipboard clipboard;
  private final EditBuffer draft = new EditBuffer(this::setUp);
  private final PastedTexts pastes = new PastedTexts();
  private final List<String> history = new ArrayList<>();
  private final MenuSelection menu = new MenuSelection();
  private @Nullable Completions completions;

  /** Whether completions are looked for. */
  private boolean completing;

  /** Whether Tab asked for them. */
  private boolean asked;

  /** Whether an arrow key has selected one, so that Enter takes it. */
  private boolean chosen;

  /** The environment names the user's {@code ~/.inputrc}. */
  public Composer(Map<String, String> environment) {
    this.environment = environment;
    this.clipboard = new Clipboard(environment);
  }

  private void setUp(LineEditor editor) {
    KeyBindings.readInputrc(editor, environment);
    editor.setEntries(history);
  }

  /**
   * Loads JLine's classes, so that the first key need not wait for them. Any thread may call it.
   */
  public static void preload() {
    new EditBuffer().set(" ");
  }

  /** From now on every key goes to JLine, as the user may have bound letters too. */
  public void startEditor() {
    draft.editor();
  }

  /**
   * Adds the completions and the saved history, which are not available until the agent is built.
   */
  public void connect(Completions source, List<String> earlier) {
    completions = source;
    history.addAll(0, earlier);
    draft.started().ifPresent(editor -> editor.setEntries(history));
    if (draft.text().contains("@")) {
      source.refreshFiles();
    }
  }

  public Clipboard clipboard() {
    return clipboard;
  }

  public PastedTexts pastes() {
    return pastes;
  }

  /** The draft, with a placeholder for each long paste. */
  public String text() {
    return draft.text();
  }

  public boolean isEmpty() {
    return draft.isEmpty();
  }

  public boolean startsWith(char first) {
    return !isEmpty() && text().charAt(0) == first;
  }

  public void set(String text) {
    draft.set(text);
    completing = asked = false;
  }

  /** Adds text at the end of the draft. */
  public void append(String text) {
    if (!text.isEmpty()) {
      set(text() + text);
    }
  }

  /** Empties the draft and returns it. Up brings it back. */
  public String take() {
    // The command takes no arguments, so what follows it may be a key.
    String text = draft.text().replaceFirst("(?is)^(\\s*/login)\\s+\\S.*", "$1");
    set("");
    if (!text.isBlank()) {
      remember(text);
    }
    draft.started().ifPresent(editor -> editor.setKeyMap(LineReader.MAIN));
    return text;
  }

  private void remember(String text) {
    history.removeIf(text::equals);
    history.add(text);
    draft.started().ifPresent(editor -> editor.setEntries(history));
  }

  /**
   * A message of the conversation as a draft. If it was typed in this run, it has its placeholders
   * again, so that nothing in a paste becomes a mention. It never becomes a command.
   */
  public String draftOf(String message) {
    for (String entry : history()) {
      if (pastes.expand(entry).strip().equals(message.strip()) && !entry.matches("(?s)[/!].*")) {
        return entry;
      }
    }
    String text = PlainText.strip(message);
    return text.startsWith("!") || text.startsWith("/") ? " " + text : text;
  }

  /**
   * Puts unsent messages back, in front of whatever has been typed since. A command would take the
   * lines after it as arguments, so it goes to the history unless it is alone.
   */
  public void restore(List<String> unsent) {
    boolean alone = unsent.size() == 1 && text().isEmpty();
    List<String> lines = new ArrayList<>();
    for (String entry : unsent) {
      if (!alone && (entry.startsWith("!") || entry.startsWith("/"))) {
        remember(entry);
      } else {
        lines.add(entry);
      }
    }
    if (!lines.isEmpty()) {
      set(String.join("\n", lines) + (text().isEmpty() ? "" : "\n" + text()));
    }
  }

  /** Earlier drafts, the latest first. */
  public List<String> history() {
    List<String> reversed = new ArrayList<>(history);
    Collections.reverse(reversed);
    return reversed.stream().distinct().toList();
  }

  /** Gives a key to the list of completions, and returns whether one is open and took it. */
  public boolean complete(KeyPress key) {
    switch (key.name()) {
      case UP, DOWN, TAB, ENTER, ESCAPE -> {}
      default -> {
        return false;
      }
    }
    List<Completions.Item> items = items();
    if (items.isEmpty() && key.name() == KeyPress.Name.TAB && completions != null) {
      completions.refreshFolder();
      completing = asked = true;
      items = items();
      if (items.size() > 1) {
        return true;
      }
    }
    if (items.isEmpty() || (key.name() == KeyPress.Name.ENTER && !chosen)) {
      return false;
    }
    chosen = key.name() == KeyPress.Name.UP || key.name() == KeyPress.Name.DOWN;
    completing = chosen;
    if (chosen) {
      menu.move(key.name() == KeyPress.Name.UP);
    } else if (key.name() != KeyPress.Name.ESCAPE) {
      Completions.Item item = items.get(menu.selected(items.size()));
      completing = asked = item.text().endsWith("/"); // The list goes on into a folder.
      draft.replaceFrom(item.from(), item.text() + (completing ? "" : " "));
      menu.reset();
    }
    return true;
  }

  /**
   * Gives a key to the draft. Returns the name of another key, if this one is bound to act as that.
   */
  public Optional<KeyPress.Name> edit(KeyPress key) {
    Optional<KeyPress.Name> request = Optional.empty();
    switch (key.name()) {
      case PASTE -> paste(key.text());
      case NEW_LINE -> draft.insert("\n");
      default -> request = draft.edit(key);
    }
    if (key.text().equals("@") && completions != null) {
      completions.refreshFiles();
    }
    completing =
        (key.name() == KeyPress.Name.TEXT || key.name() == KeyPress.Name.BACKSPACE)
            && !isInCommandMode();
    asked &= completing && !key.text().equals(" ");
    chosen = false;
    menu.reset();
    return request;
  }

  /** The paths of images attach them. After a typed {@code @}, the path of any file does. */
  private void paste(String text) {
    String before = draft.beforeCursor();
    boolean mention = before.endsWith("@");
    List<Path> files =
        new DroppedFiles(workspace(), environment.getOrDefault("HOME", "~")).in(text);
    boolean images = files.stream().allMatch(DroppedFiles::isImage);
    if (files.isEmpty()
        || !(images || mention)
        || startsWith('!')
        || before.matches("(?s)/\\w[^/]* ")) {
      draft.insert(pastes.add(text));
      return;
    }
    StringBuilder inserted = new StringBuilder();
    for (Path file : files) {
      inserted
          .append(images ? pastes.addImage(clipboard.keep(file)) : FileMentions.of(file.toString()))
          .append(' ');
    }
    draft.replaceFrom(before.length() - (mention ? 1 : 0), inserted.toString());
  }

  /** The workspace, or the current folder until that is known. */
  public Path workspace() {
    return completions == null ? Path.of("").toAbsolutePath() : completions.root();
  }

  /**
   * Handles an Enter after a backslash, which begins a new line. Returns false for any other Enter.
   * A shell command keeps its backslash.
   */
  public boolean continueLine() {
    String before = draft.beforeCursor();
    if (!before.endsWith("\\") || before.endsWith("\\\\")) {
      return false;
    }
    draft.replaceFrom(before.length() - (startsWith('!') ? 0 : 1), "\n");
    completing = false;
    return true;
  }

  /** Gives Esc to the editor, and returns whether it had a use for it, as vi's insert mode has. */
  public boolean escape() {
    boolean taken = draft.editor().takesEscape();
    if (taken) {
      draft.editor().escape();
      completing = false;
    }
    return taken;
  }

  private boolean isInCommandMode() {
    return draft.started().filter(LineEditor::isInCommandMode).isPresent();
  }

  public LiveFrame frame(LiveFrame.Room room) {
    List<Completions.Item> items = items();
    StyledLine prompt = isInCommandMode() ? COMMAND_PROMPT : PROMPT;
    int listed = Math.min(Math.min(items.size(), LIST_ROWS), room.rows() - 1);
    List<StyledLine> list = menu.rows(items.size(), at -> describe(items, at), listed, true);
    return InputFrame.around(room.less(listed), inner -> draft.frame(prompt, pastes::label, inner))
        .between(List.of(), list, room);
  }

  /** The prompt of a plain screen. Its draft holds only what was too risky to send at once. */
  public LiveFrame plainFrame() {
    if (text().isEmpty()) {
      return LiveFrame.of(List.of(PROMPT));
    }
    String action = text().startsWith("!") ? "runs" : "sends";
    StyledLine hint = StyledLine.of("(Enter " + action + " this, Ctrl-C clears it)");
    return LiveFrame.of(List.of(hint, PROMPT.plus(pastes.label(text()))));
  }

  private StyledLine describe(List<Completions.Item> items, int at) {
    Completions.Item item = items.get(at);
    String note = at == menu.selected(items.size()) ? item.note().get() : "";
    return note.isEmpty() ? item.label() : item.label().plus(TextStyle.DIM.of("    " + note));
  }

  private List<Completions.Item> items() {
    return completing && completions != null
        ? completions.after(draft.beforeCursor(), asked)
        : List.of();
  }
}
