/** What the agent's events look like, while they are under way and once they are over. */
@NullMarked
package dev.lungo.frontend.repl.view;

import org.jspecify.annotations.NullMarked;
