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
  private static final List<String> MAVEN_SETTINGS =
      List.of(
          "maven-compiler-plugin<(?:[^<]++|<(?!/plugin>))*?<encoding>([^<]+)",
          "<maven\\.compiler\\.encoding>([^<]+)",
          "<project\\.build\\.sourceEncoding>([^<]+)");
  private static final String GRADLE_SETTING =
      "(?m)^(?!\\s*//).*[oO]ptions\\*?(?:\\.|\\s*\\{[^{}]*?)(?:encoding|setEncoding)[ =(]+[\"']([\\w-]+)";

  /** A file of a build, and the setting in it that names the encoding of the source code. */
  private static final List<Setting> BUILDS =
      List.of(
          new Setting("build.gradle", GRADLE_SETTING),
          new Setting("build.gradle.kts", GRADLE_SETTING),
          new Setting("gradle.properties", "(?m)^[^#\n]*\\bfile\\.encoding=([\\w-]+)"),
          new Setting("build.xml", "<javac\\s[^>]*\\bencoding=[\"']([\\w-]+)"));

  /** The project's default encoding in VS Code, Eclipse and IntelliJ. */
  private static final List<Setting> EDITORS =
      List.of(
          new Setting(
              ".vscode/settings.json", "(?m)^[^/\n]*\"files\\.encoding\"\\s*:\\s*\"([\\w-]+)"),
          new Setting(".settings/org.eclipse.core.resources.prefs", "encoding/<project>=([\\w-]+)"),
          new Setting(".idea/encodings.xml", "url=\"PROJECT\" charset=\"([\\w-]+)"));

  private final Map<Path, List<Rule>> attributes = new HashMap<>();
  private final Map<Path, List<Rule>> editorConfigs = new HashMap<>();
  private final Map<Path, List<Rule>> builds = new HashMap<>();
  private final Map<Path, List<Rule>> editors = new HashMap<>();

  private record Setting(String fileName, String regex) {}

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
    return firstMatch(file, gitRules(file.resolveSibling("")));
  }

  private List<Rule> gitRules(Path folder) {
    return inherited(folder, attributes, each -> attributes(each, "working-tree-encoding"));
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

  /**
   * The default of an editor, of git's viewers or of the build. It is too broad to hold for every
   * file, so it is asked only about one that is not valid UTF-8.
   */
  synchronized Optional<EncodingDeclaration> forLegacyFile(Path file) {
    Path folder = file.resolveSibling("");
    return firstMatch(file, inherited(folder, editors, ProjectEncodings::editor))
        .or(() -> firstMatch(file, inherited(folder, builds, ProjectEncodings::build)));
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

  private static List<Rule> attributes(Path folder, String attribute) {
    String text = read(folder.resolve(".gitattributes"));
    if (Checkouts.isTop(folder)) {
      text += "\n" + read(GitRepository.commonFolder(folder).resolve("info/attributes"));
    }
    List<Rule> rules = new ArrayList<>();
    for (String line : text.contains(attribute) ? expandMacros(text).split("\n") : new String[0]) {
      if (line.contains(attribute)) {
        Matcher parts =
            Pattern.compile("\\s*(\"[^\"]+\"|[^#\\s]\\S*).*\\s[-!]?" + attribute + "=?(\\S*).*")
                .matcher(line);
        if (parts.matches()) {
          String pattern = parts.group(1).replace("\"", "");
          rules.add(0, new Rule(pattern, folder, parts.group(2), ".gitattributes"));
        }
      }
    }
    return rules;
  }

  /** A line {@code [attr]name ...} lets the name stand for other attributes. */
  private static String expandMacros(String attributes) {
    String expanded = attributes;
    Matcher macro = Pattern.compile("(?m)^\\[attr](\\S+)(.*)").matcher(attributes);
    while (macro.find()) {
      String use = "(?m)(?<=\\S)[ \t]+" + Pattern.quote(macro.group(1)) + "(?=\\s|$)";
      expanded =
          expanded
              .replace(macro.group(), "")
              .replaceAll(use, Matcher.quoteReplacement(macro.group(2)));
    }
    return expanded;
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
    return firstSetting(folder, BUILDS);
  }

  private static List<Rule> editor(Path folder) {
    List<Rule> rules = new ArrayList<>(attributes(folder, "encoding"));
    rules.addAll(firstSetting(folder, EDITORS));
    return rules;
  }

  private static List<Rule> firstSetting(Path folder, List<Setting> settings) {
    for (Setting setting : settings) {
      String value = find(setting.regex(), read(folder.resolve(setting.fileName())));
      if (!value.isEmpty()) {
        return List.of(new Rule("*", folder, value, setting.fileName()));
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
