package dev.lungo.safety.permission;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A git command, split at its subcommand. It knows which subcommands only read and which destroy
 * work.
 *
 * @param options the options before the subcommand, with their values
 * @param arguments the arguments after the subcommand
 */
record GitCommand(ProgramArguments options, String subcommand, ProgramArguments arguments) {
  private static final Set<String> OPTIONS_WITH_VALUE =
      ProgramArguments.setOf("-C -c --git-dir --work-tree --namespace --config-env --attr-source");
  private static final Set<String> READ_ONLY_SUBCOMMANDS =
      ProgramArguments.setOf(
          """
          status log diff show blame shortlog describe grep ls-files ls-tree cat-file rev-parse
          rev-list merge-base name-rev show-ref for-each-ref check-ignore count-objects diff-tree
          version""");
  private static final Set<String> LISTING_OPTIONS =
      ProgramArguments.setOf("-a -r -v -vv -av -l --all --list --remotes --show-current --verbose");

  static GitCommand of(CommandPart part) {
    ProgramArguments all = part.arguments();
    int at = 0;
    while (all.get(at).startsWith("-")) {
      at += OPTIONS_WITH_VALUE.contains(all.get(at)) ? 2 : 1;
    }
    ProgramArguments options =
        new ProgramArguments(all.all().subList(0, Math.min(at, all.all().size())));
    return new GitCommand(options, all.get(at), all.from(at + 1));
  }

  /** The folder that {@code -C} leads to, from where the part runs. */
  String folder() {
    return options.values("-C").stream()
        .reduce(".", (from, to) -> to.startsWith("/") ? to : from + "/" + to);
  }

  /** Whether its options only choose the folder or switch off the pager. */
  boolean hasPlainOptions() {
    for (int at = 0; at < options.all().size(); at++) {
      if (options.get(at).equals("-C")) {
        at++;
      } else if (!List.of("--no-pager", "-P", "--no-optional-locks", "--version")
          .contains(options.get(at))) {
        return false;
      }
    }
    return options.areKnown();
  }

  boolean definesAlias() {
    return options.all().stream()
        .anyMatch(option -> option.toLowerCase(Locale.ROOT).contains("alias."));
  }

  boolean pushes() {
    return subcommand.matches("push|send-pack")
        || (subcommand.matches("lfs|subtree") && arguments.operands().contains("push"));
  }

  /** Whether it switches signing off, for itself or in the settings. */
  boolean mayTurnOffSigning() {
    List<String> settings = new ArrayList<>(options.all());
    if (subcommand.equals("config")
        && (arguments.operands().size() > 1 || arguments.has("", "--unset"))) {
      settings.addAll(arguments.all());
    }
    return arguments.all().stream()
            .anyMatch(word -> word.startsWith("--no-gpg") || word.equals("--no-sign"))
        || settings.stream().anyMatch(word -> word.matches("(?is).*\\.gpgsign(?!=true).*"));
  }

  boolean onlyReads() {
    String first = arguments.get(0);
    return hasPlainOptions()
        && switch (subcommand) {
          case "" -> true;
          case "branch", "tag", "remote" -> LISTING_OPTIONS.containsAll(arguments.all());
          case "stash", "worktree" -> first.equals("list") && arguments.all().size() == 1;
          case "reflog" -> arguments.operands().isEmpty() && !arguments.has("", "--output");
          default ->
              READ_ONLY_SUBCOMMANDS.contains(subcommand)
                  && !arguments.has(
                      "O", "--output", "--open-files-in-pager", "--ext-diff", "--help");
        };
  }

  /** Whether it overwrites changes in the working tree that were never committed. */
  boolean discardsChanges(CommandPart part) {
    return switch (subcommand) {
      case "reset" -> arguments.has("", "--hard", "--merge");
      case "restore" -> !arguments.has("S", "--staged") || arguments.has("W", "--worktree");
      case "switch" -> arguments.has("f", "--force", "--discard-changes");
      case "rm" -> arguments.has("f", "--force") && !arguments.has("", "--cached");
      case "checkout" ->
          arguments.has("fp", "--force", "--ours", "--theirs")
              || arguments.all().contains("--")
              || (!arguments.has("bB", "--orphan")
                  && arguments.operands().stream().anyMatch(name -> isPath(name, part)));
      default -> false;
    };
  }

  private boolean isPath(String name, CommandPart part) {
    return name.matches("(?s):.*|.*\\*.*")
        || part.path(folder() + "/" + name).filter(Files::exists).isPresent();
  }

  /** What it would destroy in the repository or on a remote; empty if nothing. */
  String destroys() {
    String first = arguments.get(0);
    boolean forced = arguments.has("f", "--force");
    return switch (subcommand) {
      case "push" -> {
        boolean overwrites =
            arguments.has("fd", "--force-with-lease", "--delete", "--mirror", "--prune")
                || arguments.operands().stream().anyMatch(ref -> ref.matches("(?s)[+:].+"));
        yield when(overwrites, "commits or branches on the remote that are not in this push");
      }
      case "clean" ->
          when(
              !arguments.has("n", "--dry-run"),
              arguments.has("xX") ? "untracked and ignored files" : "untracked files");
      case "stash" -> when(first.equals("drop") || first.equals("clear"), "stashed work");
      case "branch" ->
          when(arguments.has("DMC") || forced, "the commits that only that branch holds");
      case "update-ref" -> when(arguments.has("d"), "the commits that only that ref holds");
      case "worktree" -> when(first.equals("remove") && forced, "that worktree's uncommitted work");
      case "submodule" -> when(forced, "uncommitted work in submodules");
      case "reflog" ->
          when(first.equals("expire") || first.equals("delete"), "git's record of old commits");
      case "gc" -> when(arguments.has("", "--prune"), "commits that no branch holds");
      case "prune" -> "commits that no branch holds";
      case "filter-branch", "filter-repo" -> "the repository's history as it is";
      default -> "";
    };
  }

  private static String when(boolean condition, String loss) {
    return condition ? loss : "";
  }
}
