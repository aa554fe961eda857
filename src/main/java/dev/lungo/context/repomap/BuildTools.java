package dev.lungo.context.repomap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.text.PlainText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out from a project's build files how it runs its tests, and which of the programs that it
 * needs are installed. No program is started: a version is given where an installation has it in a
 * file.
 */
final class BuildTools {
  private static final int MAX_FILE_BYTES = 256 << 10;
  private static final int MAX_FOLDERS = 12;
  private static final int MAX_COMMANDS = 4;

  /** Build files that need no closer look, each with its test command. */
  private static final String[][] SIMPLE = {
    {"go.mod", "go test ./..."},
    {"Cargo.toml", "cargo test"},
    {"build.sbt", "sbt test"},
    {"mix.exs", "mix test"},
    {"Package.swift", "swift test"},
    {"build.zig", "zig build test"},
    {"deno.json", "deno test"},
    {"MODULE.bazel", "bazel test //..."},
    {"meson.build", "meson test -C build"},
    {"CMakeLists.txt", "ctest --test-dir build"}
  };

  private final Path root;
  private final Map<String, String> environment;
  private final Set<String> programs = new LinkedHashSet<>();
  private final StringJoiner toolchains = new StringJoiner(", ", "Toolchains: ", ".\n");

  /** Each test command, and its folder from the workspace. */
  private final Map<String, String> commands = new LinkedHashMap<>();

  /** The folder that is being looked at, and the names in it. */
  private String folder = "";

  private Set<String> files = Set.of();

  /**
   * If the workspace at {@code root} has no build file, the folders above it are tried, up to the
   * repository's {@code top}, and then those just below it.
   */
  BuildTools(Path root, @Nullable Path top, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
    lookAt("");
    if (top != null) {
      for (int up = 1; programs.isEmpty() && up <= root.getNameCount() - top.getNameCount(); up++) {
        lookAt("../".repeat(up));
      }
      int left = programs.isEmpty() ? MAX_FOLDERS : 0;
      for (String name :
          new TreeSet<>(left == 0 ? List.of() : ProjectSurvey.namesIn(root.toFile()))) {
        if (!name.startsWith(".") && new File(root.toFile(), name).isDirectory() && left-- > 0) {
          lookAt(name + "/");
        }
      }
    }
    for (String program : programs) {
      toolchains.add(installed(program));
    }
  }

  /**
   * A line for the toolchains and one for the tests. A folder must be {@code shown} to be named.
   */
  String describe(Predicate<String> shown) {
    List<String> named = new ArrayList<>();
    for (Map.Entry<String, String> command : commands.entrySet()) {
      if (named.size() < MAX_COMMANDS && shown.test(command.getValue())) {
        named.add(command.getKey());
      }
    }
    return (programs.isEmpty() ? "" : toolchains.toString())
        + (named.isEmpty()
            ? ""
            : "Tests, judging by the build files: " + String.join("; ", named) + "\n");
  }

  private void lookAt(String next) {
    folder = next;
    files = Set.copyOf(ProjectSurvey.namesIn(file("").toFile()));
    findJava();
    findNode();
    findPython();
    findOthers();
  }

  private void findJava() {
    if (has("pom.xml")) {
      programs.add("java");
      add(has("mvnw") ? "./mvnw test" : "mvn test");
    }
    if (has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) {
      programs.add("java");
      add(has("gradlew") ? "./gradlew test" : "gradle test");
    }
  }

  private void findNode() {
    if (has("package.json")) {
      var manifest = LenientJson.object(text("package.json"));
      String named = manifest.path("packageManager").asText();
      String manager =
          has("pnpm-lock.yaml") || named.startsWith("pnpm")
              ? "pnpm"
              : has("yarn.lock") || named.startsWith("yarn")
                  ? "yarn"
                  : has("bun.lock", "bun.lockb") ? "bun" : "npm";
      programs.addAll(List.of("node", manager));
      String script = manifest.path("scripts").path("test").asText();
      boolean needsPackages = manifest.has("dependencies") || manifest.has("devDependencies");
      if (!script.isBlank() && !script.contains("no test specified")) {
        add(
            manager
                + (manager.equals("bun") ? " run test (" : " test (")
                + PlainText.line(script, 70)
                + (needsPackages && !has("node_modules", ".pnp.cjs")
                    ? "; no node_modules here)"
                    : ")"));
      }
    }
  }

  private void findPython() {
    if (!has(
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "requirements.txt",
        "pytest.ini",
        "tox.ini",
        "conftest.py",
        "manage.py")) {
      return;
    }
    programs.add("python3");
    String python =
        has("uv.lock") ? "uv run python" : has("poetry.lock") ? "poetry run python" : "python3";
    for (String inVenv : List.of("venv/bin/python", ".venv/bin/python")) {
      python = file(inVenv).toFile().exists() ? inVenv : python;
    }
    boolean pytest =
        has("pytest.ini", "conftest.py") || file("tests/conftest.py").toFile().exists();
    for (String name :
        List.of(
            "pyproject.toml",
            "setup.cfg",
            "tox.ini",
            "setup.py",
            "requirements.txt",
            "requirements-dev.txt")) {
      pytest = pytest || text(name).contains("pytest");
    }
    if (pytest) {
      add(python + " -m pytest");
    } else if (has("manage.py")) {
      add(python + " manage.py test");
    } else if (has("tests", "test") && !commands.containsValue(folder)) {
      add(python + " -m unittest discover -s " + (has("tests") ? "tests" : "test"));
    }
  }

  private void findOthers() {
    for (String[] simple : SIMPLE) {
      if (has(simple[0])) {
        add(simple[1]);
      }
    }
    if (has("Gemfile") && has(".rspec", "Rakefile")) {
      add(has(".rspec") ? "bundle exec rspec" : "bundle exec rake test");
    }
    if (has("phpunit.xml", "phpunit.xml.dist")) {
      programs.add("php");
      add("vendor/bin/phpunit");
    }
    for (String name : files) {
      if (name.endsWith(".sln") || name.endsWith(".csproj")) {
        add("dotnet test");
      }
    }
    String makefile = "\n" + text("Makefile");
    if (makefile.contains("\ntest:")
        || (!commands.containsValue(folder) && makefile.contains("\ncheck:"))) {
      add(makefile.contains("\ntest:") ? "make test" : "make check");
    }
  }

  private void add(String command) {
    commands.put(
        folder.isEmpty() ? command : command + " in " + PlainText.line(folder, 60), folder);
    String program = command.substring(0, (command + " ").indexOf(' '));
    if (!program.contains("/")) {
      programs.add(program);
    }
  }

  private String installed(String program) {
    String javaHome = environment.getOrDefault("JAVA_HOME", "");
    List<String> folders =
        program.equals("java") && !javaHome.isEmpty()
            ? List.of(javaHome + "/bin")
            : ProgramPath.of(environment).folders();
    for (String bin : folders) {
      for (String ending : HostShell.WINDOWS ? List.of(".exe", ".cmd") : List.of("")) {
        File file = new File(bin, program + ending);
        if (file.canExecute()) {
          return (program + " " + version(program, file)).strip();
        }
      }
    }
    return program + " (not on PATH)";
  }

  private static String version(String program, File file) {
    Path real;
    try {
      real = file.toPath().toRealPath();
    } catch (IOException gone) {
      return "";
    }
    return switch (program) {
      case "java" -> numberAfter("JAVA_VERSION=\"", read(real.resolveSibling("../release")));
      case "go" -> numberAfter("go", read(real.resolveSibling("../VERSION")));
      case "python3" ->
          real.endsWith(program) ? "" : numberAfter("python", String.valueOf(real.getFileName()));
      case "node" ->
          numberAfter(
              "NODE_MAJOR_VERSION ", read(real.resolveSibling("../include/node/node_version.h")));
      default -> "";
    };
  }

  private static String numberAfter(String label, String text) {
    int start = text.contains(label) ? text.indexOf(label) + label.length() : text.length();
    int end = start;
    while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    return text.substring(start, end);
  }

  private boolean has(String... names) {
    for (String name : names) {
      if (files.contains(name)) {
        return true;
      }
    }
    return false;
  }

  private String text(String name) {
    return has(name) ? read(file(name)) : "";
  }

  private Path file(String name) {
    return root.resolve(folder + name);
  }

  private static String read(Path file) {
    try {
      boolean small = file.toFile().isFile() && file.toFile().length() <= MAX_FILE_BYTES;
      return small ? new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "") : "";
    } catch (IOException unreadable) {
      return "";
    }
  }
}
