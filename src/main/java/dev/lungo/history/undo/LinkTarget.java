package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between a link's target and its exact bytes. A string would lose bytes that are not
 * valid in the locale's encoding, but a file URI keeps them. Java cannot keep a trailing slash.
 */
final class LinkTarget {
  private LinkTarget() {}

  static byte[] read(Path link) throws IOException {
    Path target = Files.readSymbolicLink(link);
    if (HostShell.WINDOWS || target.toString().chars().allMatch(letter -> letter < 128)) {
      return Path.of(target.toString()).toString().getBytes(UTF_8);
    }
    String escaped = Path.of("/").resolve(target).toUri().getRawPath().replace("+", "%2B");
    String plain = URLDecoder.decode(escaped, ISO_8859_1).replaceAll("/+", "/");
    return plain.substring(target.isAbsolute() ? 0 : 1).replaceAll("/$", "").getBytes(ISO_8859_1);
  }

  static Path toPath(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (HostShell.WINDOWS || text.chars().allMatch(letter -> letter < 128)) {
      return Path.of(text);
    }
    boolean absolute = bytes[0] == '/';
    String escaped =
        HexFormat.of().withPrefix("%").formatHex(bytes, absolute ? 1 : 0, bytes.length);
    Path path = Path.of(URI.create("file:///" + escaped.replace("%2f", "/")));
    return absolute ? path : path.subpath(0, path.getNameCount());
  }
}
