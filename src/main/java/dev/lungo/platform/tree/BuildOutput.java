package dev.lungo.platform.tree;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Recognises the folders that a build or an install makes again, which undo need not cover. It goes
 * by evidence, never by a name such as {@code build} alone. Where the evidence is missing, the
 * folder is covered, which costs only space.
 */
public final class BuildOutput {
  private static final Set<String> VIRTUAL_ENVIRONMENT =
      words(
          "pyvenv.cfg bin lib lib64 include share etc man Scripts Lib Include .gitignore .lock"
              + " CACHEDIR.TAG");

  private static final Set<String> BY_PRODUCTS =
      words("o obj a so dylib d lo class pyc pyo gcda gcno log out tmp pid cache swp tsbuildinfo");

  private static final Set<String> GENERATED =
      words(
          "js mjs cjs ts mts cts map css html wasm woff woff2 ttf eot br gz whl egg jar war ear aar apk"
              + " original exec dll pdb exe lock TAG");

  private BuildOutput() {}

  /**
   * How many levels of a rebuildable folder may also hold files that a person put there. Below the
   * top of {@code target} or {@code build} lie copies of resources, which a build goes on using if
   * they seem new, so undo must not bring old ones back.
   */
  public static int levelsWithOwnFiles(Path folder) {
    return switch (String.valueOf(folder.getFileName())) {
      case "dist" -> Integer.MAX_VALUE;
      case "target", "build" -> 1;
      default -> 0;
    };
  }

  /** Whether a file in such a folder is of a type that builds write, or has a hash in its name. */
  public static boolean isGenerated(Path file) {
    String name = String.valueOf(file.getFileName());
    return looksLikeByProduct(file)
        || GENERATED.contains(name.substring(name.lastIndexOf('.') + 1))
        || name.matches(
            "CMake.*|Makefile|.*\\.(cmake|ninja)|\\.(?!env).*|.*[.-](?=\\w*\\d)(?=\\w*[a-zA-Z])\\w{8,}\\.\\w+");
  }

  /**
   * Whether a folder can be made again.
   *
   * @param ignored whether git ignores it
   * @param names what is directly in it
   */
  public static boolean isRebuildable(Path folder, boolean ignored, List<String> names) {
    if (names.contains(".git")) {
      return false;
    }
    String name = String.valueOf(folder.getFileName());
    return names.contains("CACHEDIR.TAG")
        || (names.contains("pyvenv.cfg") && VIRTUAL_ENVIRONMENT.containsAll(names))
        || (ignored && names.contains("conda-meta"))
        || (ignored && names.contains("CMakeCache.txt") && !names.contains("CMakeLists.txt"))
        || (ignored && name.equals("__pycache__") && names.stream().allMatch(BuildOutput::isPyc))
        || ((ignored || name.equals("node_modules") || names.contains("maven-status"))
            && isBeside(folder, buildFiles(name)));
  }

  /**
   * A guess from its name that a file is a compiler's output or a log. It decides only whether a
   * file is worth a mention or a question, never whether it is saved.
   */
  public static boolean looksLikeByProduct(Path file) {
    String name = String.valueOf(file.getFileName());
    return BY_PRODUCTS.contains(name.substring(name.lastIndexOf('.') + 1));
  }

  /** The build files whose tools write a folder of this name beside them. */
  private static String buildFiles(String folder) {
    return switch (folder) {
      case "target" -> "pom.xml Cargo.toml build.sbt project.clj";
      case "build" ->
          "build.gradle build.gradle.kts settings.gradle settings.gradle.kts pubspec.yaml setup.py";
      case ".gradle", ".kotlin" ->
          "build.gradle build.gradle.kts settings.gradle settings.gradle.kts";
      case "dist" -> "package.json pyproject.toml setup.py";
      case "node_modules",
          "coverage",
          ".next",
          ".nuxt",
          ".svelte-kit",
          ".angular",
          ".turbo",
          ".parcel-cache",
          ".nyc_output" ->
          "package.json";
      case ".tox", ".nox", ".eggs", "htmlcov" -> "pyproject.toml setup.py setup.cfg tox.ini";
      case "vendor" -> "composer.json go.mod";
      case "bin", "obj" -> "*.csproj *.fsproj *.vbproj";
      case "_build" -> "mix.exs dune-project rebar.config conf.py";
      case "deps" -> "mix.exs";
      case ".build" -> "Package.swift";
      case "Pods" -> "Podfile";
      case ".dart_tool" -> "pubspec.yaml";
      case ".zig-cache", "zig-cache", "zig-out" -> "build.zig";
      case ".stack-work", "dist-newstyle" -> "*.cabal stack.yaml";
      default -> folder.endsWith(".egg-info") ? "pyproject.toml setup.py" : "";
    };
  }

  private static boolean isBeside(Path folder, String buildFiles) {
    if (buildFiles.isEmpty()) {
      return false;
    }
    for (String wanted : words(buildFiles)) {
      if (wanted.startsWith("*")
          ? hasSibling(folder, wanted.substring(1))
          : Files.isRegularFile(folder.resolveSibling(wanted))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasSibling(Path folder, String suffix) {
    Path parent = Objects.requireNonNull(folder.getParent());
    String[] found = parent.toFile().list((unused, name) -> name.endsWith(suffix));
    return found != null && found.length > 0;
  }

  private static boolean isPyc(String name) {
    return name.contains(".pyc");
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
