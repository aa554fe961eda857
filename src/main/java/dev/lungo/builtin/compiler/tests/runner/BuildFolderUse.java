package dev.lungo.builtin.compiler.tests.runner;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds tests that depend on the real build's folder, where {@code target/classes} may be stale or
 * missing. It is a guess from the constants of the test classes and of the project's classes that
 * they use. A wrong "yes" only costs the time of the real build. Tests may keep files of their own
 * in that folder, if it exists.
 */
final class BuildFolderUse {
  private static final int UTF8 = 1;
  private static final int STRING = 8;

  /** A path with a folder that the build fills from the sources. */
  private static final String OUTPUT =
      "(?:^|[/\\\\])(?:(?:test-)?classes|(?<!main/|test/)resources|generated)\\b";

  /** The size of each kind of entry in a class file's constant pool, by its tag. */
  private static final int[] SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private final RunPlan plan;
  private final Pattern pathInside;

  /** The texts of a class file, and those among them that are string literals. */
  private record Constants(List<String> texts, Set<String> literals) {}

  BuildFolderUse(RunPlan plan) {
    this.plan = plan;
    String folder = Pattern.quote(plan.buildFolder());
    // U+0001 stands for a variable in a string concatenation.
    pathInside =
        Pattern.compile(
            "(?:^|file:|[.}\\x01]/|^/)%s/|\\b%<s[/\\\\]+(?:(?:test-)?classes|resources)\\b"
                .formatted(folder));
  }

  /** Says which class uses the folder, if one of these or one that they use does. */
  Optional<String> firstAmong(List<String> classes) throws IOException {
    Set<String> seen = new HashSet<>(classes);
    String user = "";
    Set<String> literals = new HashSet<>();
    for (Deque<String> waiting = new ArrayDeque<>(classes); !waiting.isEmpty(); ) {
      String path = waiting.remove();
      for (String folder : plan.classFolders()) {
        Path file = Path.of(folder, path + ".class");
        if (file.toFile().isFile()) {
          Constants constants = read(file);
          if (user.isEmpty() && usesFolder(constants, folder.equals(plan.classFolders().get(0)))) {
            user = path.substring(path.lastIndexOf('/') + 1);
          }
          literals.addAll(constants.literals);
          for (String text : constants.texts) {
            String type =
                text.startsWith("L") && text.endsWith(";")
                    ? text.substring(1, text.length() - 1)
                    : text;
            if (isClassName(type) && seen.add(type)) {
              waiting.add(type);
            }
          }
          break;
        }
      }
    }
    if (user.isEmpty()
        || (new File(plan.buildFolder()).isDirectory()
            && literals.stream().noneMatch(Pattern.compile(OUTPUT).asPredicate()))) {
      return Optional.empty();
    }
    return Optional.of(user + " seems to use the build's own files");
  }

  private boolean usesFolder(Constants constants, boolean isTest) {
    for (String text : constants.texts) {
      if (text.contains(plan.buildFolder()) && pathInside.matcher(text).find()) {
        return true;
      }
    }
    return isTest
        && constants.literals.contains(plan.buildFolder())
        && (constants.texts.contains("java/io/File")
            || constants.texts.stream().anyMatch(text -> text.startsWith("java/nio/file/")));
  }

  private static boolean isClassName(String text) {
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter != '/' && (letter < '$' || letter > 'z' || letter == '(' || letter == '.')) {
        return false;
      }
    }
    int name = text.lastIndexOf('/') + 1;
    return name < text.length()
        && Character.isUpperCase(text.charAt(name))
        && !text.startsWith("java/");
  }

  private static Constants read(Path file) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)));
    in.skipNBytes(8); // The magic number and the version.
    String[] pool = new String[in.readUnsignedShort()];
    List<String> texts = new ArrayList<>();
    List<Integer> strings = new ArrayList<>();
    for (int at = 1; at < pool.length; at++) {
      int tag = in.readUnsignedByte();
      if (tag == UTF8) {
        pool[at] = in.readUTF();
        texts.add(pool[at]);
      } else if (tag == STRING) {
        strings.add(in.readUnsignedShort());
      } else {
        in.skipNBytes(SIZES[tag]);
        at += SIZES[tag] == 8 ? 1 : 0; // A long or a double takes two entries.
      }
    }
    Set<String> literals = new HashSet<>();
    strings.forEach(index -> literals.add(pool[index]));
    return new Constants(texts, literals);
  }
}
