package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the concerns that are particular to git: a push, a commit without the signature that the
 * repository wants, and a hook that would run outside the sandbox.
 */
record GitConcerns(
    RuleSet rules, PathClassifier paths, GitFacts gitFacts, RunConditions conditions) {
  private static final String COMMIT_HOOKS =
      "pre-commit prepare-commit-msg commit-msg post-commit post-rewrite";
  private static final String ALL_HOOKS =
      COMMIT_HOOKS
          + " pre-merge-commit post-merge post-checkout pre-rebase applypatch-msg pre-applypatch post-applypatch pre-auto-gc";

  /** A hook as Git LFS installs it, which runs no file of the project. */
  private static final String LFS_HOOK =
      "#!/bin/sh\ncommand -v git-lfs [^\n]*\ngit lfs [a-z-]+ \"\\$@\"\n*";

  /** {@code allowed} says whether an allow rule that names the program matches the part. */
  List<Concern> of(CommandPart part, boolean allowed, boolean hasSandbox) {
    if (!part.program().equals("git") || conditions.mode() == Mode.BYPASS) {
      return List.of();
    }
    GitCommand git = GitCommand.of(part);
    Path folder = part.path(git.folder()).map(paths::real).orElse(paths.workspace().root());
    List<Concern> concerns = new ArrayList<>();
    if (git.pushes() && conditions.sandboxed() && !allowed) {
      concerns.add(
          Concern.ordinary(
              part.shown() + " would change another repository",
              CommandGrants.rule(part),
              CommandGrants.of(part, Effect.Reach.SANDBOX, paths)));
    }
    boolean otherSettings =
        !git.onlyReads()
            && part.command().assignments().stream()
                .anyMatch(word -> word.source().startsWith("GIT_CONFIG"));
    if ((git.mayTurnOffSigning() || otherSettings) && gitFacts.signs(folder)) {
      concerns.add(
          Concern.dangerous(
              part.shown()
                  + " may leave out the signature that this repository wants (to sign, run git with outside=true)",
              part.exactRule(),
              ""));
    }
    if (!conditions.sandboxed() && !git.onlyReads() && hasSandbox) {
      gitFacts
          .hooksFolder(folder)
          .flatMap(hooks -> activeHook(git, hooks))
          .ifPresent(hook -> concerns.add(unconfined(part, hook)));
    }
    return concerns;
  }

  /**
   * A rule for git says nothing of the scripts and tests that a hook starts, which the model edits.
   */
  private Concern unconfined(CommandPart part, Path hook) {
    String reason =
        part.shown()
            + " would run the hook "
            + paths.workspace().display(hook)
            + " outside the sandbox, and with it files that the model can change (only pushing and signing need outside=true)";
    return new Concern(
        Concern.Severity.MUST_ASK,
        reason,
        Concern.allowFlag("Bash(" + WildcardPattern.quote(paths.workspace().display(hook)) + ")"),
        Grant.NONE);
  }

  private Optional<Path> activeHook(GitCommand git, Path hooks) {
    String names =
        switch (git.subcommand()) {
          case "push" -> "pre-push";
          case "commit" -> COMMIT_HOOKS;
          case "checkout", "switch", "restore", "worktree", "clone" -> "post-checkout";
          case "add",
              "branch",
              "config",
              "fetch",
              "ls-remote",
              "mv",
              "remote",
              "reset",
              "rm",
              "stash",
              "tag",
              "lfs" ->
              "";
          case "am", "cherry-pick", "merge", "pull", "rebase", "revert", "submodule" -> ALL_HOOKS;
          default -> ALL_HOOKS + " pre-push"; // It may be an alias.
        };
    // The word could also be the value of an option, as in -m --no-verify.
    int at = git.arguments().all().indexOf("--no-verify");
    boolean unverified =
        at >= 0
            && !git.arguments().get(at - 1).startsWith("-")
            && !git.arguments().all().contains("--verify")
            && git.subcommand().matches("push|commit");
    for (String name :
        (names + " reference-transaction post-index-change").strip().split(" ", -1)) {
      Path hook = hooks.resolve(name);
      String shown = paths.workspace().display(hook);
      if (Files.isExecutable(hook)
          && !(unverified && name.matches("pre-commit|commit-msg|pre-push"))
          && !isHarmless(hook)
          && !rules.allow(rule -> rule.namesCommand(shown))) {
        return Optional.of(hook);
      }
    }
    return Optional.empty();
  }

  /** Husky installs every hook in {@code .husky/_}, and each runs its namesake above, if any. */
  private static boolean isHarmless(Path hook) {
    try {
      String text = TextFile.read(hook).orElse("");
      Path folder = hook.resolveSibling("");
      return text.matches(LFS_HOOK)
          || (folder.endsWith(".husky/_")
              && text.strip().endsWith("/h\"")
              && !Files.exists(folder.resolveSibling(hook.getFileName())));
    } catch (IOException unreadable) {
      return false;
    }
  }
}
