/** Tells the model about syntax errors that its edit introduced. */
@NullMarked
package dev.lungo.builtin.compiler;

import org.jspecify.annotations.NullMarked;
