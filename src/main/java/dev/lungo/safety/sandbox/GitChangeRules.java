package dev.lungo.safety.sandbox;

import dev.lungo.platform.git.ConfigSections;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.git.StagedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a command's changes to a mirror reach the real repository. It lets through only
 * what it knows, so that nothing makes the user's own git run a program or look elsewhere.
 */
final class GitChangeRules {
  /** A value that continues on no other line, and starts no option. */
  private static final String VALUE = " = [^-\\\\\\p{Cntrl}][^\\\\\\p{Cntrl}]*";

  /** An address that names no helper program. */
  private static final String URL = "\turl(?!.*::)" + VALUE;

  private static final String NAMED = " \"[^\"\\\\\\p{Cntrl}]+\"]\n";
  private static final String CORE =
      "\t(repositoryformatversion|filemode|logallrefupdates|ignorecase|symlinks|precomposeunicode)"
          + " = \\w+|\tbare = false";

  private final Path real;
  private final List<Path> roots;
  private final Set<Path> ownFolders;

  /** The settings that were not let through. */
  final SortedSet<String> refused = new TreeSet<>();

  /** The sections that commands go on seeing, although the real repository does not get them. */
  final Set<String> forSession = new TreeSet<>();

  /** The folders that the changes stage as submodules, from their checkout's top. */
  final List<String> submodules = new ArrayList<>();

  /**
   * Takes the real git folder and the writable folders.
   *
   * @param ownFolders the git folders of the checkouts that the session works in
   */
  GitChangeRules(Path real, List<Path> roots, Set<Path> ownFolders) {
    this.real = real;
    this.roots = roots;
    this.ownFolders = ownFolders;
  }

  /** The changes that may be made. It throws if one is such as git would never make. */
  List<GitChange> filter(List<GitChange> changes, GitFiles now) throws IOException {
    List<GitChange> allowed = new ArrayList<>();
    for (GitChange change : changes) {
      String name = change.name();
      String local = GitFileKind.local(name);
      boolean shared =
          local.equals(name)
              && !name.matches("(logs/)?[A-Z_]+|index|(rebase-|sequencer/|info/sparse).*");
      if (!isName(name)) {
        throw new IOException(name + " is no valid name");
      } else if (!shared && !isOwn(GitFileKind.worktree(name), now)) {
        continue; // Git prunes the worktrees that the sandbox hides.
      }
      GitChange made =
          switch (change.kind()) {
            case SETTING -> refuse(name, change);
            case CONFIG ->
                change.withAfter(config(change.before(), change.after(), now.value(name)));
            case STATE -> state(change, now.value(name));
            case REF -> checkRef(change);
            case INDEX -> checkIndex(change);
            default -> change;
          };
      if (!Objects.equals(made.before(), made.after())) {
        allowed.add(made);
      }
    }
    return allowed;
  }

  /** Whether a worktree is the session's, lies in a writable folder, or has no files. */
  boolean isOwn(String worktree, GitFiles now) {
    return ownFolders.contains(real.resolve(worktree))
        || (!worktree.isEmpty() && isWithinReach(worktree, now.value(worktree + "gitdir")));
  }

  /**
   * The config with only those changes that say where a branch or a submodule comes from.
   *
   * @param now the real repository's; null for a submodule that has just been cloned
   */
  String config(@Nullable String before, @Nullable String after, @Nullable String now) {
    boolean isNew = now == null;
    ConfigSections old = new ConfigSections(before);
    ConfigSections wanted = new ConfigSections(after);
    ConfigSections result = new ConfigSections(before);
    for (String header : old.differences(wanted)) {
      Predicate<String> plain =
          plainLines(header, old, isNew ? wanted : new ConfigSections(now), isNew);
      List<String> had = old.body(header).lines().toList();
      List<String> has = List.of(wanted.body(header).split("\n"));
      boolean removable = header.matches("\\[(branch|submodule)" + NAMED);
      List<String> others = new ArrayList<>(has);
      others.removeIf(line -> line.isEmpty() || had.contains(line) || plain.test(line));
      had.stream().filter(line -> !removable && !has.contains(line)).forEach(others::add);
      if (!isNew && isForSession(header, others, wanted, new ConfigSections(now))) {
        forSession.add(header);
      } else if (others.isEmpty()
          && (removable
              || (!has.get(0).isEmpty() && header.matches("\\[\\w+(]\n|" + NAMED + ")")))) {
        result.take(header, wanted);
      } else {
        String section = header.strip().replaceAll("[\\[\\]\"]", "").replace(' ', '.');
        refused.add(
            others.isEmpty() ? section : section + "." + others.get(0).strip().split("\\W", 2)[0]);
      }
    }
    return result.text();
  }

  /** Later commands need an author's name, a new remote and the branches that track it. */
  private static boolean isForSession(
      String header, List<String> changed, ConfigSections wanted, ConfigSections users) {
    if (header.startsWith("[branch ")) {
      return changed.stream().allMatch(line -> line.startsWith("\tremote = "))
          && wanted
              .body(header)
              .lines()
              .anyMatch(line -> tracks(line, wanted) && !tracks(line, users));
    }
    return header.equals("[user]\n")
        ? changed.stream().allMatch(line -> line.matches("\t(name|email) = .*"))
        : header.matches("\\[remote" + NAMED)
            && !users.has(header)
            && wanted.body(header).lines().allMatch(line -> line.matches(URL + "|\tfetch" + VALUE));
  }

  /** Whether a branch's setting names one of the config's remotes. */
  private static boolean tracks(String line, ConfigSections config) {
    return line.startsWith("\tremote = ")
        && config.has("[remote \"" + line.substring(10) + "\"]\n");
  }

  private Predicate<String> plainLines(
      String header, ConfigSections old, ConfigSections remotes, boolean isNew) {
    if (header.startsWith("[branch ")) {
      return line ->
          line.matches(
                  "\t(merge|description|vscode-merge-base)"
                      + VALUE
                      + "|\trebase = (true|false|merges)")
              || line.equals("\tremote = .")
              || tracks(line, remotes);
    } else if (header.startsWith("[submodule ")) {
      return line ->
          line.matches("\tactive = \\w+|\tupdate = (checkout|rebase|merge|none)")
              || (line.matches(URL) && !old.body(header).contains("url"));
    } else if (header.startsWith("[lfs")) {
      return line -> line.matches("\t(repositoryformatversion|access|locksverify) = \\w+");
    } else if (isNew && header.startsWith("[core]")) {
      return line ->
          line.matches(CORE)
              || (line.matches("\tworktree = [^\"\\\\#;\\p{Cntrl}]+")
                  && isCheckout(line.substring(12)));
    } else if (isNew && header.startsWith("[remote ")) {
      return line ->
          line.matches(URL + "|\t(fetch|tagOpt|promisor|partialclonefilter) = [^\\\\\\p{Cntrl}]+");
    }
    return line -> isNew && line.equals("\tobjectformat = sha256");
  }

  private boolean isCheckout(String relative) {
    Path folder = MountPlan.real(real.resolve(GitFiles.decode(relative)).normalize());
    return folder != null
        && !(folder + "/").contains("/.git/")
        && roots.stream().anyMatch(root -> folder.startsWith(root) && !folder.equals(root));
  }

  private GitChange state(GitChange change, @Nullable String now) throws IOException {
    String name = change.name();
    String after = change.after();
    if (after != null && name.endsWith("/commondir") && !after.equals("../..\n")) {
      throw new IOException(name + " leads to another repository");
    } else if (name.endsWith("/gitdir") && !isWithinReach(GitFileKind.worktree(name), after)) {
      throw new IOException(name + " leads out of the workspace");
    }
    return new GitChange(
        real,
        name,
        SequencerFiles.harmless(name, change.before(), now),
        SequencerFiles.harmless(name, after, now));
  }

  private boolean isWithinReach(String worktree, @Nullable String gitFile) {
    if (gitFile == null) {
      return true;
    }
    Path file = MountPlan.real(real.resolve(worktree).resolve(GitFiles.decode(gitFile.strip())));
    return file == null || roots.stream().anyMatch(file::startsWith);
  }

  private GitChange refuse(String name, GitChange change) {
    refused.add(".git/" + name);
    return change.withAfter(change.before());
  }

  private static GitChange checkRef(GitChange change) throws IOException {
    String after = change.after();
    if (after != null
        && !GitUpdate.isId(after)
        && !(after.startsWith("ref: refs/") && isName(after.substring(5)))) {
      throw new IOException(change.name() + " names no commit");
    }
    return change;
  }

  /** Git checks a name when it is staged, and trusts it when it later writes the file. */
  private GitChange checkIndex(GitChange change) throws IOException {
    StagedFiles index = StagedFiles.parse(change.after());
    for (String name : index.differences(StagedFiles.parse(change.before()))) {
      if (name.matches("(?is)/.*|(.*/)?(\\.|\\.\\.|\\.git)(/.*)?")) {
        throw new IOException("the index has the invalid name " + name);
      } else if (index.isSubmodule(name)) {
        submodules.add(GitFiles.decode(name));
      }
    }
    return change;
  }

  private static boolean isName(String name) {
    return !name.matches("(?s).*(\\.\\.|/\\.|//|[\\p{Cntrl} ~^:?*\\[\\\\]).*|.*(/|\\.lock)");
  }
}
