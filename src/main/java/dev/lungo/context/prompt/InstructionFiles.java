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

/** Finds and reads AGENTS.md and its kin, within a budget. */
public final class InstructionFiles {
  /** The first of these that has text counts for its folder. */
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
  private static final int README_CHARACTERS = 1500;
  private static final int IMPORT_DEPTH = 4;

  private final Workspace workspace;
  private final List<Path> usersOwn;
  private final IntSupplier budget;
  private final Consumer<String> warn;

  /**
   * @param usersOwn the places of the user's own file, of which the first with text counts
   * @param budget how many characters to send at most
   */
  public InstructionFiles(
      Workspace workspace, List<Path> usersOwn, IntSupplier budget, Consumer<String> warn) {
    this.workspace = workspace;
    this.usersOwn = usersOwn;
    this.budget = budget;
    this.warn = warn;
  }

  private record Page(Path file, String text) {}

  /** The user's file, then the project's from the repository's root down to the workspace. */
  public String atStart() {
    List<Page> pages = new ArrayList<>();
    Path top = GitRepository.rootOf(workspace.root());
    for (Path folder = workspace.root();
        folder != null && folder.startsWith(top);
        folder = folder.getParent()) {
      pages.addAll(0, pagesOf(folder, top));
    }
    String readme = pages.isEmpty() ? readme() : "";
    for (Path file : usersOwn) {
      Optional<Page> page = read(file, Objects.requireNonNull(file.getRoot()), 0);
      if (page.isPresent()) {
        pages.add(0, page.get());
        break;
      }
    }
    return join(pages) + readme;
  }

  /** The instructions of one folder below the workspace's root, or empty. */
  String of(Path folder) {
    return join(pagesOf(folder, GitRepository.rootOf(workspace.root())));
  }

  private List<Page> pagesOf(Path folder, Path fence) {
    List<Page> pages = new ArrayList<>();
    for (int at = 0; at < NAMES.size() && pages.isEmpty(); at++) {
      read(folder.resolve(NAMES.get(at)), fence, 0).ifPresent(pages::add);
    }
    read(folder.resolve("CLAUDE.local.md"), fence, 0).ifPresent(pages::add);
    return pages;
  }

  /** When the budget is short, the nearest file, which comes last, is served first. */
  private String join(List<Page> pages) {
    StringBuilder joined = new StringBuilder();
    int left = budget.getAsInt();
    for (int at = pages.size() - 1; at >= 0; at--) {
      String name = workspace.display(pages.get(at).file());
      String text = pages.get(at).text();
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
      Optional<Page> page =
          read(
              workspace.root().resolve(name), GitRepository.rootOf(workspace.root()), IMPORT_DEPTH);
      if (page.isPresent()) {
        return name + " begins:\n" + head(page.get().text(), README_CHARACTERS);
      }
    }
    return "";
  }

  /**
   * A link or import that leads past {@code fence} is not followed: a clone could name any file.
   */
  private Optional<Page> read(Path file, Path fence, int depth) {
    if (!file.toFile().isFile()) {
      return Optional.empty();
    }
    try {
      Path real = file.toRealPath();
      if (!real.startsWith(fence)
          || SecretFiles.holdsSecrets(real)
          || (fence.getParent() != null && workspace.isHidden(real))) {
        warn.accept(
            workspace.display(file)
                + " is left out: it leads to "
                + real
                + ", which is outside the project, secret or denied.");
        return Optional.empty();
      }
      String text = FrontMatter.readText(real).strip();
      if (depth < IMPORT_DEPTH && text.contains("@")) {
        text = withImports(text, real, fence, depth + 1);
      }
      return text.isEmpty() ? Optional.empty() : Optional.of(new Page(file, text));
    } catch (IOException unreadable) {
      warn.accept("Cannot read " + ErrorMessages.describe(unreadable));
      return Optional.empty();
    }
  }

  /** Appends each file that the text names as {@code @path}, outside code, as Claude Code does. */
  private String withImports(String text, Path file, Path fence, int depth) {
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
            read(named, fence, depth)
                .ifPresent(page -> whole.append("\n\n" + name + ":\n" + page.text()));
          }
        }
      }
    }
    return whole.toString();
  }

  /** The whole lines that fit. */
  private static String head(String text, int most) {
    return Truncation.headLines(text, most / 2, most);
  }
}
