package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Detects from a file's bytes, or from its first bytes, whether it is text and in which encoding.
 */
public final class TextEncodings {
  /** As in git, a file is binary if this many of its first bytes hold a NUL. */
  private static final int SNIFFED = 8000;

  private TextEncodings() {}

  public static boolean isBinary(byte[] bytes, int length) {
    for (int at = 0; at < Math.min(length, SNIFFED); at++) {
      if (bytes[at] == 0) {
        return !isUtf16(bytes, length);
      }
    }
    return false;
  }

  /** Whether the bytes start with a UTF-16 byte order mark. */
  public static boolean isUtf16(byte[] bytes, int length) {
    return length >= 2
        && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1));
  }

  /** Detects the encoding. Decoding with it keeps any byte order mark in the text, as U+FEFF. */
  public static Charset detect(byte[] bytes) {
    if (isUtf16(bytes, bytes.length)) {
      return bytes[0] == -1 ? UTF_16LE : UTF_16BE;
    } else if (isMostlyUtf8(new String(bytes, UTF_8))) {
      return UTF_8;
    }
    UniversalDetector detector = new UniversalDetector();
    detector.handleData(bytes, 0, Math.min(bytes.length, 1 << 20));
    detector.dataEnd();
    String name = detector.getDetectedCharset();
    if ("GB18030".equals(name) && new String(bytes, Charset.forName("GBK")).indexOf('\uFFFD') < 0) {
      name = "GBK"; // The detector reports the superset, which other programs may lack.
    }
    return Charset.forName(name != null && Charset.isSupported(name) ? name : "windows-1252");
  }

  /** A stray byte, or a character cut off at the end, does not make UTF-8 something else. */
  private static boolean isMostlyUtf8(String text) {
    int damage = text.indexOf('\uFFFD');
    if (damage < 0
        || (damage == text.length() - 1 && damage > SNIFFED)
        || text.charAt(0) == '\uFEFF') {
      return true;
    }
    return text.chars().map(letter -> letter == '\uFFFD' ? -2 : letter > 127 ? 1 : 0).sum() >= 0;
  }
}
