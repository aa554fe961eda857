package dev.lungo.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.Ids;
import dev.lungo.workspace.HostShell;
import dev.lungo.workspace.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A session's private folder: the commands' {@code /tmp}, and files that stand in for others. */
final class Scratch {
  private static final String XML_LOGIN =
      "(?s)<(password|passphrase|privateKey|httpHeaders|[\\w.-]*(?i:token|secret|password))>.*?</\\1>";
  private static final String LINE_LOGIN =
      "(?im)^[^=<\\n]{0,200}(token|secret|passw|_auth|authident|key)[\\w.\"-]*\\s*[=:].*$";
  private static final String URL_LOGIN = "(?<=://)[^/\\s@]+@";

  private final Path parent;
  private final Path folder;
  private final Map<String, Optional<Path>> copies = new HashMap<>();

  /** Makes the folder in the first of {@code parents} that allows it. It goes when lungo does. */
  static Scratch in(List<Path> parents, HostShell host) throws IOException {
    IOException failure = new IOException("There is no temporary folder.");
    for (Path parent : parents) {
      try {
        return new Scratch(PrivateFiles.folder(parent).toRealPath(), host);
      } catch (IOException unwritable) {
        failure = unwritable;
      }
    }
    throw failure;
  }

  private Scratch(Path parent, HostShell host) throws IOException {
    this.parent = parent;
    this.folder = parent.resolve("lungo-" + Ids.next());
    host.deleteAtExit(folder);
    Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.createDirectory(temporary());
    Files.createFile(empty());
  }

  Path parent() {
    return parent;
  }

  Path folder() {
    return folder;
  }

  Path temporary() {
    return folder.resolve("tmp");
  }

  Path empty() {
    return folder.resolve("empty");
  }

  /** A copy of a build tool's settings without the logins; none if it has no logins. */
  synchronized Optional<Path> withoutLogins(Path file) throws IOException {
    String version = file + View.stamp(file);
    Optional<Path> copy = copies.get(version);
    if (copy == null) {
      String text =
          Files.isRegularFile(file) && Files.isReadable(file)
              ? Files.readString(file, ISO_8859_1)
              : "";
      String clean =
          text.replaceAll(file.toString().endsWith(".xml") ? XML_LOGIN : LINE_LOGIN, "")
              .replaceAll(URL_LOGIN, "");
      copy =
          clean.equals(text)
              ? Optional.empty()
              : Optional.of(Files.writeString(folder.resolve(Ids.next()), clean, ISO_8859_1));
      copies.put(version, copy);
    }
    return copy;
  }
}
