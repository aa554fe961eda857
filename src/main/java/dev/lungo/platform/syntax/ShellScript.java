package dev.lungo.platform.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed line of bash.
 *
 * @param commands every simple command that the line might run, wherever it appears: in a pipeline,
 *     a loop, a function or a substitution
 * @param steps the line as it is written, which shows where its exit status comes from
 * @param innerSteps the commands in functions and in substitutions within arguments, whose exit
 *     status does not reach the line's
 * @param uncertainty why the commands may be wrong or incomplete; empty if the whole line was
 *     understood
 */
public record ShellScript(
    List<Command> commands, List<Step> steps, List<Step> innerSteps, String uncertainty) {
  /**
   * One program with its arguments. A command may have only assignments or redirections, and no
   * words. Syntax that can run hidden code, such as arithmetic on a variable, appears as a command
   * of one word.
   *
   * @param input the text of its here-document or here-string
   * @param directoryChanges the {@code cd} commands that come before it
   * @param captured whether its output goes to a pipe, a file or a substitution
   */
  public record Command(
      List<ShellWord> assignments,
      List<ShellWord> words,
      List<Redirect> redirects,
      @Nullable ShellWord input,
      List<DirectoryChange> directoryChanges,
      boolean captured) {}

  /**
   * A command whose exit status can become the line's, with the operator that follows it. Commands
   * in a function's body or in a substitution within an argument are not steps.
   *
   * @param words its assignments, program and arguments; empty for syntax that has an exit status
   *     of its own, such as a test in brackets or the end of a loop
   * @param operator {@code &&}, {@code ||}, {@code |}, {@code |&} or {@code &}; otherwise {@code ;}
   * @param start where its words begin in the line; -1 if that is not known, or they are not in one
   *     piece
   * @param end the index after its last word
   */
  public record Step(List<ShellWord> words, String operator, int start, int end) {
    Step(List<ShellWord> words, String operator) {
      this(words, operator, -1, -1);
    }
  }

  /** A file that the shell opens for a command. */
  public record Redirect(ShellWord file, boolean writes) {}

  /** A change of directory. */
  public record DirectoryChange(ShellWord folder, Certainty certainty) {}

  /** Whether a {@link DirectoryChange} has happened by the time that a command runs. */
  public enum Certainty {
    SURE,
    IF_IT_EXISTS,
    MAYBE
  }

  /**
   * Parses a line. If it has only plain words, the parser is not loaded.
   *
   * @param variables the variables whose values are known, such as {@code HOME}
   */
  public static ShellScript read(String source, Map<String, String> variables, Parsers parsers) {
    if (isPlain(source)) {
      Command command = split(source);
      return new ShellScript(
          List.of(command),
          List.of(new Step(command.words(), ";", 0, source.length())),
          List.of(),
          "");
    }
    return parsers.script(source, variables, () -> parse(source, variables, parsers));
  }

  private static ShellScript parse(String source, Map<String, String> variables, Parsers parsers) {
    HereDocuments documents = new HereDocuments(source);
    return parsers
        .parse(
            Grammar.BASH,
            documents.rewritten(),
            root -> new ShellScriptReader(documents, variables).read(root))
        .orElseGet(() -> guess(source, documents, variables, parsers));
  }

  private static boolean isPlain(String source) {
    boolean firstWord = true;
    for (int at = 0; at < source.length(); at++) {
      char character = source.charAt(at);
      if (!Character.isLetterOrDigit(character)
          && " -_./:+,@%".indexOf(character) < 0
          && (character != '=' || firstWord)) {
        return false;
      }
      firstWord &= character != ' ' || at == 0 || source.charAt(at - 1) == ' ';
    }
    return true;
  }

  /** Splits the line roughly when it cannot be parsed, so that deny rules still apply to it. */
  private static ShellScript guess(
      String source, HereDocuments documents, Map<String, String> variables, Parsers parsers) {
    String home = variables.getOrDefault("HOME", "~");
    String bare = source.replace("$HOME", home).replace(" ~", " " + home);
    List<Command> commands = new ArrayList<>();
    for (String piece : bare.replaceAll("[\"'\\\\]", "").split("[;&|\n()`]+", 1000)) {
      commands.add(split(piece.replace('\t', ' ')));
    }
    return new ShellScript(
        commands,
        StepSequence.estimate(documents),
        List.of(),
        parsers
            .unavailable(Grammar.BASH)
            .map(why -> "the parser did not load: " + why + "; LUNGO_HOME can name another folder")
            .orElse("it is too long"));
  }

  static Command split(String text) {
    List<ShellWord> words = new ArrayList<>();
    for (String word : text.split(" ")) {
      if (!word.isEmpty()) {
        words.add(new ShellWord(word, word));
      }
    }
    return new Command(List.of(), words, List.of(), null, List.of(), false);
  }
}
