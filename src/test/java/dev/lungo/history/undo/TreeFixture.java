package dev.lungo.history.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes folders, to compare them whole. */
final class TreeFixture {
  private TreeFixture() {}

  /** Every path below a folder but {@code .git}, with its kind, mode and bytes. */
  static Map<String, String> describe(Path root) throws IOException {
    Map<String, String> tree = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.filter(path -> !path.startsWith(root.resolve(".git"))).toList()) {
        String mode =
            Integer.toOctalString((Integer) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS));
        String content = "";
        if (Files.isSymbolicLink(path)) {
          content = Files.readSymbolicLink(path).toString();
        } else if (Files.isRegularFile(path)) {
          content = HexFormat.of().formatHex(Files.readAllBytes(path));
        }
        tree.put(root.relativize(path).toString(), mode + " " + content);
      }
    }
    return tree;
  }
}
