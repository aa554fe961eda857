package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellWord;
import dev.lungo.platform.text.PlainText;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One program that a command line would start.
 *
 * @param arguments its arguments, with globs expanded
 * @param directory where it runs; null if that is only known at run time
 * @param coveredByOtherPart whether it needs no permission of its own because another part gets it,
 *     like {@code time} in {@code time make} and {@code make} in {@code sudo make}. Deny and ask
 *     rules still apply.
 */
record CommandPart(
    ShellScript.Command command,
    ProgramArguments arguments,
    @Nullable Path directory,
    boolean coveredByOtherPart) {
  private static final int SHOWN = 80;

  List<ShellWord> words() {
    return command.words();
  }

  /** The program as it is invoked; empty for an assignment or redirection alone. */
  String invoked() {
    return words().isEmpty() ? "" : words().get(0).value();
  }

  /** The program without its folder. */
  String program() {
    return invoked().substring(invoked().lastIndexOf('/') + 1);
  }

  /** Whether the name refers to a system program, and not to a file in the project. */
  boolean isSystemProgram() {
    return List.of(program(), "/bin/" + program(), "/usr/bin/" + program()).contains(invoked());
  }

  /** The part as it was written, without its redirections. */
  String text() {
    return join(
        Stream.concat(command.assignments().stream(), words().stream()).toList(),
        ShellWord::source);
  }

  /** The start of its text, in backquotes, for a message. */
  String shown() {
    return "`" + PlainText.line(text(), SHOWN) + "`";
  }

  /** The allow rule for this part and nothing else. */
  String exactRule() {
    return "Bash(" + WildcardPattern.quote(text()) + ")";
  }

  /** The path that an argument stands for, with links not yet resolved. */
  Optional<Path> path(String argument) {
    try {
      Path path = Path.of(argument);
      return path.isAbsolute()
          ? Optional.of(path)
          : Optional.ofNullable(directory).map(folder -> folder.resolve(path));
    } catch (InvalidPathException unknown) {
      return Optional.empty();
    }
  }

  static String join(List<ShellWord> words, Function<ShellWord, String> spelling) {
    return words.stream().map(spelling).collect(Collectors.joining(" "));
  }
}
