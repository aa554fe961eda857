package dev.lungo.builtin.compiler.tests.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Copies classes and resources into the empty folders on the tests' class path, so that no run sees
 * what an earlier one wrote. This happens in the sandbox, because the project chooses the paths.
 */
public final class Staging {
  private Staging() {}

  /**
   * Only copies, for a JVM that needs the files when it starts. Takes the {@link RunPlan}'s file.
   */
  public static void main(String[] arguments) throws ClassNotFoundException {
    try {
      copyAll(RunPlan.read(Path.of(arguments[0])));
    } catch (IOException failure) {
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8)
          .println(TestJvm.REAL_BUILD + failure.getMessage() + ".]");
      Runtime.getRuntime().halt(TestJvm.UNSURE);
    }
    Runtime.getRuntime().halt(TestJvm.NO_MATCH);
  }

  /** The message of a failure is a clause that says why the real build is needed. */
  static void copyAll(RunPlan plan) throws IOException {
    for (RunPlan.Copy copy : plan.copies()) {
      copy(new File(copy.from()), Path.of(copy.to()), copy);
    }
  }

  private static void copy(File from, Path to, RunPlan.Copy how) throws IOException {
    String[] children = from.list();
    if (children != null) {
      Files.createDirectories(to);
      for (String child : children) {
        copy(new File(from, child), to.resolve(child), how);
      }
      return;
    }
    if (!to.toFile().getParentFile().isDirectory()) {
      Files.createDirectories(to.getParent());
    }
    if (how.placeholders().isEmpty()) {
      Files.copy(from.toPath(), to, REPLACE_EXISTING);
    } else {
      Files.writeString(to, filled(from, how), ISO_8859_1);
    }
  }

  /**
   * Fills in placeholders where the result is certain: each has a known value, and the file has no
   * stray delimiter, after which Maven may leave placeholders as they are.
   */
  private static String filled(File file, RunPlan.Copy how) throws IOException {
    String original = Files.readString(file.toPath(), ISO_8859_1);
    String text = original;
    boolean certain = true;
    for (String start : how.placeholders()) {
      String rest = start.endsWith("{") ? "([^}]+)}" : "([\\w.-]+)" + Pattern.quote(start);
      Matcher found = Pattern.compile(Pattern.quote(start) + rest).matcher(text);
      StringBuilder result = new StringBuilder();
      while (found.find()) {
        String value = how.values().get(found.group(1));
        certain &= value != null;
        found.appendReplacement(result, Matcher.quoteReplacement(String.valueOf(value)));
      }
      text = found.appendTail(result).toString();
    }
    if (!certain
        || (!text.equals(original) && how.placeholders().stream().anyMatch(text::contains))) {
      throw new IOException("the build fills in placeholders in " + file.getName());
    }
    return text;
  }
}
