package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Tells a paste from typing where the terminal does not mark it. The only evidence is time: a
 * person's keys arrive one by one, and a paste arrives as a burst.
 *
 * <p>A burst with text after a line break, a tab or a control key is a paste, and nothing in it
 * acts as a key. One line followed by Enter may be a paste or a script's input, as their bytes are
 * the same. It is passed on as keys, and the Enter is marked {@link KeyPress#inBurst}, so that it
 * can send a message but approve nothing. A key that arrives alone is never delayed.
 */
final class PasteDetector {
  /** Keys that are closer together than this were not typed by a person. */
  private static final int TYPING_MILLIS = 20;

  /** Two keys may be pressed almost at once. This many make a burst. */
  private static final int BURST_LENGTH = 3;

  private final KeyReader reader;
  private final Deque<KeyPress> decided = new ArrayDeque<>();

  /** The text of this burst that has been passed on as keys. A paste takes it back. */
  private final StringBuilder passedOn = new StringBuilder();

  private long lastArrival = Integer.MIN_VALUE;
  private long burstEnds = Integer.MIN_VALUE;
  private int fastLetters;

  PasteDetector(KeyReader reader) {
    this.reader = reader;
  }

  KeyPress next() throws IOException, InterruptedException {
    while (decided.isEmpty()) {
      List<KeyPress> keys = readArrived(0);
      if (!keys.isEmpty()) {
        decide(keys);
      }
    }
    return decided.remove();
  }

  private void decide(List<KeyPress> keys) throws IOException, InterruptedException {
    long now = reader.now();
    boolean fast = now - lastArrival <= TYPING_MILLIS;
    boolean continues = fast || now <= burstEnds;
    if (!continues) {
      passedOn.setLength(0);
    }
    fastLetters =
        (fast ? fastLetters : 0) + (int) keys.stream().filter(PasteDetector::isText).count();
    if (fastLetters >= BURST_LENGTH && keys.get(keys.size() - 1).name() != Name.PASTE) {
      burstEnds = now + KeyPress.PASTE_PAUSE_MILLIS;
    }
    boolean inBurst = continues || keys.size() > 1;
    while (keys.size() > 1 && passedOn.isEmpty() && keys.get(0).cancels()) {
      decided.add(keys.remove(0)); // Scripts often clear the prompt first.
    }
    List<KeyPress> typedAfter = List.of();
    if (inBurst && (isPaste(keys) || keys.stream().anyMatch(PasteDetector::separatesText))) {
      typedAfter = readRest(keys);
      burstEnds = Integer.MIN_VALUE;
    }
    if (isPaste(keys) || (inBurst && isDraggedImage(keys))) {
      passAsPaste(keys);
    } else {
      keys.forEach(key -> pass(key, inBurst));
    }
    typedAfter.forEach(key -> pass(key, false));
    lastArrival = reader.now();
  }

  /**
   * Adds the rest of a burst, which a slow link delivers in pieces. A single letter after one line
   * shows that a person is typing; it is returned instead.
   */
  private List<KeyPress> readRest(List<KeyPress> keys) throws IOException, InterruptedException {
    boolean paste = isPaste(keys);
    while (reader.awaitInput(KeyPress.PASTE_PAUSE_MILLIS)) {
      List<KeyPress> more = readArrived(TYPING_MILLIS);
      if (!paste && more.size() == 1 && more.get(0).name() == Name.TEXT) {
        return more;
      }
      keys.addAll(more);
      paste = paste || isPaste(keys);
    }
    return List.of();
  }

  /** Waits for one key, and then reads on for as long as the next comes within {@code millis}. */
  private List<KeyPress> readArrived(int millis) throws IOException, InterruptedException {
    List<KeyPress> keys = new ArrayList<>();
    do {
      KeyPress key = reader.key();
      if (key.name() == Name.CURSOR_REPORT || key.name() == Name.BACKGROUND_REPORT) {
        decided.add(key);
      } else {
        keys.add(key);
      }
    } while (reader.awaitInput(millis));
    return keys;
  }

  private static boolean isPaste(List<KeyPress> keys) {
    boolean afterAction = false;
    Name previous = Name.EDIT;
    for (KeyPress key : keys) {
      boolean crlf = previous == Name.ENTER && key.name() == Name.NEW_LINE;
      if (crlf || key.name() == Name.PASTE_END || (afterAction && isText(key))) {
        return true;
      }
      afterAction |= key.acts();
      previous = key.name();
    }
    return false;
  }

  /** Some terminals type the path of a file that is dropped on them, and do not mark it. */
  private boolean isDraggedImage(List<KeyPress> keys) {
    if (keys.size() < BURST_LENGTH) {
      return false;
    }
    StringBuilder text = new StringBuilder(passedOn);
    keys.forEach(
        key ->
            text.append(key.name() == Name.TEXT || key.name() == Name.ENTER ? key.text() : "\n"));
    return text.toString()
        .matches("(?i) ?['\"]?(/|~/|file:|[a-z]:\\\\).*\\.(png|jpe?g|gif|webp)['\"]? ?\r?");
  }

  private void passAsPaste(List<KeyPress> keys) {
    StringBuilder text = new StringBuilder(passedOn);
    keys.forEach(key -> text.append(asText(key)));
    // A paste ends all its lines alike, so a carriage return that is the only one is Enter.
    boolean enter = !text.isEmpty() && text.indexOf("\r") == text.length() - 1;
    if (!passedOn.isEmpty()) {
      decided.add(new KeyPress(Name.TAKE_BACK, passedOn.toString()));
    }
    pass(KeyPress.paste(text.substring(0, text.length() - (enter ? 1 : 0))), false);
    if (enter) {
      pass(new KeyPress(Name.ENTER), true);
    }
  }

  private void pass(KeyPress key, boolean inBurst) {
    decided.add(inBurst && key.acts() ? new KeyPress(key.name(), key.text(), true) : key);
    if (key.name() == Name.TEXT) {
      passedOn.append(key.text());
    } else {
      passedOn.setLength(0);
    }
  }

  /** Escape and the bell are kept, so that a control sequence can later be removed whole. */
  private static String asText(KeyPress key) {
    return switch (key.name()) {
      case ENTER -> "\r";
      case NEW_LINE -> "\n";
      case TAB -> "\t";
      case ESCAPE -> "\u001b";
      case CTRL_G -> "\u0007";
      default -> isText(key) ? key.text() : "";
    };
  }

  private static boolean isText(KeyPress key) {
    return key.name() == Name.TEXT || key.name() == Name.PASTE;
  }

  private static boolean separatesText(KeyPress key) {
    return key.name() == Name.ENTER || key.name() == Name.NEW_LINE || key.name() == Name.TAB;
  }
}
