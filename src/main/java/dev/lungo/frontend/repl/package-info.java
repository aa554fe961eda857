/**
 * The interactive front end; start at {@link dev.lungo.frontend.repl.Repl}. Below it, {@code
 * terminal} reads keys and draws, {@code input} edits the prompt, {@code dialog} asks questions,
 * {@code view} and {@code markdown} turn the agent's events into lines, and {@code text} styles and
 * measures those lines.
 */
@NullMarked
package dev.lungo.frontend.repl;

import org.jspecify.annotations.NullMarked;
