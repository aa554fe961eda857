/**
 * The terminal itself: its modes, its keys, and a screen of two zones. Finished lines are printed
 * once into ordinary scrollback; only the few live rows below them are ever redrawn.
 */
@NullMarked
package dev.lungo.frontend.repl.terminal;

import org.jspecify.annotations.NullMarked;
