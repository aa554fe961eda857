package dev.lungo.context.prompt;

import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the instruction files, such as AGENTS.md, CLAUDE.md and rules, and fits them to a budget.
 */
final class InstructionFiles {
  /** In each folder, the first of these that has text is used. */
  private static final List<String> AGENTS_NAMES =
      List.of("AGENTS.override.md", "AGENTS.md", "agents.md", "Agents.md", "AGENTS.MD");

  /** Each of these is used for what it adds. */
  private static final List<String> CLAUDE_NAMES =
      List.of("CLAUDE.md", "claude.md", "Claude.md", ".claude/CLAUDE.md", "CLAUDE.local.md");

  private static final List<String> READMES =
      List.of("README.md", "readme.md", "Readme.md", "README.MD");
  private static final int MAX_RULES = 500;
  private static final int RULE_DEPTH = 8;

  private final Settings settings;
  private final Workspace workspace;
  private final IntSupplier budget;
  private final Consumer<String> warn;

  /** {@code budget} is how many characters to send at once, at most. */
  InstructionFiles(
      Settings settings, Workspace workspace, IntSupplier budget, Consumer<String> warn) {
    this.settings = settings;
    this.workspace = workspace;
    this.budget = budget;
    this.warn = warn;
  }

  InstructionReader newReader() {
    return new InstructionReader(settings, workspace, budget.getAsInt(), warn);
  }

  /** The user's files, then the project's from the top down to the workspace. */
  List<InstructionFile> atStart(InstructionReader reader) {
    Directories own = settings.directories();
    Path claude = settings.claude().folder();
    List<InstructionFile> found = rules(claude.resolve("rules"), null, workspace.root(), reader);
    found.addAll(
        sideBySide(
            List.of(
                own.config().resolve("AGENTS.md"),
                own.home().resolve(".codex/AGENTS.override.md"),
                own.home().resolve(".codex/AGENTS.md")),
            List.of(claude.resolve("CLAUDE.md")),
            null,
            reader));
    Path top = GitRepository.rootOf(workspace.root());
    Path folder = Objects.requireNonNull(workspace.root().getRoot());
    for (Path name : workspace.root()) {
      folder = folder.resolve(name);
      if (folder.startsWith(top)) {
        found.addAll(in(folder, reader));
      } else if (folder.startsWith(own.home())) {
        found.addAll(sideBySide(List.of(), resolve(folder, CLAUDE_NAMES), folder, reader));
      } else if (folder.resolve("CLAUDE.md").toFile().isFile()) {
        // Anyone may have written a file in a folder such as /tmp.
        warn.accept(
            "Not used: "
                + folder.resolve("CLAUDE.md")
                + ", which is outside both the project and your home folder.");
      }
    }
    return found;
  }

  /** The instructions of one folder of the project. */
  List<InstructionFile> in(Path folder, InstructionReader reader) {
    Path top = GitRepository.rootOf(workspace.root());
    List<InstructionFile> main =
        sideBySide(resolve(folder, AGENTS_NAMES), resolve(folder, CLAUDE_NAMES), top, reader);
    Path rules = folder.resolve(".claude/rules");
    boolean usersOwn = rules.startsWith(settings.claude().folder());
    List<InstructionFile> found = usersOwn ? new ArrayList<>() : rules(rules, top, folder, reader);
    found.addAll(main);
    return found;
  }

  /** If the budget is too small for all files, the nearest one, which comes last, has priority. */
  String join(List<InstructionFile> found) {
    StringBuilder joined = new StringBuilder();
    List<String> cut = new ArrayList<>();
    int left = budget.getAsInt();
    for (int at = found.size() - 1; at >= 0; at--) {
      String name = workspace.display(found.get(at).file());
      String text = found.get(at).text();
      // Cut at a line end, unless that would lose more than half of what fits.
      String kept = Truncation.headLines(text, left / 2, left);
      left -= kept.length();
      if (kept.length() < text.length()) {
        cut.add(0, name);
        kept += "\n[cut short: read the file for the rest]";
        if (found.get(at).fromUser()) {
          workspace.allowReading(found.get(at).file());
        }
      }
      joined.insert(0, "Instructions from " + name + ":\n" + kept + "\n\n");
    }
    if (!cut.isEmpty()) {
      warn.accept(
          PlainText.line(String.join(", ", cut), 300)
              + (cut.size() == 1 ? " is" : " are")
              + " cut short: instructions may take "
              + budget.getAsInt()
              + " characters in all.");
    }
    return joined.toString();
  }

  /** The start of the README, for a project that has no instructions. */
  String readme(UnaryOperator<String> mask) {
    for (String name : READMES) {
      Optional<String> text =
          newReader().text(workspace.root().resolve(name), GitRepository.rootOf(workspace.root()));
      if (text.isPresent()) {
        String about = ReadmeIntroduction.of(text.get(), mask);
        return about.isEmpty() ? "" : name + " says: " + about;
      }
    }
    return "";
  }

  /** The first of {@code choices} that has text, and what each of {@code additions} adds to it. */
  private static List<InstructionFile> sideBySide(
      List<Path> choices, List<Path> additions, @Nullable Path boundary, InstructionReader reader) {
    List<InstructionFile> found = new ArrayList<>();
    for (Path file : choices) {
      if (found.isEmpty()) {
        reader.read(file, boundary, null).ifPresent(found::add);
      } else if (file.endsWith("AGENTS.md")
          && found.get(0).file().equals(file.resolveSibling("AGENTS.override.md"))) {
        reader.skip(file);
      }
    }
    String known = found.isEmpty() ? "" : found.get(0).text();
    for (Path file : additions) {
      Optional<InstructionFile> addition = reader.read(file, boundary, null);
      if (addition.isPresent()) {
        String text = addition.get().text();
        found.add(
            addition.get().withText(known.isEmpty() ? text : RepeatedText.without(known, text)));
        known = (known + "\n\n" + text).strip();
      }
    }
    found.removeIf(file -> file.text().isEmpty());
    return found;
  }

  private List<InstructionFile> rules(
      Path folder, @Nullable Path boundary, Path base, InstructionReader reader) {
    List<InstructionFile> found = new ArrayList<>();
    if (!folder.toFile().isDirectory()) {
      return found;
    }
    List<Path> files = new ArrayList<>();
    collect(folder.toFile(), RULE_DEPTH, new HashSet<>(), files);
    for (Path file : files) {
      reader
          .read(file, boundary, base)
          .filter(rule -> !rule.text().isEmpty())
          .ifPresent(found::add);
    }
    return found;
  }

  /** Follows links, but enters no folder twice. */
  private void collect(File folder, int depth, Set<Path> entered, List<Path> files) {
    File[] entries = folder.listFiles();
    if (entries == null
        || depth == 0
        || entered.size() == MAX_RULES
        || !entered.add(InstructionReader.real(folder.toPath()))) {
      return;
    }
    Arrays.sort(entries);
    for (File entry : entries) {
      if (entry.isDirectory()) {
        collect(entry, depth - 1, entered, files);
      } else if (files.size() == MAX_RULES) {
        warn.accept("Not used: the rules in " + folder + " after the first " + MAX_RULES + ".");
      } else if (entry.getName().toLowerCase(Locale.ROOT).endsWith(".md")) {
        files.add(entry.toPath());
      }
    }
  }

  private static List<Path> resolve(Path folder, List<String> names) {
    List<Path> files = new ArrayList<>();
    for (String name : names) {
      files.add(folder.resolve(name));
    }
    return files;
  }
}
