package dev.lungo.platform.files;

import java.io.File;
import java.nio.file.Path;

/** Reads the {@code ~} that stands for the home folder in paths from people, models and files. */
public final class HomeFolder {
  private HomeFolder() {}

  /** Replaces a leading {@code ~} with the home folder, as a shell would. */
  public static String expand(String word, Path home) {
    boolean inHome =
        word.equals("~") || word.startsWith("~/") || word.startsWith("~" + File.separator);
    return inHome ? home + word.substring(1) : word;
  }
}
