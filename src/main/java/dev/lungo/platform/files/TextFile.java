package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A text file in any encoding and with any line ends. The model sees it without a byte order mark
 * and with LF for every CRLF. An edit of that text is spliced into the original bytes, so that all
 * other bytes stay as they are.
 */
public final class TextFile {
  /** The biggest file that is held in memory whole. */
  public static final int MAX_BYTES = 16 << 20;

  private static final String BOM = "\uFEFF";
  private static final char UNDECODABLE = '\uFFFD';

  private final byte[] bytes;
  private final Charset charset;
  private final String raw;
  private final String text;

  /** Puts {@code replacement} in place of a range of {@link #text}. */
  public record Splice(int start, int end, String replacement) {}

  private TextFile(byte[] bytes, Charset charset) {
    this.bytes = bytes;
    this.charset = charset;
    raw = new String(bytes, charset);
    text =
        (raw.startsWith(BOM) ? raw.substring(1) : raw)
            .replace(endsLinesWithCr(raw) ? "\r" : "\r\n", "\n");
  }

  public static TextFile of(byte[] bytes) {
    return new TextFile(bytes, TextEncodings.detect(bytes));
  }

  public static TextFile of(byte[] bytes, Charset charset) {
    return new TextFile(bytes, charset);
  }

  /** The text of a file's bytes, whatever their encoding: no BOM, and LF for every CRLF. */
  public static String decode(byte[] bytes) {
    return of(bytes).text;
  }

  /** {@link #decode}s a file. Empty if it is missing or not a regular file; never blocks. */
  public static Optional<String> read(Path file) throws IOException {
    return Files.isRegularFile(file) ? Optional.of(decode(load(file))) : Optional.empty();
  }

  /** The bytes of a regular file of at most {@link #MAX_BYTES}. */
  public static byte[] load(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new FileSystemException(
          file.toString(), null, "larger than the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    return Files.readAllBytes(file);
  }

  /** Whether a text has the line ends of the classic Mac OS: CR, and never LF. */
  public static boolean endsLinesWithCr(String raw) {
    return raw.indexOf('\n') < 0 && raw.indexOf('\r') >= 0;
  }

  public boolean hasCrlf() {
    return raw.contains("\r\n");
  }

  public String text() {
    return text;
  }

  public byte[] bytes() {
    return bytes;
  }

  public Charset charset() {
    return charset;
  }

  /** The file with a whole new text. Its line ends are the file's, unless the text has CRLF. */
  public TextFile withText(String whole) throws ToolException {
    String bare = whole.startsWith(BOM) ? whole.substring(1) : whole;
    return bare.contains("\r\n")
        ? of(encode(raw.startsWith(BOM) ? BOM + bare : bare), charset)
        : splice(List.of(new Splice(0, text.length(), bare)));
  }

  /** The file after some splices, which are in order and do not overlap. */
  public TextFile splice(List<Splice> splices) throws ToolException {
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length + 256);
    Cursor cursor = new Cursor();
    StringBuilder expected = new StringBuilder();
    boolean uniform = isUniform();
    int copied = 0;
    int rawCopied = 0;
    for (Splice wide : uniform ? splices : changedLines(splices)) {
      Splice splice = narrow(wide);
      out.write(bytes, copied, cursor.moveTo(splice.start()) - copied);
      int rawStart = cursor.inRaw;
      copied = cursor.moveTo(splice.end());
      String replacement = withLineEnds(splice.replacement(), rawStart, cursor.inRaw);
      if (replacement.indexOf(UNDECODABLE) >= 0
          && raw.substring(rawStart, cursor.inRaw).indexOf(UNDECODABLE) >= 0
          && !decodesWhole()) {
        throw new ToolException(
            "The text to replace has bytes that are not valid "
                + charset
                + ", shown as \uFFFD, which would be lost. Edit the text on each side of them.");
      }
      out.writeBytes(encode(replacement));
      expected.append(raw, rawCopied, rawStart).append(replacement);
      rawCopied = cursor.inRaw;
      if (out.size() > 2 * MAX_BYTES) {
        throw new ToolException("The file would grow too large. Use a command for this change.");
      }
    }
    out.write(bytes, copied, bytes.length - copied);
    TextFile spliced = of(out.toByteArray(), charset);
    String whole = expected.append(raw, rawCopied, raw.length()).toString();
    // In an encoding with shift states, such as ISO-2022-JP, a splice changes how later bytes read.
    return spliced.raw.equals(whole) || whole.indexOf(UNDECODABLE) >= 0
        ? spliced
        : of(encode(whole), charset);
  }

  /** Whether a line that is written again gets the bytes and the line end that it had. */
  private boolean isUniform() {
    return (!hasCrlf() || raw.replace("\r\n", "").indexOf('\n') < 0) && decodesWhole();
  }

  private boolean decodesWhole() {
    return Arrays.equals(raw.getBytes(charset), bytes);
  }

  /** Splits each splice around the lines that it would not change. */
  private List<Splice> changedLines(List<Splice> splices) {
    List<Splice> parts = new ArrayList<>();
    for (Splice splice : splices) {
      List<String> old = List.of(text.substring(splice.start(), splice.end()).split("\n", -1));
      List<String> now = List.of(splice.replacement().split("\n", -1));
      // The last items have no line end, so they belong to the last part.
      int[] origins =
          Alignment.origins(old.subList(0, old.size() - 1), now.subList(0, now.size() - 1));
      StringBuilder added = new StringBuilder();
      int start = splice.start();
      int line = 0;
      for (int at = 0; at < origins.length; at++) {
        if (origins[at] < 0) {
          added.append(now.get(at)).append('\n');
          continue;
        }
        int end = start;
        for (; line < origins[at]; line++) {
          end += old.get(line).length() + 1;
        }
        if (end > start || !added.isEmpty()) {
          parts.add(new Splice(start, end, added.toString()));
          added.setLength(0);
        }
        start = end + old.get(line++).length() + 1;
      }
      parts.add(new Splice(start, splice.end(), added + now.get(origins.length)));
    }
    return parts;
  }

  /** Shrinks a splice by the prefix and suffix that it would not change. */
  private Splice narrow(Splice splice) {
    String other = splice.replacement();
    int shorter = Math.min(splice.end() - splice.start(), other.length());
    int head = 0;
    while (head < shorter && text.charAt(splice.start() + head) == other.charAt(head)) {
      head++;
    }
    head -= head > 0 && Character.isHighSurrogate(other.charAt(head - 1)) ? 1 : 0;
    int tail = 0;
    while (head + tail < shorter
        && text.charAt(splice.end() - 1 - tail) == other.charAt(other.length() - 1 - tail)) {
      tail++;
    }
    tail -= tail > 0 && Character.isLowSurrogate(other.charAt(other.length() - tail)) ? 1 : 0;
    return new Splice(
        splice.start() + head, splice.end() - tail, other.substring(head, other.length() - tail));
  }

  /**
   * Gives each new line the line end of the line that it replaces. Any further lines get the line
   * end of the last one replaced.
   */
  private String withLineEnds(String replacement, int rawStart, int rawEnd) {
    if (replacement.indexOf('\n') < 0) {
      return replacement;
    } else if (endsLinesWithCr(raw)) {
      return replacement.replace('\n', '\r');
    }
    StringBuilder ended = new StringBuilder();
    int lineEnd = raw.indexOf('\n', rawStart);
    lineEnd = lineEnd < 0 ? raw.lastIndexOf('\n') : lineEnd;
    for (int at = 0; at < replacement.length(); at++) {
      if (replacement.charAt(at) == '\n') {
        ended.append(raw.startsWith("\r", lineEnd - 1) ? "\r" : "");
        lineEnd = lineEnd < rawEnd ? Math.max(lineEnd, raw.indexOf('\n', lineEnd + 1)) : lineEnd;
      }
      ended.append(replacement.charAt(at));
    }
    return ended.toString();
  }

  private byte[] encode(String part) throws ToolException {
    byte[] encoded = part.getBytes(charset);
    if (new String(encoded, charset).equals(part)) {
      return encoded;
    }
    CharsetEncoder encoder = charset.newEncoder();
    int unencodable =
        part.codePoints()
            .filter(letter -> !encoder.canEncode(Character.toString(letter)))
            .findFirst()
            .orElse(UNDECODABLE);
    throw new ToolException(
        ("U+%04X is not encodable in this file's encoding, %s. Use an escape or other characters."
                + " If that encoding is wrong, give read_file the right one as encoding.")
            .formatted(unencodable, charset));
  }

  /** Moves forward through the normalised text, the raw text and the bytes together. */
  private final class Cursor {
    private final CharsetDecoder decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
    private final ByteBuffer in = ByteBuffer.wrap(bytes);
    private final CharBuffer out = CharBuffer.allocate(raw.length());
    private int inRaw = raw.startsWith(BOM) ? 1 : 0;
    private int inText;

    /** Returns the offset in the bytes. */
    int moveTo(int index) {
      for (; inText < index; inText++) {
        inRaw += raw.charAt(inRaw) == '\r' && raw.startsWith("\n", inRaw + 1) ? 2 : 1;
      }
      decoder.decode(in, out.limit(inRaw), true);
      return in.position();
    }
  }
}
