package dev.lungo.context.prompt;

import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;

/** Finds and reads instruction files, such as AGENTS.md and CLAUDE.md, within a size budget. */
final class InstructionFiles {
  /** In each folder, the first of these files that has text is used. */
  private static final List<String> NAMES =
      List.of(
          "AGENTS.override.md",
          "AGENTS.md",
          "agents.md",
          "Agents.md",
          "AGENTS.MD",
          "CLAUDE.md",
          "claude.md",
          "Claude.md",
          ".claude/CLAUDE.md");

  private static final List<String> READMES =
      List.of("README.md", "readme.md", "Readme.md", "README.MD");
  private static final int IMPORT_DEPTH = 4;

  private final Workspace workspace;
  private final List<Path> userFiles;
  private final IntSupplier budget;
  private final UnaryOperator<String> mask;
  private final Consumer<String> warn;

  /**
   * @param userFiles where the user's own file may be; the first one with text is used
   * @param budget how many characters to send at most
   */
  InstructionFiles(
      Workspace workspace,
      List<Path> userFiles,
      IntSupplier budget,
      UnaryOperator<String> mask,
      Consumer<String> warn) {
    this.mask = mask;
    this.workspace = workspace;
    this.userFiles = userFiles;
    this.budget = budget;
    this.warn = warn;
  }

  private record Instructions(Path file, String text) {}

  /** The user's file, then the project's from the repository's root down to the workspace. */
  String atStart() {
    List<Instructions> found = new ArrayList<>();
    Path top = GitRepository.rootOf(workspace.root());
    for (Path folder = workspace.root();
        folder != null && folder.startsWith(top);
        folder = folder.getParent()) {
      found.addAll(0, findIn(folder, top));
    }
    String readme = found.isEmpty() ? readme() : "";
    for (Path file : userFiles) {
      Optional<Instructions> instructions = read(file, Objects.requireNonNull(file.getRoot()), 0);
      if (instructions.isPresent()) {
        found.add(0, instructions.get());
        break;
      }
    }
    return join(found) + readme;
  }

  /** The instructions of one folder below the workspace's root, or empty. */
  String of(Path folder) {
    return join(findIn(folder, GitRepository.rootOf(workspace.root())));
  }

  private List<Instructions> findIn(Path folder, Path boundary) {
    List<Instructions> found = new ArrayList<>();
    for (int at = 0; at < NAMES.size() && found.isEmpty(); at++) {
      read(folder.resolve(NAMES.get(at)), boundary, 0).ifPresent(found::add);
    }
    read(folder.resolve("CLAUDE.local.md"), boundary, 0).ifPresent(found::add);
    return found;
  }

  /** If the budget is too small for all files, the nearest one, which comes last, has priority. */
  private String join(List<Instructions> found) {
    StringBuilder joined = new StringBuilder();
    int left = budget.getAsInt();
    for (int at = found.size() - 1; at >= 0; at--) {
      String name = workspace.display(found.get(at).file());
      String text = found.get(at).text();
      String kept = head(text, left);
      left -= kept.length();
      if (kept.length() < text.length()) {
        warn.accept(
            name
                + " is cut short: instructions may take "
                + budget.getAsInt()
                + " characters in all.");
        kept += "\n[cut short: read the file for the rest]";
      }
      joined.insert(0, "Instructions from " + name + ":\n" + kept + "\n\n");
    }
    return joined.toString();
  }

  private String readme() {
    for (String name : READMES) {
      Optional<Instructions> instructions =
          read(
              workspace.root().resolve(name), GitRepository.rootOf(workspace.root()), IMPORT_DEPTH);
      if (instructions.isPresent()) {
        String about = ReadmeIntroduction.of(instructions.get().text(), mask);
        return about.isEmpty() ? "" : name + " says: " + about;
      }
    }
    return "";
  }

  /**
   * A link or import that leads outside {@code boundary} is not followed, since a cloned repository
   * could point at any file.
   */
  private Optional<Instructions> read(Path file, Path boundary, int depth) {
    if (!file.toFile().isFile()) {
      return Optional.empty();
    }
    try {
      Path real = file.toRealPath();
      if (!real.startsWith(boundary)
          || SecretFiles.holdsSecrets(real)
          || (boundary.getParent() != null && workspace.isHidden(real))) {
        warn.accept(
            workspace.display(file)
                + " is left out: it leads to "
                + real
                + ", which is outside the project, secret or denied.");
        return Optional.empty();
      }
      String text = FrontMatter.readText(real).strip();
      if (depth < IMPORT_DEPTH && text.contains("@")) {
        text = withImports(text, real, boundary, depth + 1);
      }
      return text.isEmpty() ? Optional.empty() : Optional.of(new Instructions(file, text));
    } catch (IOException unreadable) {
      warn.accept("Cannot read " + ErrorMessages.describe(unreadable));
      return Optional.empty();
    }
  }

  /** Appends each file that the text names as {@code @path}, outside code, as Claude Code does. */
  private String withImports(String text, Path file, Path boundary, int depth) {
    StringBuilder whole = new StringBuilder(text);
    Set<String> seen = new HashSet<>();
    boolean inCode = false;
    for (String line : text.split("\n")) {
      inCode ^= line.stripLeading().startsWith("```");
      for (String word : inCode ? new String[0] : line.split(" ")) {
        if (word.startsWith("@") && whole.length() < budget.getAsInt()) {
          String name = word.substring(1).replaceFirst("[.,;:)]+$", "");
          Path named;
          try {
            named = file.resolveSibling(name);
          } catch (InvalidPathException noFile) {
            continue;
          }
          if (seen.add(name) && !named.normalize().equals(file)) {
            read(named, boundary, depth)
                .ifPresent(
                    instructions -> whole.append("\n\n" + name + ":\n" + instructions.text()));
          }
        }
      }
    }
    return whole.toString();
  }

  /** Cuts at a line end, unless that would lose more than half of what fits. */
  private static String head(String text, int max) {
    return Truncation.headLines(text, max / 2, max);
  }
}
