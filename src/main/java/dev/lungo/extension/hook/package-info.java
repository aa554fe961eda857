/** Hooks: the user's own commands, run at fixed points of a turn, in Claude Code's format. */
@NullMarked
package dev.lungo.extension.hook;

import org.jspecify.annotations.NullMarked;
