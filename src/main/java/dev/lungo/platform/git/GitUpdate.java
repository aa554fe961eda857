package dev.lungo.platform.git;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans changes to a repository that someone else may have changed meanwhile. The index merges by
 * file, the stashes by entry and the config by section; anything else must still be as the change
 * expects. {@link GitWriter} carries the steps out.
 */
public final class GitUpdate {
  private static final String STASH = "refs/stash";

  private final GitFiles files;
  private final Git git;
  private final Map<String, Optional<String>> planned = new HashMap<>();
  private final SortedSet<String> conflicts = new TreeSet<>();

  /** {@code files} are the repository's as they are now. */
  public GitUpdate(GitFiles files, Git git) {
    this.files = files;
    this.git = git;
  }

  /** Whether the text is the full id of an object. */
  public static boolean isId(@Nullable String text) {
    return text != null
        && (text.length() == 40 || text.length() == 64)
        && text.chars().allMatch(digit -> "0123456789abcdef".indexOf(digit) >= 0);
  }

  /** The steps that make these changes, after any that were planned before. */
  public List<GitChange> plan(List<GitChange> changes) throws IOException {
    List<GitChange> steps = new ArrayList<>();
    for (GitChange change : changes) {
      String name = change.name();
      String now = value(name);
      switch (change.kind()) {
        case REFLOG -> {
          String added = Reflogs.added(change.after(), files.load(name));
          step(name, added.isEmpty() ? null : added, steps);
        }
        case NOTE -> step(name, change.after(), steps);
        case INDEX -> planIndex(change, now, steps);
        case STASHES -> {
          String merged = Reflogs.mergeStashes(change.before(), change.after(), now);
          List<String> ids = Reflogs.targets(merged);
          step(name, merged, steps);
          step(STASH, ids.isEmpty() ? null : ids.get(ids.size() - 1), steps);
        }
        default -> {
          if (name.equals(STASH)) {
            continue; // It follows from the list of stashes.
          } else if (Objects.equals(now, change.before()) || Objects.equals(now, change.after())) {
            step(name, change.after(), steps);
          } else if (change.kind() == GitFileKind.CONFIG) {
            ConfigSections.merge(change.before(), change.after(), now)
                .ifPresentOrElse(text -> step(name, text, steps), () -> conflicts.add(name));
          } else if (!GitFileKind.isLeftover(name)) {
            conflicts.add(name);
          }
        }
      }
    }
    return steps;
  }

  /** The names that someone else has changed in a way that cannot be merged. */
  public SortedSet<String> conflicts() {
    return conflicts;
  }

  /** A value as it will be after the steps so far. */
  public @Nullable String value(String name) {
    Optional<String> value = planned.get(name);
    return value == null ? files.value(name) : value.orElse(null);
  }

  /** The {@link GitFileKind#worktree}s that will be on this branch after the steps so far. */
  public List<String> worktreesOn(String branch) {
    Set<String> names = new HashSet<>(files.entries().keySet());
    names.addAll(planned.keySet());
    return names.stream()
        .filter(name -> GitFileKind.local(name).equals("HEAD"))
        .filter(name -> ("ref: " + GitFiles.encode(branch)).equals(value(name)))
        .map(GitFileKind::worktree)
        .toList();
  }

  /** Throws unless the repository has every object that the steps lead to, with all its history. */
  public void checkObjects(List<GitChange> steps) throws IOException {
    Set<String> tips = new HashSet<>();
    List<String> words = new ArrayList<>(List.of("--no-replace-objects"));
    boolean cut = false;
    for (GitChange step : steps) {
      tips.addAll(objects(step));
      cut |= step.name().equals("shallow");
    }
    Path shallow = cut ? Files.createTempFile(files.folder(), "shallow_", ".lock") : null;
    try {
      if (shallow != null) {
        Files.writeString(shallow, Objects.requireNonNullElse(value("shallow"), ""));
        words.addAll(List.of("--shallow-file", shallow.toString()));
      } else if (tips.isEmpty()) {
        return;
      }
      words.addAll(
          List.of("rev-list --objects --quiet --missing=allow-promisor --stdin".split(" ")));

      byte[] input = String.join("\n", tips).getBytes(StandardCharsets.UTF_8);
      Git.Result result = walk(words, cut ? "--all" : "--not --all", input);
      if (!result.ok() && !cut) { // The repository may have had a broken ref all along.
        result = walk(words, "--not HEAD --", input);
      }
      if (!result.ok()) {
        throw new IOException(
            "objects are missing: " + result.error().lines().findFirst().orElse(""));
      }
    } finally {
      if (shallow != null) {
        Files.delete(shallow);
      }
    }
  }

  private Git.Result walk(List<String> command, String refs, byte[] input) {
    List<String> words = new ArrayList<>(command);
    words.addAll(List.of(refs.split(" ")));
    return git.plumbing(files.folder(), new ByteArrayInputStream(input), words);
  }

  private Set<String> objects(GitChange step) throws IOException {
    String after = step.after();
    if (step.kind() == GitFileKind.REF && isId(after)) {
      boolean isBranch = step.name().startsWith("refs/heads/") || step.name().endsWith("HEAD");
      return Set.of(after + (isBranch ? "^{commit}" : ""));
    } else if (step.kind() == GitFileKind.REFLOG || step.kind() == GitFileKind.STASHES) {
      return new HashSet<>(Reflogs.targets(after));
    } else if (step.name().matches("(.*/)?(MERGE|CHERRY_PICK|REVERT)_HEAD") && after != null) {
      return after.lines().filter(GitUpdate::isId).collect(Collectors.toSet());
    } else if (step.kind() == GitFileKind.INDEX && !isPartialClone()) {
      StagedFiles index = StagedFiles.parse(after);
      return index.objects(index.differences(StagedFiles.parse(step.before())));
    }
    return Set.of();
  }

  /** A partial clone may stage files that it has not fetched. */
  private boolean isPartialClone() {
    return Objects.requireNonNullElse(value("config"), "").contains("promisor = true");
  }

  private void planIndex(GitChange change, @Nullable String now, List<GitChange> steps)
      throws IOException {
    Optional<StagedFiles> merged =
        StagedFiles.parse(now)
            .merge(StagedFiles.parse(change.before()), StagedFiles.parse(change.after()));
    if (merged.isPresent()) {
      step(change.name(), merged.get().text(), steps);
    } else {
      conflicts.add(change.name());
    }
  }

  private void step(String name, @Nullable String target, List<GitChange> steps) {
    String now = value(name);
    if (!Objects.equals(now, target)) {
      steps.add(new GitChange(files.folder(), name, now, target));
      planned.put(name, Optional.ofNullable(target));
    }
  }
}
