package dev.lungo.tools;

import dev.lungo.document.Notebook;
import dev.lungo.workspace.Encodings;
import dev.lungo.workspace.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a text as {@link TextFile} shows them, in bounded memory at any length. */
final class Lines {
  /** The encoding is judged by this many of a file's first bytes. */
  static final int HEAD = 1 << 20;

  /** A longer line comes in pieces of about this many characters. */
  private static final int PIECE = 1 << 20;

  private final Reader in;
  private final char[] buffer = new char[4096];
  private int at;
  private int end;
  private int number;
  private boolean continues;

  private Lines(Reader in) {
    this.in = in;
  }

  static Lines of(String text) {
    return new Lines(new StringReader(text));
  }

  /** The lines of a file of which the first {@link #HEAD} bytes have been read. */
  static Lines of(byte[] head, InputStream rest) {
    if (head.length < HEAD) {
      return of(new String(head, Encodings.detect(head)));
    }
    InputStream all = new SequenceInputStream(new ByteArrayInputStream(head), rest);
    return new Lines(new InputStreamReader(all, Encodings.detect(head)));
  }

  /** The cells of a notebook; or, if it is corrupt, its lines, so that it can be mended. */
  static Lines ofNotebook(byte[] head, InputStream rest) throws IOException {
    byte[] more = rest.readNBytes(TextFile.MOST_BYTES - head.length);
    if (rest.read() >= 0) {
      throw new IOException(
          "The notebook is larger than the limit of 16 MB. Clear its outputs, or use a script.");
    }
    byte[] bytes = Arrays.copyOf(head, head.length + more.length);
    System.arraycopy(more, 0, bytes, head.length, more.length);
    String json = TextFile.decode(bytes);
    return of(Notebook.parse(json).map(Notebook::view).orElse(json));
  }

  /** The next line without its end, or the next piece of a very long one; null after the last. */
  @Nullable String next() throws IOException {
    boolean first = number == 0;
    StringBuilder parts = null;
    String line = null;
    boolean ended = false;
    while (line == null && (at < end || fill())) {
      int start = at;
      at = endOfLine(buffer, at, end);
      ended = at < end;
      if (ended && parts == null) {
        line = new String(buffer, start, at - start);
      } else {
        parts = (parts == null ? new StringBuilder() : parts).append(buffer, start, at - start);
        line = ended || parts.length() >= PIECE ? parts.toString() : null;
      }
      at += ended ? 1 : 0;
    }
    boolean cut = line != null && !ended;
    if (line == null && parts != null) {
      line = parts.toString();
    }
    number += line == null || continues ? 0 : 1;
    continues = cut;
    if (line == null) {
      return null;
    }
    int from = first && line.startsWith("\uFEFF") ? 1 : 0;
    return line.substring(from, line.length() - (ended && line.endsWith("\r") ? 1 : 0));
  }

  /** The number, from 1, of the line that was read last. */
  int number() {
    return number;
  }

  /** Whether the next piece belongs to the same line as the last. */
  boolean continues() {
    return continues;
  }

  /** The index, or the one before if it would split a character. */
  static int whole(String text, int index) {
    return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index - 1
        : index;
  }

  private static int endOfLine(char[] text, int from, int to) {
    int index = from;
    while (index < to && text[index] != '\n') {
      index++;
    }
    return index;
  }

  private boolean fill() throws IOException {
    at = 0;
    end = Math.max(0, in.read(buffer));
    return end > 0;
  }
}
