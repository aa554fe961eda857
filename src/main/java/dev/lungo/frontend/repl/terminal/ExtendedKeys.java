package dev.lungo.frontend.repl.terminal;

import java.util.List;
import java.util.Map;

/**
 * Translates extended key codes into the classic characters that key maps know. A terminal needs
 * them to tell Shift-Enter from Enter. There are two forms: kitty's {@code CSI code;modifiers u},
 * and xterm's modifyOtherKeys, {@code CSI 27;modifiers;code ~}.
 */
final class ExtendedKeys {
  static final String OFF = "\033[>4m\033[<u";

  private static final int SHIFT = 1;
  private static final int ALT = 2;
  private static final int CTRL = 4;
  private static final int CAPS_LOCK = 64;
  private static final int NUM_LOCK = 128;
  private static final int RELEASED = 3;

  /** Kitty numbers the keys that have no character in the private-use area, which ends here. */
  private static final int LAST_FUNCTION_KEY = 0xf8ff;

  private static final int FIRST_KEYPAD_KEY = 57399;
  private static final List<String> KEYPAD =
      List.of(
          ("0 1 2 3 4 5 6 7 8 9 . / * - + \r = , "
                  + "\033[D \033[C \033[A \033[B \033[5~ \033[6~ \033[H \033[F \033[2~ \033[3~")
              .split(" ", -1));

  private ExtendedKeys() {}

  /**
   * Asks for kitty's codes, with each key's shifted and Latin forms, and for xterm's. With kitty's,
   * Windows Terminal drops what is typed with AltGr, which on many keyboards includes {@code @}.
   */
  static String on(Map<String, String> environment) {
    return (environment.containsKey("WT_SESSION") ? "" : "\033[>5u") + "\033[>4;1m";
  }

  /** The classic form of {@code CSI parameters last}; empty if it is no key that can be used. */
  static String classic(String parameters, char last) {
    String[] fields = parameters.split(";", -1);
    int modifiers = Math.max(0, number(fields, 1, 0) - 1) & ~(CAPS_LOCK | NUM_LOCK);
    if (number(fields, 1, 1) == RELEASED || modifiers > (SHIFT | ALT | CTRL)) {
      return "";
    } else if (last == '~' && number(fields, 0, 0) == 27) {
      return key(number(fields, 2, 0), modifiers);
    } else if (last == 'u') {
      return key(kittyCode(fields, modifiers), modifiers);
    } else if (modifiers > 0) {
      return "\033[" + fields[0] + ";" + (modifiers + 1) + last;
    }
    return "\033[" + (last == '~' || fields.length == 1 ? fields[0] : "") + last;
  }

  /** A shortcut goes by the key's Latin form, so that Ctrl-C works on a Russian keyboard too. */
  private static int kittyCode(String[] fields, int modifiers) {
    int code = number(fields, 0, 0);
    int shifted = number(fields, 0, 1);
    int latin = number(fields, 0, 2);
    if (modifiers > SHIFT && code > 0x7f && latin > 0) {
      return latin;
    }
    return (modifiers & SHIFT) != 0 && shifted > 0 ? shifted : code;
  }

  private static String key(int code, int modifiers) {
    if (code >= FIRST_KEYPAD_KEY && code < FIRST_KEYPAD_KEY + KEYPAD.size()) {
      String classic = KEYPAD.get(code - FIRST_KEYPAD_KEY);
      return classic.length() == 1 ? key(classic.charAt(0), modifiers) : classic;
    } else if (code == 0
        || !Character.isValidCodePoint(code)
        || (code >= Character.MIN_SURROGATE && code <= LAST_FUNCTION_KEY)) {
      return "";
    } else if (code == '\r' && modifiers != 0) {
      return "\n";
    } else if (code == '\t' && (modifiers & SHIFT) != 0) {
      return "\033[Z";
    } else if (code == 0x7f && (modifiers & CTRL) != 0) {
      return "\033\177"; // Ctrl-Backspace deletes a word, as Alt-Backspace does.
    }
    String key =
        (modifiers & CTRL) != 0
            ? control(code)
            : Character.toString((modifiers & SHIFT) != 0 ? Character.toUpperCase(code) : code);
    return (modifiers & ALT) != 0 && !key.isEmpty() ? "\033" + key : key;
  }

  private static String control(int code) {
    if (code == '/' || code == '-') {
      return "\037";
    } else if (code <= ' ' || (code >= '@' && code <= 'z')) {
      return Character.toString(code & 0x1f);
    }
    return "";
  }

  /** A part of a field, such as the 99 of {@code 1089::99;5}; zero if it is missing. */
  private static int number(String[] fields, int field, int part) {
    String[] parts = field < fields.length ? fields[field].split(":", -1) : new String[0];
    try {
      return part < parts.length && !parts[part].isEmpty() ? Integer.parseInt(parts[part]) : 0;
    } catch (NumberFormatException notKey) {
      return 0;
    }
  }
}
