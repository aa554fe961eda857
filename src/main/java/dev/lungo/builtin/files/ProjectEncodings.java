package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.GlobArgument;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the encoding that a project declares for a file. It reads each folder's files once, so an
 * instance serves one tool call.
 */
final class ProjectEncodings {
  private static final List<String> SOURCE_SUFFIXES = List.of(".java", ".groovy", ".scala");
  private static final String ATTRIBUTE = "working-tree-encoding";
  private static final List<String> MAVEN_SETTINGS =
      List.of(
          "maven-compiler-plugin<(?:[^<]++|<(?!/plugin>))*?<encoding>([^<]+)",
          "<maven\\.compiler\\.encoding>([^<]+)",
          "<project\\.build\\.sourceEncoding>([^<]+)");
  private static final String GRADLE_SETTING =
      "(?m)^(?!\\s*//).*\\boptions\\*?\\.(?:encoding\\s*=|setEncoding\\()\\s*[\"']([\\w-]+)";

  private final Map<Path, List<Rule>> attributes = new HashMap<>();
  private final Map<Path, List<Rule>> editorConfigs = new HashMap<>();
  private final Map<Path, List<Rule>> builds = new HashMap<>();

  /**
   * One line of a project's file. An empty encoding cancels the weaker rules.
   *
   * @param base where, in an absolute path, the part that the glob is for starts
   */
  private record Rule(Glob glob, int base, String encoding, String fileName) {
    Rule(String pattern, Path folder, String encoding, String fileName) {
      this(new Glob(pattern), Workspace.prefixLength(folder), encoding, fileName);
    }
  }

  /** The {@code working-tree-encoding} of {@code .gitattributes}. */
  synchronized Optional<EncodingDeclaration> byGit(Path file) {
    return firstMatch(
        file, inherited(file.resolveSibling(""), attributes, ProjectEncodings::attributes));
  }

  /** The {@code charset} of {@code .editorconfig}, or else the source encoding of the build. */
  synchronized Optional<EncodingDeclaration> byTools(Path file) {
    Path folder = file.resolveSibling("");
    Optional<EncodingDeclaration> declared =
        firstMatch(file, inherited(folder, editorConfigs, ProjectEncodings::editorConfig));
    return declared.isPresent() || SOURCE_SUFFIXES.stream().noneMatch(file.toString()::endsWith)
        ? declared
        : firstMatch(file, inherited(folder, builds, ProjectEncodings::build));
  }

  private static Optional<EncodingDeclaration> firstMatch(Path file, List<Rule> rules) {
    for (Rule rule : rules) {
      if (rule.glob().matches(Workspace.slashed(file), rule.base())) {
        return rule.encoding().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new EncodingDeclaration(rule.encoding(), "as " + rule.fileName() + " declares"));
      }
    }
    return Optional.empty();
  }

  /** The rules of a folder and of those above it in its repository, with the strongest first. */
  private static List<Rule> inherited(
      Path folder, Map<Path, List<Rule>> known, Function<Path, List<Rule>> reader) {
    List<Rule> rules = known.get(folder);
    if (rules == null) {
      rules = new ArrayList<>(reader.apply(folder));
      Path parent = folder.getParent();
      if (parent != null && !Checkouts.isTop(folder)) {
        rules.addAll(inherited(parent, known, reader));
      }
      known.put(folder, rules);
    }
    return rules;
  }

  private static List<Rule> attributes(Path folder) {
    String text = read(folder.resolve(".gitattributes"));
    if (Checkouts.isTop(folder)) {
      text += "\n" + read(GitRepository.commonFolder(folder).resolve("info/attributes"));
    }
    List<Rule> rules = new ArrayList<>();
    for (String line : text.split("\n")) {
      if (line.contains(ATTRIBUTE)) {
        Matcher parts =
            Pattern.compile("\\s*(\"[^\"]+\"|[^#\\s]\\S*).*\\s[-!]?" + ATTRIBUTE + "=?(\\S*).*")
                .matcher(line);
        if (parts.matches()) {
          String pattern = parts.group(1).replace("\"", "");
          rules.add(0, new Rule(pattern, folder, parts.group(2), ".gitattributes"));
        }
      }
    }
    return rules;
  }

  private static List<Rule> editorConfig(Path folder) {
    List<Rule> rules = new ArrayList<>();
    String section = "";
    for (String padded : read(folder.resolve(".editorconfig")).split("\n")) {
      String line = padded.strip();
      String setting = line.toLowerCase(Locale.ROOT).replace(" ", "").replace("\t", "");
      if (line.startsWith("[") && line.endsWith("]")) {
        section = line.substring(1, line.length() - 1);
      } else if (section.isEmpty() && setting.equals("root=true")) {
        rules.add(new Rule("*", folder, "", ".editorconfig"));
      } else if (setting.startsWith("charset=")) {
        String value = setting.replaceAll("^charset=(unset)?|[#;].*", "");
        for (String pattern : sectionPatterns(section)) {
          rules.add(0, new Rule(pattern, folder, value, ".editorconfig"));
        }
      }
    }
    return rules;
  }

  /** In an {@code .editorconfig}, unlike in git, {@code lib/**.js} matches at any depth. */
  private static List<String> sectionPatterns(String section) {
    try {
      return GlobArgument.expand(List.of(section.replaceAll("\\*\\*(?=[^/])", "**/*")));
    } catch (ToolException tooManyChoices) {
      return List.of();
    }
  }

  private static List<Rule> build(Path folder) {
    String pom = read(folder.resolve("pom.xml")).replaceAll("(?s)<!--.*?-->", "");
    for (String setting : MAVEN_SETTINGS) {
      String value = find(setting, pom);
      if (value.startsWith("${") && value.endsWith("}")) {
        String property = value.substring(2, value.length() - 1);
        value = find("<" + Pattern.quote(property) + ">([^<$]+)", pom);
      }
      if (!value.isEmpty()) {
        return List.of(new Rule("*", folder, value, "pom.xml"));
      }
    }
    for (String name : List.of("build.gradle", "build.gradle.kts", "gradle.properties")) {
      String setting =
          name.startsWith("build") ? GRADLE_SETTING : "(?m)^[^#\n]*\\bfile\\.encoding=([\\w-]+)";
      String value = find(setting, read(folder.resolve(name)));
      if (!value.isEmpty()) {
        return List.of(new Rule("*", folder, value, name));
      }
    }
    return List.of();
  }

  private static String find(String regex, String text) {
    if (text.isEmpty()) {
      return "";
    }
    Matcher found = Pattern.compile(regex).matcher(text);
    return found.find() ? found.group(1).strip() : "";
  }

  private static String read(Path file) {
    try {
      return file.toFile().isFile() ? TextFile.read(file).orElse("") : "";
    } catch (IOException unreadable) {
      return "";
    }
  }
}
