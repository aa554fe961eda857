package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellWord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises destructive commands that no task needs, such as {@code rm -rf /}. They are refused in
 * every mode.
 */
final class ForbiddenCommands {
  private static final Set<String> SYSTEM_FOLDERS =
      ProgramArguments.setOf(
          """
          / /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /usr/bin /usr/lib /var
          /Applications /Library /System /Users""");
  private static final Pattern DISK =
      Pattern.compile("/dev/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper/|md\\d|k?mem$).*");
  private static final Pattern FORK_BOMB =
      Pattern.compile("(?:function)?([\\w:.]{1,64})(?:\\(\\))?[{(]\\1[|&]\\1[&;})].*");

  private ForbiddenCommands() {}

  /** What the part would do, if it is forbidden. */
  static Optional<String> of(CommandPart part, PathClassifier paths) {
    String program = part.program();
    ProgramArguments arguments = part.arguments();
    if (FORK_BOMB.matcher(part.invoked().replaceAll("\\s", "")).matches()) {
      return Optional.of("start processes until the machine stops");
    } else if (part.invoked().matches("(/(usr/)?s?bin/)?(shutdown|reboot|halt|poweroff)")
        || (program.equals("systemctl") && arguments.get(0).matches("reboot|halt|poweroff"))) {
      return Optional.of("shut the machine down");
    } else if (program.equals("kill") && arguments.from(1).all().contains("-1")) {
      return Optional.of("end all of the user's processes");
    }
    List<String> written = new ArrayList<>();
    if (program.matches("mkfs.*|mke2fs|mkswap|wipefs|blkdiscard")) {
      written.addAll(arguments.operands());
    } else if (program.matches("dd|shred|tee|cp")) {
      written.addAll(KnownPrograms.outputs(part));
    }
    part.command().redirects().stream()
        .filter(ShellScript.Redirect::writes)
        .forEach(redirect -> written.add(redirect.file().value()));
    return written.stream()
        .filter(DISK.asMatchPredicate())
        .map(disk -> "overwrite the disk " + disk)
        .findFirst()
        .or(() -> ruinedFolder(part, paths).map(folder -> "ruin all of " + folder));
  }

  private static Optional<Path> ruinedFolder(CommandPart part, PathClassifier paths) {
    ProgramArguments arguments = part.arguments();
    List<String> targets =
        new ProgramArguments(part.words().stream().skip(1).map(ShellWord::value).toList())
            .operands();
    boolean ruins =
        switch (part.program()) {
          case "rm" -> arguments.has("rR", "--recursive");
          case "chmod", "chown", "chgrp" -> arguments.has("R", "--recursive");
          case "find" ->
              UnrecoverableLosses.deletesWhatItFinds(part)
                  && arguments.all().stream()
                      .noneMatch(
                          word -> word.matches("-(i?name|i?path|regex|empty|[acm]time|size)"));
          default -> false;
        };
    return !ruins
        ? Optional.empty()
        : (part.program().equals("find") ? UnrecoverableLosses.startingPoints(part) : targets)
            .stream()
                .filter(target -> !target.isEmpty())
                .flatMap(target -> part.path(target.replaceFirst("(^|/)\\*+/?$", "$1.")).stream())
                .flatMap(
                    path ->
                        Stream.of(path.normalize(), UnrecoverableLosses.deletedEntry(path, paths)))
                .filter(
                    path ->
                        SYSTEM_FOLDERS.contains(path.toString()) || paths.home().startsWith(path))
                .findFirst();
  }
}
