/** The user's draft: editing, pastes, history and completion. */
@NullMarked
package dev.lungo.frontend.repl.input;

import org.jspecify.annotations.NullMarked;
