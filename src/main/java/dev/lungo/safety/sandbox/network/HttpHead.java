package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** The first line and the headers of an HTTP/1 request or response. */
record HttpHead(String firstLine, List<String> headers) {
  private static final int MAX_BYTES = 65_536;

  static HttpHead read(InputStream in) throws IOException {
    String first = line(in, MAX_BYTES);
    List<String> headers = new ArrayList<>();
    int left = MAX_BYTES - first.length();
    for (String header = line(in, left); !header.isEmpty(); header = line(in, left)) {
      headers.add(header);
      left -= header.length() + 2;
    }
    return new HttpHead(first, headers);
  }

  /** One of the first line's words, or an empty string. */
  String word(int index) {
    String[] words = firstLine.split(" ", 3);
    return index < words.length ? words[index] : "";
  }

  /** The value of a header, or an empty string. */
  String get(String name) {
    return headers.stream()
        .filter(header -> isNamed(header, name))
        .map(header -> header.substring(name.length() + 1).strip())
        .findFirst()
        .orElse("");
  }

  /** Replaces a header. An empty value removes it. */
  HttpHead with(String name, String value) {
    List<String> others = new ArrayList<>(headers);
    others.removeIf(header -> isNamed(header, name));
    if (!value.isEmpty()) {
      others.add(0, name + ": " + value);
    }
    return new HttpHead(firstLine, others);
  }

  /** The same head for a connection that carries no further request. */
  HttpHead closing() {
    return with("Proxy-Connection", "").with("Keep-Alive", "").with("Connection", "close");
  }

  void write(OutputStream out) throws IOException {
    StringBuilder text = new StringBuilder(firstLine).append("\r\n");
    headers.forEach(header -> text.append(header).append("\r\n"));
    out.write(text.append("\r\n").toString().getBytes(ISO_8859_1));
  }

  /** The head of a request with its body's length stated once, as {@link #copyBody} reads it. */
  HttpHead withOneLength() {
    boolean chunked = !get("Transfer-Encoding").isEmpty();
    return with("Transfer-Encoding", chunked ? "chunked" : "")
        .with("Content-Length", chunked ? "" : get("Content-Length"));
  }

  /** Copies the body of this request, and nothing that follows it. */
  void copyBody(InputStream in, OutputStream out) throws IOException {
    if (get("Transfer-Encoding").isEmpty()) {
      String length = get("Content-Length");
      copy(in, out, length.isEmpty() ? 0 : number(length, 10));
      return;
    }
    for (long size = -1; size != 0; ) {
      size = number(line(in, MAX_BYTES).split(";", 2)[0].strip(), 16);
      out.write((Long.toHexString(size) + "\r\n").getBytes(ISO_8859_1));
      copy(in, out, size);
      line(in, MAX_BYTES);
      out.write(new byte[] {'\r', '\n'});
    }
  }

  private static boolean isNamed(String header, String name) {
    return header.regionMatches(true, 0, name + ":", 0, name.length() + 1);
  }

  private static long number(String text, int radix) throws ProtocolException {
    if (!text.matches(radix == 10 ? "\\d{1,15}" : "\\p{XDigit}{1,15}")) {
      throw new ProtocolException("a body's length is not a number");
    }
    return Long.parseLong(text, radix);
  }

  private static void copy(InputStream in, OutputStream out, long length) throws IOException {
    byte[] buffer = new byte[8192];
    for (long left = length; left > 0; ) {
      int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        throw new EOFException("the connection ended early");
      }
      out.write(buffer, 0, count);
      left -= count;
    }
  }

  private static String line(InputStream in, int most) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the connection ended early");
      } else if (line.length() >= most) {
        throw new ProtocolException("the headers are longer than " + MAX_BYTES + " bytes");
      }
      line.append((char) next);
    }
    return line.toString().replace("\r", "");
  }
}
