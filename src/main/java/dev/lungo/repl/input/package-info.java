/** The user's draft: editing, pastes, history and completion. */
@NullMarked
package dev.lungo.repl.input;

import org.jspecify.annotations.NullMarked;
