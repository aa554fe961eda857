package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.mozilla.universalchardet.UniversalDetector;

/** Tells from a file's bytes, or its first bytes, whether it is text and in which encoding. */
public final class TextEncodings {
  /** A reader that does not hold a whole file passes this many of its first bytes. */
  public static final int HEAD = 1 << 20;

  /** As in git, a file is binary if this many of its first bytes hold a NUL. */
  private static final int SNIFFED = 8000;

  private TextEncodings() {}

  public static boolean isBinary(byte[] bytes, int length) {
    for (int at = 0; at < Math.min(length, SNIFFED); at++) {
      if (bytes[at] == 0) {
        return !hasWideBom(bytes, length);
      }
    }
    return false;
  }

  /** Whether the bytes start with the byte order mark of UTF-16 or UTF-32. */
  public static boolean hasWideBom(byte[] bytes, int length) {
    int at = length >= 4 && bytes[0] == 0 && bytes[1] == 0 ? 2 : 0;
    return length >= 2
        && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[at] == -2 && bytes[at + 1] == -1));
  }

  public static boolean hasBom(byte[] bytes) {
    return hasWideBom(bytes, bytes.length)
        || (bytes.length >= 3 && new String(bytes, 0, 3, UTF_8).equals("\uFEFF"));
  }

  /** UTF-8 if the bytes are valid as that, and otherwise the library's guess. */
  public static Charset detect(byte[] bytes) {
    if (isUtf8(bytes)) {
      return UTF_8;
    }
    UniversalDetector detector = new UniversalDetector();
    detector.handleData(bytes);
    detector.dataEnd();
    String name = detector.getDetectedCharset();
    return Charset.forName(name != null && Charset.isSupported(name) ? name : "windows-1252");
  }

  /** Whether the bytes are valid UTF-8. The {@link #HEAD} of a file may end within a character. */
  public static boolean isUtf8(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(Math.min(bytes.length, 8192));
    CoderResult result = CoderResult.OVERFLOW;
    while (result.isOverflow()) {
      result = decoder.decode(in, out.clear(), bytes.length != HEAD);
    }
    return !result.isError();
  }
}
