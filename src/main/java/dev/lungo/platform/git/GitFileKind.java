package dev.lungo.platform.git;

import java.util.List;

/** What a file in a git folder is for, which decides who may change it and how changes merge. */
public enum GitFileKind {
  /** HEAD, a branch, a tag or another ref. */
  REF,
  PACKED_REFS,
  INDEX,
  /** The reflog of {@code refs/stash}, which is the list of stashes. */
  STASHES,
  /** The repository's settings, a few of which only say where a branch or submodule comes from. */
  CONFIG,
  /**
   * The state of a merge, rebase or bisection, a worktree's links, or what a checkout leaves out.
   */
  STATE,
  REFLOG,
  /** What git notes for later and can do without, such as {@code FETCH_HEAD}. */
  NOTE,
  /** Any other file that changes how git behaves. */
  SETTING,
  LOCK,
  /** A file that is not git's, or that git needs only for a moment. */
  OTHER;

  /** The pseudo-ref whose reflog keeps the commits that lungo has taken a ref away from. */
  public static final String DROPPED = "LUNGO_DROPPED";

  private static final List<String> STATE_PREFIXES =
      List.of("rebase-merge/", "rebase-apply/", "sequencer/", "MERGE_", "BISECT_");

  /** The kind of the file at this path in a git folder. */
  public static GitFileKind of(String name) {
    String local = local(name);
    boolean shared = local.length() == name.length();
    if (name.endsWith(".lock")) {
      return LOCK;
    } else if (local.startsWith("refs/")) {
      return REF;
    } else if (local.startsWith("logs/")) {
      return name.equals("logs/refs/stash") ? STASHES : REFLOG;
    } else if (local.equals("info/sparse-checkout")) {
      return STATE;
    } else if (local.startsWith("info/")) {
      return local.equals("info/refs") || local.endsWith(".checksum") ? OTHER : SETTING;
    } else if (name.startsWith("rr-cache/")) {
      return NOTE;
    }
    return switch (local) {
      case "HEAD" -> REF;
      case "index" -> INDEX;
      case "packed-refs" -> shared ? PACKED_REFS : OTHER;
      case "config" -> shared ? CONFIG : SETTING;
      case "commondir", "gitdir", "locked" -> shared ? SETTING : STATE;
      case "shallow", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "AUTO_MERGE" -> STATE;
      case "SQUASH_MSG" -> STATE;
      case "FETCH_HEAD", "ORIG_HEAD", "COMMIT_EDITMSG" -> NOTE;
      case "config.worktree", DROPPED -> SETTING;
      default -> STATE_PREFIXES.stream().anyMatch(local::startsWith) ? STATE : OTHER;
    };
  }

  /** The start of a linked worktree's names, such as {@code worktrees/x/}; else empty. */
  public static String worktree(String name) {
    return name.startsWith("worktrees/") ? name.substring(0, name.indexOf('/', 10) + 1) : "";
  }

  /** The name without its {@link #worktree}. */
  public static String local(String name) {
    return name.substring(worktree(name).length());
  }

  /**
   * Whether git may leave this file of a merge behind, so that it says nothing of what is under
   * way.
   */
  public static boolean isLeftover(String name) {
    return List.of("AUTO_MERGE", "MERGE_RR", "REBASE_HEAD").contains(local(name));
  }

  /** Whether a change to such a file is work, which undo takes back. */
  public boolean isWork() {
    return this == REF || this == INDEX || this == STASHES || this == CONFIG || this == STATE;
  }
}
