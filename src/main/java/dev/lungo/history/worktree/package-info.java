/** Git worktrees, in which several runs can work on one project without touching its checkout. */
@NullMarked
package dev.lungo.history.worktree;

import org.jspecify.annotations.NullMarked;
