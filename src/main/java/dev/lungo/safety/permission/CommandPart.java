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
 * @param arguments with globs expanded
 * @param directory where it runs; null if only running the line would show
 * @param covered whether leave for another part is leave for this one, as with the {@code time} of
 *     {@code time make} and the {@code make} of {@code sudo make}. Restrictions still apply.
 */
record CommandPart(
    ShellScript.Command command,
    ProgramArguments arguments,
    @Nullable Path directory,
    boolean covered) {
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

  /** Whether the program is the system's own of that name, not a file of the project's. */
  boolean isSystemProgram() {
    return List.of(program(), "/bin/" + program(), "/usr/bin/" + program()).contains(invoked());
  }

  /** The part as it was written, without its redirections. */
  String text() {
    return join(
        Stream.concat(command.assignments().stream(), words().stream()).toList(),
        ShellWord::source);
  }

  /** Its beginning, in backquotes, for a message. */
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
