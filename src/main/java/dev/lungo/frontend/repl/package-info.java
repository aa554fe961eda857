/**
 * The interactive front end. {@link dev.lungo.repl.Repl} routes keys and lays out the live zone; a
 * {@code Session} runs the agent on other threads, which reach the screen only by posting tasks to
 * the {@link dev.lungo.repl.terminal.Console}.
 */
@NullMarked
package dev.lungo.frontend.repl;

import org.jspecify.annotations.NullMarked;
