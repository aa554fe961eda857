package dev.lungo.evaluation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file of {@code evaluation/tasks}: a line such as {@code python easy Fix a boundary}, then
 * sections that each begin with {@code -- NAME --}. docs/evaluation.md lists the sections.
 */
record EvalTask(
    String name,
    TaskToolchain toolchain,
    String level,
    String title,
    Map<String, String> sections) {
  private static final Pattern FIRST_LINE =
      Pattern.compile("(java|python|typescript|go|rust|git) (easy|medium|hard) (.+)\n");
  private static final Pattern HEADING = Pattern.compile("(?m)^-- (\\S+) --\n");

  static List<EvalTask> readAll(Path checkout) throws IOException {
    List<EvalTask> tasks = new ArrayList<>();
    try (Stream<Path> files = Files.list(checkout.resolve("evaluation/tasks"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".txt")).sorted().toList()) {
        tasks.add(read(file));
      }
    }
    return tasks;
  }

  private static EvalTask read(Path file) throws IOException {
    String text = Files.readString(file).replace("\r\n", "\n");
    String[] bodies = HEADING.split(text, -1);
    Map<String, String> sections = new LinkedHashMap<>();
    Matcher heading = HEADING.matcher(text);
    for (int at = 1; heading.find(); at++) {
      sections.put(heading.group(1), bodies[at]);
    }
    Matcher first = FIRST_LINE.matcher(text);
    if (!first.lookingAt()
        || !sections.keySet().containsAll(List.of("prompt", "check", "expected"))) {
      throw EvalException.usage(
          file
              + " needs a first line such as \"python easy Title\", and the sections prompt,"
              + " check and expected.");
    }
    return new EvalTask(
        file.getFileName().toString().replaceFirst("\\.txt$", ""),
        TaskToolchain.valueOf(first.group(1).toUpperCase(Locale.ROOT)),
        first.group(2),
        first.group(3),
        sections);
  }

  /** Empty if the task has no such section. */
  String section(String heading) {
    return sections.getOrDefault(heading, "");
  }

  String prompt() {
    return section("prompt").strip();
  }

  /** Writes each section named {@code prefix/PATH} to {@code folder/PATH}. */
  void writeFiles(String prefix, Path folder) throws IOException {
    for (var section : sections.entrySet()) {
      if (section.getKey().startsWith(prefix + "/")) {
        Path file = folder.resolve(section.getKey().substring(prefix.length() + 1));
        Files.createDirectories(file.getParent());
        Files.writeString(file, section.getValue());
        file.toFile().setExecutable(section.getValue().startsWith("#!"));
      }
    }
  }
}
