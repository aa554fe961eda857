package dev.lungo.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * lungo's own {@code pom.xml}. What it uses is in the local repository, so tests need no network.
 */
public final class OwnPom {
  private OwnPom() {}

  /** The elements that give the name and the version of a plugin or a dependency. */
  public static String versionOf(String artifact) throws IOException {
    String pom = Files.readString(Path.of("pom.xml"));
    int start = pom.indexOf("<artifactId>" + artifact);
    return pom.substring(start, pom.indexOf("</version>", start)) + "</version>";
  }
}
