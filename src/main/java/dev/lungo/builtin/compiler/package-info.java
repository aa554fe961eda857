/** Tells the model about the syntax errors and compile errors that its edits introduced. */
@NullMarked
package dev.lungo.builtin.compiler;

import org.jspecify.annotations.NullMarked;
