package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellScript.Command;
import dev.lungo.platform.syntax.ShellWord;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a command line into the programs that it would start, each with the folder that it would
 * run in. It looks inside wrappers such as {@code sudo}, nested shells and {@code find -exec}.
 */
final class CommandParts {
  /** Stands for the files that {@code find -exec rm {}} passes to {@code rm}. */
  static final String FOUND = ShellWord.UNKNOWN + "{}";

  private static final Set<String> SHELLS = ProgramArguments.setOf("sh bash dash zsh ksh fish su");
  private static final Set<String> FIND_ACTIONS =
      ProgramArguments.setOf("-exec -execdir -ok -okdir");
  private static final int MAX_DEPTH = 8;
  private static final int MAX_PARTS = 1000;
  private static final int MAX_FOLDERS = 8;

  private final Parsers parsers;
  private final Map<String, String> variables;
  private final List<CommandPart> parts = new ArrayList<>();
  private String uncertainty = "";
  private int depth;

  CommandParts(String line, Path directory, Map<String, String> variables, Parsers parsers) {
    this.parsers = parsers;
    this.variables = variables;
    Command none = new Command(List.of(), List.of(), List.of(), null, List.of(), false);
    addScript(
        ShellWord.literal(line),
        new CommandPart(none, new ProgramArguments(List.of()), directory, false),
        false);
  }

  List<CommandPart> parts() {
    return parts;
  }

  /** Why the parts may be wrong or incomplete; empty if the whole line was understood. */
  String uncertainty() {
    return uncertainty;
  }

  private void addScript(ShellWord text, CommandPart outer, boolean coveredByOtherPart) {
    if (!text.isKnown() || text.isGlob()) {
      markUncertain("it runs text that is only made when it runs");
    }
    ShellScript script =
        ShellScript.read(text.value().replace("\0", "${unknown}"), variables, parsers);
    markUncertain(script.uncertainty());
    for (Command command : script.commands()) {
      for (Optional<Path> folder : folders(outer.directory(), command.directoryChanges())) {
        add(within(outer, command), folder.orElse(null), coveredByOtherPart);
      }
    }
  }

  /** An inner command inherits the variables and the output of the command that starts it. */
  private static Command within(CommandPart outer, Command inner) {
    return new Command(
        Stream.concat(outer.command().assignments().stream(), inner.assignments().stream())
            .toList(),
        inner.words(),
        inner.redirects(),
        inner.input(),
        List.of(),
        inner.captured() || outer.command().captured());
  }

  /**
   * Each folder that the shell may be in after these changes. An empty element is an unknown
   * folder.
   */
  private static Set<Optional<Path>> folders(
      @Nullable Path start, List<ShellScript.DirectoryChange> directoryChanges) {
    Set<Optional<Path>> folders = Set.of(Optional.ofNullable(start));
    for (ShellScript.DirectoryChange change : directoryChanges) {
      Set<Optional<Path>> next = new LinkedHashSet<>();
      for (Optional<Path> from : folders) {
        Optional<Path> to = follow(from, change.folder());
        next.add(to);
        if (change.certainty() == ShellScript.Certainty.MAYBE
            || (change.certainty() != ShellScript.Certainty.SURE
                && to.filter(Files::isDirectory).isEmpty())) {
          next.add(from);
        }
      }
      folders = next.size() > MAX_FOLDERS ? Set.of(Optional.empty()) : next;
    }
    return folders;
  }

  private static Optional<Path> follow(Optional<Path> from, ShellWord folder) {
    try {
      Path to = Path.of(folder.value());
      return (to.isAbsolute() ? Optional.of(to) : from.map(start -> start.resolve(to)))
          .filter(unused -> !folder.isGlob())
          .map(Path::normalize);
    } catch (InvalidPathException unknown) {
      return Optional.empty();
    }
  }

  private void add(Command command, @Nullable Path folder, boolean coveredByOtherPart) {
    if (parts.size() >= MAX_PARTS || depth >= MAX_DEPTH) {
      markUncertain("it has too many parts");
      return;
    }
    List<String> arguments = new ArrayList<>();
    command.words().stream()
        .skip(1)
        .forEach(word -> arguments.addAll(GlobExpansion.of(word, folder)));
    CommandPart part =
        new CommandPart(command, new ProgramArguments(arguments), folder, coveredByOtherPart);
    if (!ProgramArguments.isKnown(part.program())
        || (!part.words().isEmpty() && part.words().get(0).isGlob())) {
      markUncertain("the program of " + part.shown() + " is only known when it runs");
    }
    int at = parts.size();
    parts.add(part);
    depth++;
    if (addInner(part) && part.isSystemProgram() && KnownPrograms.hasHarmlessVariables(part)) {
      parts.set(at, new CommandPart(command, part.arguments(), folder, true));
    }
    depth--;
  }

  /** Adds the commands that a part starts. Returns whether the part does nothing else. */
  private boolean addInner(CommandPart part) {
    List<ShellWord> words = part.words();
    Optional<WrapperProgram> wrapper = WrapperProgram.of(part);
    if (wrapper.isPresent()) {
      return addWrapped(part, wrapper.get());
    } else if (SHELLS.contains(part.program())) {
      return addShell(part);
    } else if (part.program().equals("eval") || part.program().equals("trap")) {
      List<ShellWord> text =
          words.subList(
              1, part.program().equals("trap") ? Math.min(2, words.size()) : words.size());
      addScript(
          new ShellWord("", CommandPart.join(text, ShellWord::pattern)),
          part,
          part.coveredByOtherPart());
      return true;
    } else if (part.program().equals("find")) {
      addFindActions(part);
    } else if (part.program().equals("git") && GitCommand.of(part).definesAlias()) {
      markUncertain("it gives git an alias");
    } else if (part.program().equals("alias") && words.size() > 1) {
      markUncertain("it defines an alias");
    }
    return false;
  }

  private boolean addWrapped(CommandPart part, WrapperProgram wrapper) {
    OptionalInt start = wrapper.commandAt(part.words());
    if (start.isEmpty()) {
      markUncertain("the options of " + part.program() + " hide what it runs");
      return false;
    }
    List<ShellWord> words =
        new ArrayList<>(part.words().subList(start.getAsInt(), part.words().size()));
    List<ShellWord> assignments = new ArrayList<>();
    while (!words.isEmpty() && words.get(0).value().matches("(?s)\\w+=.*")) {
      assignments.add(words.remove(0));
    }
    if (words.isEmpty()) {
      return false;
    } else if (part.program().equals("xargs")) {
      String marker =
          part.words().subList(0, start.getAsInt()).stream()
              .map(ShellWord::value)
              .filter(word -> word.startsWith("-I"))
              .map(
                  word ->
                      word.length() > 2 ? word.substring(2) : part.arguments().values("-I").get(0))
              .findFirst()
              .orElse("");
      if (marker.isEmpty()) {
        words.add(ShellWord.unknown("…"));
      } else {
        words.replaceAll(word -> filledIn(word, marker));
      }
    }
    addWords(assignments, words, part, part.coveredByOtherPart() || !wrapper.transparent());
    return wrapper.transparent();
  }

  private boolean addShell(CommandPart part) {
    List<ShellWord> words = part.words();
    boolean plain =
        part.program().matches("(ba|da)?sh")
            && !part.arguments().has("", "--rcfile", "--init-file");
    boolean inline = false;
    ShellWord script = null;
    for (int at = 1; at < words.size() && script == null; at++) {
      String word = words.get(at).value();
      inline |= word.matches("-[a-zA-Z]*c[a-zA-Z]*");
      if (word.matches("[-+][a-zA-Z]*[oO]")) {
        at++;
      } else if (!word.matches("[-+]\\S*") && (inline || !part.program().equals("su"))) {
        script = words.get(at);
      }
    }
    if (!inline && (script == null || part.arguments().all().contains("-s"))) {
      if (part.arguments().has("", "--version", "--help")) {
        return false;
      }
      script = Objects.requireNonNullElse(part.command().input(), ShellWord.unknown(""));
    } else if (!inline && script != null && script.isKnown()) {
      return false; // A script file is treated like any other program.
    }
    if (script != null) {
      addScript(script, part, part.coveredByOtherPart());
    }
    return plain && script != null;
  }

  private void addFindActions(CommandPart part) {
    List<ShellWord> action = null;
    for (ShellWord word : part.words()) {
      if (action == null) {
        action = FIND_ACTIONS.contains(word.value()) ? new ArrayList<>() : null;
      } else if (word.value().equals(";")
          || (word.value().equals("+")
              && CommandPart.join(action, ShellWord::source).contains("{}"))) {
        addWords(List.of(), action, part, part.coveredByOtherPart());
        action = null;
      } else if (word.value().equals("{}")
          && CommandPart.join(action, ShellWord::value).matches("(?s)rm( .*)?")) {
        action.add(new ShellWord(word.source(), ShellWord.quote(FOUND)));
      } else {
        action.add(filledIn(word, "{}"));
      }
    }
  }

  private static ShellWord filledIn(ShellWord word, String marker) {
    return word.value().contains(marker)
        ? new ShellWord(word.source(), ShellWord.quote(word.value().replace(marker, "\0")))
        : word;
  }

  private void addWords(
      List<ShellWord> assignments,
      List<ShellWord> words,
      CommandPart outer,
      boolean coveredByOtherPart) {
    Command inner =
        new Command(assignments, words, List.of(), outer.command().input(), List.of(), false);
    add(within(outer, inner), outer.directory(), coveredByOtherPart);
  }

  private void markUncertain(String why) {
    uncertainty = uncertainty.isEmpty() ? why : uncertainty;
  }
}
