/** The tool that hands a task to the same loop with a fresh context, and returns its report. */
@NullMarked
package dev.lungo.builtin.subagent;

import org.jspecify.annotations.NullMarked;
