package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A session's private folder. It holds the commands' {@code /tmp}, and the empty or redacted files
 * that are mounted over hidden ones.
 */
final class ScratchFolder {
  private static final String XML_LOGIN =
      "(?s)<(password|passphrase|privateKey|httpHeaders|[\\w.-]*(?i:token|secret|password))>.*?</\\1>";
  private static final String LINE_LOGIN =
      "(?im)^([ \\t]*(?:export +)?[\\w./:@\"-]{0,200}"
          + "(?:token|secret|passw|_auth|authident|extraheader|(?:api|[_.])key)"
          + "[\\w.\"-]{0,80}[ \\t]*[=:]).*$";
  private static final String URL_LOGIN = "(?<=://)[^/\\s@]+@";

  private static final String XML_PROXY = "(?s)<proxies>.*?</proxies>";
  private static final String LINE_PROXY =
      "(?im)^[ \\t]*(?:(?:https?-?|no-?)?proxy|systemProp\\.\\w+\\.\\w*proxy\\w*)[ \\t]*[=:].*$";

  /** A socket's path may have 104 bytes. The {@code TMPDIR} of macOS, with 49, leaves too few. */
  private static final int MAX_PARENT_LENGTH = 40;

  private final HostShell host;
  private final List<Path> parents = new ArrayList<>();
  private final Map<String, Optional<Path>> copies = new HashMap<>();
  private volatile Path folder;

  /** Creates the folder in the first place that is writable. It is deleted when lungo exits. */
  ScratchFolder(HostShell host, Path lastResort) throws IOException {
    this.host = host;
    String chosen = host.environment().getOrDefault("TMPDIR", "");
    if (chosen.startsWith("/") && chosen.length() <= MAX_PARENT_LENGTH) {
      parents.add(Path.of(chosen));
    }
    parents.addAll(List.of(Path.of("/tmp"), lastResort));
    folder = create();
  }

  /** Creates a new folder if something has cleaned out the temporary folder. */
  synchronized void recreateIfDeleted() throws IOException {
    if (!temporary().toFile().exists() || !empty().toFile().exists()) {
      folder = create();
      copies.clear();
    }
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

  /**
   * A copy of a settings file with some settings removed; none if it has no such settings.
   *
   * @param proxies whether to remove the user's own proxy, which a command could not reach, and
   *     which a tool would use in place of lungo's
   */
  synchronized Optional<Path> cleaned(Path file, boolean logins, boolean proxies)
      throws IOException {
    String version = file + MountPlan.stamp(file) + logins + proxies;
    Optional<Path> copy = copies.get(version);
    if (copy == null) {
      String text =
          Files.isRegularFile(file) && Files.isReadable(file)
              ? Files.readString(file, ISO_8859_1)
              : "";
      boolean xml = file.toString().endsWith(".xml");
      String clean = proxies ? text.replaceAll(xml ? XML_PROXY : LINE_PROXY, "") : text;
      if (logins) {
        clean = clean.replaceAll(URL_LOGIN, "");
        clean = xml ? clean.replaceAll(XML_LOGIN, "") : clean.replaceAll(LINE_LOGIN, "$1");
      }
      copy =
          clean.equals(text)
              ? Optional.empty()
              : Optional.of(Files.writeString(folder.resolve(Ids.next()), clean, ISO_8859_1));
      copies.put(version, copy);
    }
    return copy;
  }

  private Path create() throws IOException {
    IOException failure = new IOException();
    for (Path parent : parents) {
      try {
        Path made = host.temporaryFolder(parent);
        Files.createDirectory(made.resolve("tmp"));
        Files.createFile(made.resolve("empty"));
        return made;
      } catch (IOException unwritable) {
        failure = unwritable;
      }
    }
    throw failure;
  }
}
