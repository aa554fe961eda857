package dev.lungo.platform.document;

import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a text as {@link TextFile} shows them, in bounded memory at any length. */
public final class LineReader {
  /** A longer line comes in pieces of about this many characters. */
  private static final int PIECE = 1 << 20;

  private final Reader in;
  private final boolean cells;
  private final char[] buffer = new char[4096];
  private int at;
  private int end;
  private int number;
  private boolean continues;

  private LineReader(Reader in, boolean cells) {
    this.in = in;
    this.cells = cells;
  }

  public static LineReader of(String text) {
    return new LineReader(new StringReader(text), false);
  }

  /** The lines of a file of which the first {@link TextEncodings#HEAD} bytes have been read. */
  public static LineReader of(String name, byte[] head, InputStream rest, Charset charset)
      throws IOException {
    if (Notebook.isNotebook(name)) {
      return ofNotebook(head, rest);
    }
    if (head.length < TextEncodings.HEAD) {
      String text = new String(head, charset);
      return of(TextFile.endsLinesWithCr(text) ? text.replace('\r', '\n') : text);
    }
    InputStream all = new SequenceInputStream(new ByteArrayInputStream(head), rest);
    return new LineReader(new InputStreamReader(all, charset), false);
  }

  /** The cells of a notebook. A corrupt one is read as plain lines, so that it can be repaired. */
  private static LineReader ofNotebook(byte[] head, InputStream rest) throws IOException {
    byte[] more = rest.readNBytes(TextFile.MAX_BYTES - head.length);
    if (rest.read() >= 0) {
      throw new IOException(
          "The notebook is larger than the limit of 16 MB. Clear its outputs, or use a script.");
    }
    byte[] bytes = Arrays.copyOf(head, head.length + more.length);
    System.arraycopy(more, 0, bytes, head.length, more.length);
    String json = TextFile.decode(bytes);
    Optional<String> view = Notebook.parse(json).map(Notebook::view);
    return new LineReader(new StringReader(view.orElse(json)), view.isPresent());
  }

  /** Whether these are a notebook's cells, and not the file's own lines. */
  public boolean areCells() {
    return cells;
  }

  /** The next line without its end, or the next piece of a very long one; null after the last. */
  public @Nullable String next() throws IOException {
    if (at == end && !fill()) {
      continues = false;
      return null;
    } else if (number == 0 && buffer[at] == '\uFEFF') {
      at++;
    }
    number += continues ? 0 : 1;
    String line = take();
    if (at == end) {
      StringBuilder parts = new StringBuilder(line);
      while (at == end && parts.length() < PIECE && fill()) {
        parts.append(take());
      }
      line = parts.toString();
    }
    continues = at == end && line.length() >= PIECE;
    if (at == end) {
      return line;
    }
    at++;
    return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
  }

  /** The number, from 1, of the line that was read last. */
  public int number() {
    return number;
  }

  /** Whether the next piece belongs to the same line as the last. */
  public boolean continues() {
    return continues;
  }

  /** Takes what the buffer holds before its next line feed. */
  private String take() {
    char[] text = buffer;
    int start = at;
    int index = start;
    for (int limit = end; index < limit && text[index] != '\n'; ) {
      index++;
    }
    at = index;
    return new String(text, start, index - start);
  }

  private boolean fill() throws IOException {
    at = 0;
    end = Math.max(0, in.read(buffer));
    return end > 0;
  }
}
