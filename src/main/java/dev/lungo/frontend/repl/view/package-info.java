/** Turns the agent's events into lines: live ones while work runs, and finished ones after it. */
@NullMarked
package dev.lungo.frontend.repl.view;

import org.jspecify.annotations.NullMarked;
