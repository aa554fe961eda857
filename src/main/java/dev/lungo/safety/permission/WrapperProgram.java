package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellWord;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A program that runs the command given in its arguments, such as {@code timeout} or {@code sudo}.
 *
 * @param flags its options that take no value
 * @param optionsWithValue its options that take a value
 * @param operands how many arguments come between the options and the command
 * @param transparent whether it only runs the command, and so needs no permission of its own
 */
record WrapperProgram(String flags, String optionsWithValue, int operands, boolean transparent) {
  /** The wrapper that a part begins with, if it does. */
  static Optional<WrapperProgram> of(CommandPart part) {
    String subcommand = part.arguments().get(0);
    return Optional.ofNullable(
        switch (part.program()) {
          case "nohup", "builtin", "!" -> new WrapperProgram("", "", 0, true);
          case "time" -> new WrapperProgram("-p -v", "-f", 0, true);
          case "command" ->
              part.arguments().get(0).matches("-[vV]")
                  ? null
                  : new WrapperProgram("-p", "", 0, true);
          case "exec" -> new WrapperProgram("-c", "", 0, true);
          case "env" -> new WrapperProgram("-i - --ignore-environment", "-u --unset", 0, true);
          case "nice" -> new WrapperProgram("", "-n --adjustment", 0, true);
          case "ionice" -> new WrapperProgram("-t", "-c -n", 0, true);
          case "stdbuf" -> new WrapperProgram("", "-i -o -e", 0, true);
          case "setsid" -> new WrapperProgram("-f -w", "", 0, true);
          case "timeout", "gtimeout" ->
              new WrapperProgram(
                  "-v --foreground --preserve-status", "-s -k --signal --kill-after", 1, true);
          case "xargs" ->
              new WrapperProgram(
                  "-0 -r -t -x -r0 -0r --null --no-run-if-empty",
                  "-n -P -I -L -d -s -E --max-args --max-procs --delimiter",
                  0,
                  true);
          case "sudo", "doas" ->
              new WrapperProgram("", "-u -g -h -p -C -D --user --group", 0, false);
          case "strace", "ltrace" -> new WrapperProgram("", "-o -e -p -s", 0, false);
          case "watch" -> new WrapperProgram("", "-n", 0, false);
          case "flock", "taskset", "chroot" -> new WrapperProgram("", "-w -E", 1, false);
          case "npx", "bunx", "uvx" -> new WrapperProgram("", "-p --package --from", 0, false);
          case "busybox", "coproc", "caffeinate", "chronic", "unbuffer", "parallel", "xvfb-run" ->
              new WrapperProgram("", "", 0, false);
          case "uv", "poetry", "pipenv", "bundle", "pnpm", "yarn" ->
              subcommand.equals("run") || subcommand.equals("exec")
                  ? new WrapperProgram("", "", 1, false)
                  : null;
          default -> null;
        });
  }

  /** Where the command begins among the wrapper's words; empty if an option leaves that unclear. */
  OptionalInt commandAt(List<ShellWord> words) {
    int skip = operands;
    for (int at = 1; at < words.size(); at++) {
      String word = words.get(at).value();
      if (!word.startsWith("-")) {
        if (skip-- == 0) {
          return OptionalInt.of(at);
        } else if (transparent && (!words.get(at).isKnown() || words.get(at).isGlob())) {
          return OptionalInt.empty();
        }
      } else if (ProgramArguments.setOf(optionsWithValue).contains(word)) {
        at++;
      } else if (transparent && !isOption(word)) {
        return OptionalInt.empty();
      }
    }
    return OptionalInt.of(words.size());
  }

  private boolean isOption(String word) {
    String name =
        word.startsWith("--")
            ? word.split("=", 2)[0]
            : word.substring(0, Math.min(2, word.length()));
    return word.matches("--|-\\d+")
        || ProgramArguments.setOf(flags).contains(word)
        || (ProgramArguments.setOf(optionsWithValue).contains(name)
            && ProgramArguments.isKnown(word));
  }
}
