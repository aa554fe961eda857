/** Questions that take the prompt's place until they are answered. */
@NullMarked
package dev.lungo.frontend.repl.dialog;

import org.jspecify.annotations.NullMarked;
