package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Macro;
import org.jline.reader.Reference;
import org.jline.reader.impl.ReaderUtils;
import org.jline.reader.impl.history.DefaultHistory;
import org.jspecify.annotations.Nullable;

/**
 * Runs JLine's key maps and widgets one key at a time. JLine's own {@code readLine} would block and
 * draw, but the console's thread must go on showing the agent's work while the user types.
 *
 * <p>Some commands need several keys, such as Ctrl-X Ctrl-U or vi's {@code dw}. When the keys run
 * out in the middle of one, it is abandoned, and is started again at the next key.
 */
final class LineEditor extends ViLineReader {
  private static final int MAX_MACROS_PER_KEY = 100;
  private static final int MAX_UNDO_CHARACTERS = 4_000_000;

  private final IntPredicate moveByRow;

  /** The keys of the current command, and any after it. */
  private String keys = "";

  private int keysRead;
  private String lastBinding = "";

  /** A key that was typed, but may also begin a binding such as {@code jk}. */
  private String typedPrefix = "";

  private int typedFrom;
  private long typedAt;
  private KeyPress.@Nullable Name request;
  private String lastRecorded = "";
  private long recordedCharacters;

  /** Whether the last key brought an entry from the history. The next Up then brings another. */
  private boolean browsing;

  private Change lastChange = new Change("", 0, "");

  /** Where vi's last change began to insert text, or -1 if it is not inserting. */
  private int insertingFrom = -1;

  /** What vi's {@code .} repeats: a command, and the text that was typed after it. */
  private record Change(String keys, int count, String typed) {}

  /** The keys have run out in the middle of a command. */
  private static final class Unfinished extends RuntimeException {}

  /** {@code moveByRow} moves the cursor by a row of the screen, and returns whether it could. */
  LineEditor(IntPredicate moveByRow) throws IOException {
    this.moveByRow = moveByRow;
    widgets.put(KeyBindings.START_OF_TEXT, () -> buf.cursor(0));
    widgets.put(KeyBindings.END_OF_TEXT, () -> buf.cursor(buf.length()));
    widgets.put(EDIT_AND_EXECUTE_COMMAND, () -> ask(KeyPress.Name.CTRL_G));
    widgets.put(HISTORY_INCREMENTAL_SEARCH_BACKWARD, () -> ask(KeyPress.Name.CTRL_R));
    KeyBindings.addDefaults(keyMaps);
    setKeyMap(MAIN);
    cancel();
    undo.newState(buf.copy());
  }

  /** Handles a key. Returns the name of another key if that asks for what only the REPL can do. */
  Optional<KeyPress.Name> press(String key) {
    keys += key;
    boolean soon = System.nanoTime() - typedAt < sequenceMillis() * 1_000_000;
    if (soon && !typedPrefix.isEmpty() && getKeys().getBound(typedPrefix + key) != null) {
      buf.backspace(buf.cursor() - typedFrom);
      keys = typedPrefix + key;
    }
    typedPrefix = "";
    request = null;
    try {
      for (int macros = 0; !keys.isEmpty() && macros < MAX_MACROS_PER_KEY; ) {
        keysRead = 0;
        Binding binding = readBinding(getKeys());
        String inserted = "";
        if (binding instanceof Macro macro) {
          inserted = macro.getSequence();
          macros++;
        } else if (binding.equals(new Reference(VI_REPEAT_CHANGE))) {
          repeatChange();
        } else {
          run(binding);
        }
        keys = inserted + keys.substring(keysRead);
      }
      keys = "";
    } catch (Unfinished waiting) {
      viMoveMode = ViMoveMode.NORMAL;
    } catch (RuntimeException refused) { // JLine throws at a repeat count that is too large.
      cancel();
    }
    return Optional.ofNullable(request);
  }

  private long sequenceMillis() {
    return ReaderUtils.getLong(this, "keyseq-timeout", 500);
  }

  private void run(Binding binding) {
    boolean typing = binding instanceof Reference named && named.name().equals(SELF_INSERT);
    // Undo takes back a word at a time, or one of vi's changes with all that it inserted.
    if (!typing || (lastBinding.equals(" ") && insertingFrom < 0)) {
      record();
    }
    int cursor = buf.cursor();
    int entry = history.index();
    boolean commandMode = isInViCmdMode();
    count = (repeatCount == 0 ? 1 : repeatCount) * mult;
    isArgDigit = false;
    isUndo = false;
    getWidget(binding).apply();
    browsing = history.index() != entry && history.index() < history.size();
    if (commandMode && history.index() == entry && !isUndo) {
      noteChange();
    } else if (!commandMode && isInViCmdMode() && insertingFrom >= 0) {
      String typed = buf.substring(Math.min(insertingFrom, cursor), cursor);
      lastChange = new Change(lastChange.keys(), lastChange.count(), typed);
      insertingFrom = -1;
    }
    if (!isArgDigit) {
      repeatCount = 0;
      mult = 1;
    }
    if (isUndo) {
      moveToChange(lastRecorded);
      lastRecorded = buf.toString();
    }
    if (typing) {
      typedPrefix = lastBinding;
      typedFrom = cursor;
      typedAt = System.nanoTime();
    } else {
      settleCursor(buf.cursor() > cursor);
      if (!commandMode || isInViCmdMode()) {
        record();
      }
    }
  }

  /** Keeps a command of vi for {@link #repeatChange}, if it has changed the text or will. */
  private void noteChange() {
    if (!isInViCmdMode() || !buf.toString().equals(lastRecorded)) {
      lastChange = new Change(keys.substring(0, keysRead), repeatCount, "");
      insertingFrom = isInViCmdMode() ? -1 : buf.cursor();
    }
  }

  private void repeatChange() {
    String typed = lastChange.typed();
    repeatCount = repeatCount == 0 ? lastChange.count() : repeatCount;
    keys = "";
    press(lastChange.keys());
    if (!isInViCmdMode()) {
      putString(typed);
      press("\033");
    }
    keysRead = 0;
  }

  /** Replaces the text between a position and the cursor, as one step for undo. */
  void replace(int from, String text) {
    cancel();
    record();
    killRing.resetLastKill();
    killRing.resetLastYank();
    buf.backspace(buf.cursor() - from);
    buf.write(text);
    record();
  }

  /** Sets the entries for Up and Down to go through, the oldest first. */
  void setEntries(List<String> entries) {
    variable(HISTORY_SIZE, Integer.MAX_VALUE).variable(HISTORY_FILE, null);
    option(Option.HISTORY_IGNORE_SPACE, false).option(Option.HISTORY_REDUCE_BLANKS, false);
    history = new DefaultHistory(this);
    entries.forEach(history::add);
    modifiedHistory.clear();
    historyBuffer = null;
  }

  /** Whether Esc means something here: it leaves vi's insert mode, or abandons a command. */
  boolean takesEscape() {
    return !keys.isEmpty() || repeatCount > 0 || getKeys().equals(keyMaps.get(VIINS));
  }

  boolean isInCommandMode() {
    return isInViCmdMode();
  }

  void escape() {
    if (keys.isEmpty() && repeatCount == 0) {
      press("\033");
    } else {
      cancel();
    }
  }

  private void cancel() {
    keys = "";
    typedPrefix = "";
    browsing = false;
    repeatCount = 0;
    mult = 1;
    viMoveMode = ViMoveMode.NORMAL;
  }

  private void record() {
    String text = buf.toString();
    if (!text.equals(lastRecorded)) {
      lastRecorded = text;
      recordedCharacters += text.length();
      if (recordedCharacters > MAX_UNDO_CHARACTERS) {
        recordedCharacters = 0;
        undo.clear();
      }
      undo.newState(buf.copy());
    }
  }

  private boolean ask(KeyPress.Name key) {
    request = key;
    return true;
  }

  @Override
  protected boolean upLine() {
    return !browsing && moveByRow.test(-1);
  }

  @Override
  protected boolean downLine() {
    return !browsing && moveByRow.test(1);
  }

  @Override
  String unreadKeys() {
    return keys.substring(keysRead);
  }

  @Override
  boolean takesWholeWords() {
    return lastBinding.equals(KeyMap.ctrl('W'));
  }

  @Override
  @SuppressWarnings("unchecked")
  protected <T> T doReadBinding(KeyMap<T> map, @Nullable KeyMap<T> unused) {
    String rest = unreadKeys();
    int[] unread = new int[1];
    T bound = rest.isEmpty() ? null : map.getBound(rest, unread);
    if (rest.isEmpty() || (bound == null && unread[0] < 0)) {
      throw new Unfinished();
    } else if (bound == null && rest.charAt(0) >= KeyMap.KEYMAP_LENGTH && !isInViCmdMode()) {
      lastBinding = Character.toString(rest.codePointAt(0));
      bound = map.getUnicode();
    } else { // An unknown key is dropped whole, so that no part of its sequence is typed.
      boolean known = bound != null && !(unread[0] > 0 && rest.matches("(?s)\033[\\[O].+"));
      lastBinding = known ? rest.substring(0, rest.length() - Math.max(0, unread[0])) : rest;
      bound = known ? bound : null;
    }
    keysRead += lastBinding.length();
    return (T) KeyBindings.resolve((Binding) bound);
  }

  @Override
  public int readCharacter() {
    if (keysRead == keys.length()) {
      throw new Unfinished();
    }
    int letter = keys.codePointAt(keysRead);
    keysRead += Character.charCount(letter);
    return Character.isISOControl(letter) ? '\033' : letter;
  }

  @Override
  public String getLastBinding() {
    return lastBinding;
  }

  /** A count between an operator and its motion, as in {@code d2w}, multiplies the command's. */
  @Override
  public Binding readBinding(KeyMap<Binding> map, @Nullable KeyMap<Binding> local) {
    int digits = keysRead;
    while (keysRead > 0
        && digits < keys.length()
        && isCount(keys.substring(keysRead, digits + 1))) {
      digits++;
    }
    if (digits > keysRead) {
      count *= Integer.parseInt(keys, keysRead, digits, 10);
      keysRead = digits;
    }
    return super.readBinding(map, local);
  }

  private static boolean isCount(String digits) {
    return digits.matches("[1-9][0-9]{0,3}");
  }

  /** Control characters never enter the text, whatever is bound to type them. */
  @Override
  public void putString(CharSequence text) {
    super.putString(PlainText.strip(text.toString()));
  }

  @Override
  public boolean setKeyMap(String name) {
    insertingFrom = name.equals(MAIN) ? -1 : insertingFrom;
    return super.setKeyMap(KeyBindings.keyMapFor(name));
  }

  @Override
  protected void redisplay(boolean flush) {}
}
