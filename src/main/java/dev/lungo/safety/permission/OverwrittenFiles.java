package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.syntax.ShellScript.Redirect;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that one part of {@code line} would overwrite and that undo has no copy of. */
record OverwrittenFiles(RuleSet rules, PathClassifier paths, String line, CommandPart part) {
  private static final int MAX_COPIED = 20_000;

  /** If a rule allows exactly these arguments, only the redirections are checked. */
  List<Concern> concerns(boolean argumentsAllowed, Cancellation cancellation)
      throws InterruptedException {
    List<String> names = new ArrayList<>(argumentsAllowed ? List.of() : byArguments());
    for (Redirect redirect : part.command().redirects()) {
      if (redirect.writes() && !appends(redirect)) {
        names.addAll(GlobExpansion.of(redirect.file(), part.directory()));
      }
    }
    Set<Path> files = new HashSet<>(paths.inWorkspace(part, names));
    files.removeIf(file -> !Files.isRegularFile(file) || file.toFile().length() == 0);
    List<Concern> concerns = new ArrayList<>();
    if (!files.isEmpty()) {
      PathJudge pathJudge = new PathJudge(rules, paths);
      new UnsavedFiles(paths, files, name -> true)
          .find(cancellation)
          .forEach(
              (file, why) ->
                  pathJudge
                      .dangerous(
                          Subject.EDITING, file, why.strip() + " would be overwritten for good")
                      .ifPresent(concerns::add));
    }
    return concerns;
  }

  private List<String> byArguments() {
    ProgramArguments arguments = part.arguments();
    return switch (part.program()) {
      case "cp", "mv", "install", "rsync" ->
          arguments.has("n", "--no-clobber") ? List.of() : copies();
      case "ln" -> arguments.has("f", "--force") ? KnownPrograms.outputs(part) : List.of();
      case "tee" -> arguments.has("a", "--append") ? List.of() : KnownPrograms.outputs(part);
      case "dd", "curl", "sort", "wget" -> KnownPrograms.outputs(part);
      default -> List.of();
    };
  }

  /** A folder that is copied onto another replaces the files that both have. */
  private List<String> copies() {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, String> copy : KnownPrograms.transfers(part).entrySet()) {
      String to = copy.getValue();
      names.add(to);
      Path from = part.path(copy.getKey()).filter(Files::isDirectory).orElse(null);
      if (from != null && part.path(to).filter(Files::isDirectory).isPresent()) {
        try (Stream<Path> all = Files.walk(from)) {
          all.limit(MAX_COPIED).forEach(file -> names.add(to + "/" + from.relativize(file)));
        } catch (IOException | UncheckedIOException unreadable) {
          // The command cannot copy it either.
        }
      }
    }
    return names;
  }

  /** Whether the line writes to this name by {@code >>} alone. */
  private boolean appends(Redirect redirect) {
    String name = "\\s*" + Pattern.quote(redirect.file().source());
    return Pattern.compile(">>" + name).matcher(line).find()
        && !Pattern.compile("(?<!>)>[|&]?" + name).matcher(line).find();
  }
}
