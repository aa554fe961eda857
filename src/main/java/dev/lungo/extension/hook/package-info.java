/** The user's own commands, run at fixed points of a turn under Claude Code's contract. */
@NullMarked
package dev.lungo.extension.hook;

import org.jspecify.annotations.NullMarked;
