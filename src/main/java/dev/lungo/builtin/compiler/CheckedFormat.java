package dev.lungo.builtin.compiler;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kind of file that is checked by other means than a tree-sitter grammar. */
enum CheckedFormat {
  PYTHON("py pyi pyw"),
  SHELL("sh bash"),
  JSON("json geojson webmanifest avsc"),
  JSON_WITH_COMMENTS("jsonc code-workspace"),
  JSON_LINES("jsonl ndjson"),
  YAML("yaml yml"),
  TOML("toml"),
  XML("xml xsd xsl xslt wsdl svg pom plist xaml fxml resx csproj vbproj fsproj vcxproj");

  private static final int MAX_CHARACTERS = 1 << 20;

  private final String extensions;

  /** Compiled on first use. */
  private static final class Patterns {
    /** The {@code .json} files of programs that are known to accept comments. */
    static final Pattern COMMENTED =
        Pattern.compile(
            "(?:[tj]sconfig[^/]*|/\\.(?:vscode|devcontainer|zed|cursor)/.*|/\\.\\w+rc|devcontainer"
                + "|/(?:appsettings[^/]*|launchsettings|global|deno|turbo|biome|nx|rush|tslint|typedoc"
                + "|api-extractor|\\.?cspell|\\.markdownlint|renovate|pyrightconfig|language-configuration"
                + "|wrangler|opencode))\\.json$");

    /**
     * A tag of Jinja, Go, ERB or Maven's filtering, after which a file is not yet in its format. In
     * quotes, or as GitHub's <code>${{ }}</code>, double braces are just text.
     */
    static final Pattern TEMPLATE =
        Pattern.compile(
            "(?m)\\{%|<%|\\{\\{-|(?<![$\"'])\\{\\{[ #/]*+[\\w.$(]|\\{\\{ *(?:[.$]|include |tpl )|[:-] +@[\\w.-]+@"
                + "|^\\s*\"[^\"\n]*\" *: *\\$\\{");

    static final Pattern SHEBANG = Pattern.compile("#!.*?\\b(python|(?:ba|da)?sh\\b)");
  }

  CheckedFormat(String extensions) {
    this.extensions = extensions;
  }

  /** The format of a file, by its path with slashes and, for a script, by its first line. */
  static Optional<CheckedFormat> of(String path, String text) {
    String lower = path.toLowerCase(Locale.ROOT);
    String extension = lower.substring(lower.lastIndexOf('.') + 1);
    if (text.startsWith("#!") && (extension.contains("/") || SHELL.has(extension))) {
      Matcher interpreter = Patterns.SHEBANG.matcher(text);
      return interpreter.lookingAt()
          ? Optional.of(interpreter.group(1).equals("python") ? PYTHON : SHELL)
          : Optional.empty();
    } else if (extension.equals("json") && acceptsComments(lower, text)) {
      return Optional.of(JSON_WITH_COMMENTS);
    }
    for (CheckedFormat format : values()) {
      if (format.has(extension)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  private boolean has(String extension) {
    return List.of(extensions.split(" ")).contains(extension);
  }

  /** Many more programs accept comments in their settings, which are often in a hidden folder. */
  private static boolean acceptsComments(String path, String text) {
    return Patterns.COMMENTED.matcher(path).find()
        || (path.matches(".*(/\\.[^/]*(/[^/]*)?|settings\\.json)")
            && text.lines().anyMatch(line -> line.strip().startsWith("//")));
  }

  /** The first error of {@code after}, unless {@code before} had it too or this is a template. */
  Optional<SyntaxProblem> broughtIn(String before, String after) throws IOException {
    Optional<SyntaxProblem> now = check(after);
    if (now.isEmpty() || isTemplate(after, now.get())) {
      return Optional.empty();
    }
    Optional<SyntaxProblem> old = check(before);
    if (this == JSON && old.isPresent() && JSON_WITH_COMMENTS.check(before).isEmpty()) {
      return JSON_WITH_COMMENTS.check(after); // The file's own program must accept comments.
    }
    return old.isPresent() && old.get().identity(before).equals(now.get().identity(after))
        ? Optional.empty()
        : now;
  }

  /** Code often holds other programs' templates, so there a tag counts only in some places. */
  private boolean isTemplate(String text, SyntaxProblem problem) {
    return switch (this) {
      case SHELL -> text.lines().anyMatch(line -> line.matches("\\s*(\\{%|<%|\\{\\{[- ]).*"));
      case PYTHON, XML ->
          text.lines()
              .skip(Math.max(0, problem.line() - 2))
              .limit(2)
              .anyMatch(line -> line.matches(this == XML ? ".*<[%#].*" : "\\s*(\\{%|\\{\\{).*"));
      default -> Patterns.TEMPLATE.matcher(text).find();
    };
  }

  private Optional<SyntaxProblem> check(String text) throws IOException {
    if (text.isBlank() || text.length() > MAX_CHARACTERS) {
      return Optional.empty();
    }
    return switch (this) {
      case PYTHON -> PythonIndentation.check(text);
      case SHELL -> ShellSyntax.check(text);
      case JSON -> JsonSyntax.strict(text);
      case JSON_WITH_COMMENTS -> JsonSyntax.withComments(text);
      case JSON_LINES -> JsonSyntax.lines(text);
      case YAML -> YamlSyntax.check(text);
      case TOML -> TomlSyntax.check(text);
      case XML -> XmlSyntax.check(text);
    };
  }
}
