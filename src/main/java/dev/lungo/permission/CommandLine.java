package dev.lungo.permission;

import dev.lungo.syntax.Parsers;
import dev.lungo.syntax.Script;
import dev.lungo.syntax.Script.Command;
import dev.lungo.syntax.Word;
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
 * Takes a command line apart into the programs that it would start, through wrappers, nested shells
 * and {@code find -exec}, each with the folder that it would run in.
 */
final class CommandLine {
  /** The argument of an {@code rm} that {@code find} starts on what it finds. */
  static final String FOUND = Word.UNKNOWN + "{}";

  private static final Set<String> SHELLS = Arguments.setOf("sh bash dash zsh ksh fish su");
  private static final Set<String> FIND_ACTIONS = Arguments.setOf("-exec -execdir -ok -okdir");
  private static final int MOST_DEPTH = 8;
  private static final int MOST_PARTS = 1000;
  private static final int MOST_FOLDERS = 8;

  private final Parsers parsers;
  private final Map<String, String> variables;
  private final List<Part> parts = new ArrayList<>();
  private String doubt = "";
  private int depth;

  CommandLine(String line, Path directory, Map<String, String> variables, Parsers parsers) {
    this.parsers = parsers;
    this.variables = variables;
    Command none = new Command(List.of(), List.of(), List.of(), null, List.of(), false);
    addScript(
        Word.literal(line), new Part(none, new Arguments(List.of()), directory, false), false);
  }

  List<Part> parts() {
    return parts;
  }

  /** Why the parts may be wrong or incomplete; empty if the whole line was understood. */
  String doubt() {
    return doubt;
  }

  private void addScript(Word text, Part outer, boolean covered) {
    if (!text.isKnown() || text.isGlob()) {
      doubt("it runs text that is only made when it runs");
    }
    Script script = Script.read(text.value().replace("\0", "${unknown}"), variables, parsers);
    doubt(script.doubt());
    for (Command command : script.commands()) {
      for (Optional<Path> folder : folders(outer.directory(), command.moves())) {
        add(within(outer, command), folder.orElse(null), covered);
      }
    }
  }

  /** An inner command has the variables and the output of the one that starts it. */
  private static Command within(Part outer, Command inner) {
    return new Command(
        Stream.concat(outer.command().assignments().stream(), inner.assignments().stream())
            .toList(),
        inner.words(),
        inner.redirects(),
        inner.input(),
        List.of(),
        inner.captured() || outer.command().captured());
  }

  /** Each folder that the shell may be in after some moves. An empty one is unknown. */
  private static Set<Optional<Path>> folders(@Nullable Path start, List<Script.Move> moves) {
    Set<Optional<Path>> folders = Set.of(Optional.ofNullable(start));
    for (Script.Move move : moves) {
      Set<Optional<Path>> next = new LinkedHashSet<>();
      for (Optional<Path> from : folders) {
        Optional<Path> to = follow(from, move.folder());
        next.add(to);
        if (move.certainty() == Script.Certainty.MAYBE
            || (move.certainty() != Script.Certainty.SURE
                && to.filter(Files::isDirectory).isEmpty())) {
          next.add(from);
        }
      }
      folders = next.size() > MOST_FOLDERS ? Set.of(Optional.empty()) : next;
    }
    return folders;
  }

  private static Optional<Path> follow(Optional<Path> from, Word folder) {
    try {
      Path to = Path.of(folder.value());
      return (to.isAbsolute() ? Optional.of(to) : from.map(start -> start.resolve(to)))
          .filter(unused -> !folder.isGlob())
          .map(Path::normalize);
    } catch (InvalidPathException unknown) {
      return Optional.empty();
    }
  }

  private void add(Command command, @Nullable Path folder, boolean covered) {
    if (parts.size() >= MOST_PARTS || depth >= MOST_DEPTH) {
      doubt("it has too many parts");
      return;
    }
    List<String> arguments = new ArrayList<>();
    command.words().stream().skip(1).forEach(word -> arguments.addAll(Expansion.of(word, folder)));
    Part part = new Part(command, new Arguments(arguments), folder, covered);
    if (!Arguments.isKnown(part.program())
        || (!part.words().isEmpty() && part.words().get(0).isGlob())) {
      doubt("the program of " + part.shown() + " is only known when it runs");
    }
    int at = parts.size();
    parts.add(part);
    depth++;
    if (addInner(part) && part.isSystemProgram() && Programs.hasHarmlessVariables(part)) {
      parts.set(at, new Part(command, part.arguments(), folder, true));
    }
    depth--;
  }

  /** Adds what a part starts in turn. Returns whether that is all that it does. */
  private boolean addInner(Part part) {
    List<Word> words = part.words();
    Optional<Wrapper> wrapper = Wrapper.of(part);
    if (wrapper.isPresent()) {
      return addWrapped(part, wrapper.get());
    } else if (SHELLS.contains(part.program())) {
      return addShell(part);
    } else if (part.program().equals("eval") || part.program().equals("trap")) {
      List<Word> text =
          words.subList(
              1, part.program().equals("trap") ? Math.min(2, words.size()) : words.size());
      addScript(new Word("", Part.join(text, Word::pattern)), part, part.covered());
      return true;
    } else if (part.program().equals("find")) {
      addFindActions(part);
    } else if (part.program().equals("git") && GitCommand.of(part).definesAlias()) {
      doubt("it gives git an alias");
    } else if (part.program().equals("alias") && words.size() > 1) {
      doubt("it defines an alias");
    }
    return false;
  }

  private boolean addWrapped(Part part, Wrapper wrapper) {
    OptionalInt start = wrapper.commandAt(part.words());
    if (start.isEmpty()) {
      doubt("the options of " + part.program() + " hide what it runs");
      return false;
    }
    List<Word> words = new ArrayList<>(part.words().subList(start.getAsInt(), part.words().size()));
    List<Word> assignments = new ArrayList<>();
    while (!words.isEmpty() && words.get(0).value().matches("(?s)\\w+=.*")) {
      assignments.add(words.remove(0));
    }
    if (words.isEmpty()) {
      return false;
    } else if (part.program().equals("xargs")) {
      String marker =
          part.words().subList(0, start.getAsInt()).stream()
              .map(Word::value)
              .filter(word -> word.startsWith("-I"))
              .map(
                  word ->
                      word.length() > 2 ? word.substring(2) : part.arguments().values("-I").get(0))
              .findFirst()
              .orElse("");
      if (marker.isEmpty()) {
        words.add(Word.unknown("…"));
      } else {
        words.replaceAll(word -> filledIn(word, marker));
      }
    }
    addWords(assignments, words, part, part.covered() || !wrapper.transparent());
    return wrapper.transparent();
  }

  private boolean addShell(Part part) {
    List<Word> words = part.words();
    boolean plain =
        part.program().matches("(ba|da)?sh")
            && !part.arguments().has("", "--rcfile", "--init-file");
    boolean inline = false;
    Word script = null;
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
      script = Objects.requireNonNullElse(part.command().input(), Word.unknown(""));
    } else if (!inline && script != null && script.isKnown()) {
      return false; // A file of commands is a program like any other.
    }
    if (script != null) {
      addScript(script, part, part.covered());
    }
    return plain && script != null;
  }

  private void addFindActions(Part part) {
    List<Word> action = null;
    for (Word word : part.words()) {
      if (action == null) {
        action = FIND_ACTIONS.contains(word.value()) ? new ArrayList<>() : null;
      } else if (word.value().equals(";")
          || (word.value().equals("+") && Part.join(action, Word::source).contains("{}"))) {
        addWords(List.of(), action, part, part.covered());
        action = null;
      } else if (word.value().equals("{}")
          && Part.join(action, Word::value).matches("(?s)rm( .*)?")) {
        action.add(new Word(word.source(), Word.quote(FOUND)));
      } else {
        action.add(filledIn(word, "{}"));
      }
    }
  }

  private static Word filledIn(Word word, String marker) {
    return word.value().contains(marker)
        ? new Word(word.source(), Word.quote(word.value().replace(marker, "\0")))
        : word;
  }

  private void addWords(List<Word> assignments, List<Word> words, Part outer, boolean covered) {
    Command inner =
        new Command(assignments, words, List.of(), outer.command().input(), List.of(), false);
    add(within(outer, inner), outer.directory(), covered);
  }

  private void doubt(String why) {
    doubt = doubt.isEmpty() ? why : doubt;
  }
}
