package dev.lungo.safety.permission;

import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.ShellWord;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Describes what well-known programs do with their arguments. Any other program is assumed to be
 * able to do anything.
 */
final class KnownPrograms {
  /** Programs that open no file. */
  private static final Set<String> OPEN_NO_FILES =
      ProgramArguments.setOf(
          """
          echo pwd true false : basename dirname seq expr sleep which type whoami id uname nproc tr
          exit""");

  /** Programs that look at the names and attributes of files, but not at their contents. */
  private static final Set<String> USE_NAMES_ONLY =
      ProgramArguments.setOf("ls stat du df realpath readlink test cd find tree");

  /** Programs that print whole lines of files unchanged, so that secrets in them can be masked. */
  private static final Set<String> PRINT_WHOLE_LINES =
      ProgramArguments.setOf("cat head tail tac nl grep egrep fgrep rg diff sort uniq wc");

  /** Programs that read files, and have no option that writes or runs anything. */
  private static final Set<String> ALWAYS_READ_ONLY =
      ProgramArguments.setOf(
          """
          cat head tail tac nl wc grep egrep fgrep diff ls stat df realpath readlink cd rev cut paste
          comm cmp od column fold jq md5sum sha1sum sha256sum sha512sum shasum cksum""");

  private static final Set<String> WITH_VERSION_OPTION =
      ProgramArguments.setOf("java javac node python python3 gcc clang make");

  private KnownPrograms() {}

  /** Whether the part is known to change nothing and to start nothing, redirections aside. */
  static boolean onlyReads(CommandPart part) {
    String program = part.program();
    ProgramArguments arguments = part.arguments();
    if (!part.isSystemProgram() || !hasHarmlessVariables(part)) {
      return false;
    } else if (part.words().isEmpty() || OPEN_NO_FILES.contains(program)) {
      return true;
    } else if (program.equals("printf")) {
      return !arguments.get(0).startsWith("-")
          && arguments.get(0).matches("(?s)[^\0]*")
          && !arguments.get(0).matches("(?s).*%[^a-zA-Z]*[lhjztL]*n.*");
    }
    return ALWAYS_READ_ONLY.contains(program) || (arguments.areKnown() && onlyReadsWith(part));
  }

  /** For the programs that have options to write or to run something. */
  private static boolean onlyReadsWith(CommandPart part) {
    String program = part.program();
    ProgramArguments arguments = part.arguments();
    return switch (program) {
      case "git" -> GitCommand.of(part).onlyReads();
      case "test" -> !arguments.has("vR");
      case "command" -> arguments.get(0).matches("-[vV]");
      case "set" ->
          arguments.all().stream().allMatch(word -> word.matches("-[euxo]+|pipefail"))
              && !arguments.all().isEmpty();
      case "du" -> !arguments.has("", "--files0-from");
      case "sort" ->
          !arguments.has(
              "oT", "--output", "--compress-program", "--files0-from", "--temporary-directory");
      case "uniq" -> arguments.operands().size() <= 1;
      case "rg" -> !arguments.has("z", "--pre", "--hostname-bin", "--search-zip");
      case "tree" -> !arguments.has("oR");
      case "file" -> !arguments.has("Cf", "--compile", "--files-from");
      case "date" -> arguments.all().stream().allMatch(word -> word.matches("(?s)\\+.*|-u|-I\\w*"));
      case "find" ->
          arguments.all().stream()
              .noneMatch(word -> word.matches("-(delete|fprint.*|fls|files0-from)"));
      case "sed" -> isPlainSed(arguments);
      default ->
          (WITH_VERSION_OPTION.contains(program)
              && String.join(" ", arguments.all())
                  .matches(program.startsWith("java") ? "--?version" : "--version"));
    };
  }

  /** Sed can write files and run commands: only printing lines and plain substitution are safe. */
  private static boolean isPlainSed(ProgramArguments arguments) {
    String address = "(\\d+|\\$|/[^/\\\\\\[\n]*/)";
    return arguments.all().stream()
            .allMatch(word -> !word.startsWith("-") || word.matches("-[nEr]+"))
        && new ProgramArguments(arguments.operands())
            .get(0)
            .matches(
                "(" + address + "(," + address + ")?[pdq];?){1,20}|s(/[^/\\\\\\[\n]*){2}/g?p?");
  }

  /**
   * Whether the variables that the part sets cannot change what a program does. An assignment
   * without a command affects programs only if the variable is already exported, and exported
   * variables have upper-case names.
   */
  static boolean hasHarmlessVariables(CommandPart part) {
    for (ShellWord assignment : part.command().assignments()) {
      String name = assignment.value().split("=", 2)[0];
      if (!Shell.HARMLESS_VARIABLES.contains(name)
          && !(part.words().isEmpty() && name.matches("[a-z][a-z\\d]*|[A-Z]"))) {
        return false;
      }
    }
    return true;
  }

  /** Whether it prints files' lines whole and unchanged, or nothing of them. */
  static boolean showsLinesWhole(CommandPart part) {
    String program = part.program();
    return part.isSystemProgram()
        && (OPEN_NO_FILES.contains(program)
            || USE_NAMES_ONLY.contains(program)
            || PRINT_WHOLE_LINES.contains(program))
        && !program.equals("tr")
        && switch (program) {
          case "grep", "egrep", "fgrep" -> !part.arguments().has("o", "--only-matching");
          case "rg" -> !part.arguments().has("or", "--only-matching", "--replace", "--pre");
          case "head", "tail" -> !part.arguments().has("c", "--bytes");
          case "diff" -> !part.arguments().has("y", "--side-by-side");
          case "sort", "uniq" -> onlyReads(part);
          default -> true;
        };
  }

  /** Whether it never opens the files that it is given. */
  static boolean usesOnlyNames(CommandPart part) {
    return switch (part.program()) {
      case "git" ->
          List.of("check-ignore", "ls-files", "status").contains(GitCommand.of(part).subcommand());
      case "rm", "touch", "chmod", "mkdir" -> true;
      default -> USE_NAMES_ONLY.contains(part.program());
    };
  }

  /** The arguments that may name files to look at. */
  static List<String> inputs(CommandPart part) {
    ProgramArguments arguments = part.arguments();
    if (OPEN_NO_FILES.contains(part.program())
        || part.program().equals("printf")
        || WrapperProgram.of(part).isPresent()) {
      return List.of();
    }
    List<String> names = new ArrayList<>(arguments.all());
    arguments
        .values("--exclude", "--exclude-dir", "-name", "-iname", "-path", "-g", "--glob")
        .stream()
        .filter(unused -> part.program().matches("[ef]?grep|rg|find|tar|rsync"))
        .forEach(names::remove);
    names.removeIf(name -> name.startsWith("--exclude="));
    if (part.program().matches("[ef]?grep|rg|sed")
        && arguments.all().stream()
            .noneMatch(word -> word.matches("-\\w*[ef].*|--(reg|file|expr).*"))) {
      arguments.operands().stream().findFirst().ifPresent(names::remove);
    } else if (part.program().equals("git")) {
      GitCommand git = GitCommand.of(part);
      git.arguments().values("-m", "-am", "--message").forEach(names::remove);
      git.arguments().operands().stream()
          .filter(name -> names.contains(name) && !name.startsWith("/"))
          .forEach(name -> names.add(git.folder() + "/" + name.substring(name.indexOf(':') + 1)));
    } else if (part.program().equals("cd") && (names.isEmpty() || names.get(0).startsWith("-"))) {
      return List.of("/");
    }
    return names.stream().flatMap(KnownPrograms::possiblePaths).distinct().toList();
  }

  /** A path may follow an option's name, an equals sign or, for curl, an at sign. */
  private static Stream<String> possiblePaths(String argument) {
    String value = argument.substring(Math.max(argument.indexOf('='), argument.indexOf('@')) + 1);
    if (argument.startsWith("--") || !argument.startsWith("-")) {
      return Stream.of(argument, value);
    }
    int path = 1;
    while (path < argument.length() && Character.isLetter(argument.charAt(path))) {
      path++;
    }
    return Stream.of(
        value, argument.substring(path), argument.substring(Math.min(2, argument.length())));
  }

  /** The folders that it reads recursively. */
  static List<String> searchedFolders(CommandPart part) {
    boolean recursive =
        switch (part.program()) {
          case "rg", "ag", "ack", "tar", "rsync" -> !part.arguments().all().contains("--files");
          case "grep", "egrep", "fgrep", "diff", "zip", "scp", "cp" ->
              part.arguments()
                  .has(
                      part.program().equals("cp") ? "rRa" : "rR",
                      "--recursive",
                      "--dereference-recursive");
          case "git" -> GitCommand.of(part).subcommand().equals("grep");
          default -> false;
        };
    if (!recursive) {
      return List.of();
    }
    List<String> outputs = outputs(part);
    List<String> named =
        inputs(part).stream()
            .filter(
                name ->
                    !name.isEmpty()
                        && !outputs.contains(name)
                        && part.path(name).filter(Files::exists).isPresent())
            .toList();
    return named.isEmpty() && part.program().matches(".*grep|rg|ag|ack|git") ? List.of(".") : named;
  }

  /** The files that it creates, changes or removes, as far as its arguments show. */
  static List<String> outputs(CommandPart part) {
    ProgramArguments arguments = part.arguments();
    List<String> operands = arguments.operands();
    List<String> afterFirst = operands.subList(Math.min(1, operands.size()), operands.size());
    return switch (part.program()) {
      case "rm", "rmdir", "unlink", "shred", "tee", "touch", "mkdir", "truncate" -> operands;
      case "chmod", "chown", "chgrp" -> afterFirst;
      case "sed", "perl" -> arguments.has("i", "--in-place") ? afterFirst : List.of();
      case "cp", "ln", "install", "rsync" -> destinations(part);
      case "mv" -> Stream.concat(sources(part).stream(), destinations(part).stream()).toList();
      case "dd" ->
          arguments.all().stream()
              .filter(word -> word.startsWith("of="))
              .map(word -> word.substring(3))
              .toList();
      case "curl", "sort" -> arguments.values("-o", "--output");
      case "wget" -> arguments.values("-O", "--output-document");
      default -> List.of();
    };
  }

  private static List<String> sources(CommandPart part) {
    List<String> sources = part.arguments().operands();
    sources.remove(target(part));
    return sources;
  }

  private static String target(CommandPart part) {
    ProgramArguments operands = new ProgramArguments(part.arguments().operands());
    return part.arguments().values("-t", "--target-directory").stream()
        .findFirst()
        .orElse(operands.get(operands.all().size() - 1));
  }

  /** Where a program like {@code cp} or {@code mv} puts each of its sources. */
  private static List<String> destinations(CommandPart part) {
    String target = target(part);
    boolean into = part.path(target).filter(Files::isDirectory).isPresent();
    List<String> destinations = new ArrayList<>();
    for (String source : sources(part)) {
      boolean contents =
          part.program().equals("rsync")
              ? source.endsWith("/")
              : part.arguments().has("T", "--no-target-directory");
      destinations.add(into && !contents ? target + "/" + new File(source).getName() : target);
    }
    return destinations.isEmpty() ? List.of(target) : destinations;
  }

  /** Whether it sends files, its input or text that cannot be seen here to another machine. */
  static boolean uploads(CommandPart part) {
    ProgramArguments arguments = part.arguments();
    boolean local =
        arguments.all().stream()
                .anyMatch(
                    word ->
                        word.matches(
                            "(?s)(https?://)?(localhost|127\\.0\\.0\\.1)(:[\\d\0]+)?(/.*)?"))
            && arguments.all().stream().filter(word -> word.contains("://")).count() <= 1;
    return switch (part.program()) {
      case "curl", "wget" ->
          !local
              && (!arguments.areKnown()
                  || arguments.has(
                      part.program().equals("curl") ? "TK" : "i",
                      "--upload-file",
                      "--post-file",
                      "--body-file",
                      "--config")
                  || arguments.all().stream()
                      .anyMatch(word -> word.matches("(?s)(-\\w+|\\w+=?|--[\\w-]+=)?[@<].*")));
      case "nc", "ncat", "netcat", "socat", "telnet", "ssh", "scp", "sftp", "ftp", "rclone" ->
          !local;
      case "rsync" -> arguments.operands().stream().anyMatch(word -> word.contains(":"));
      default -> false;
    };
  }
}
