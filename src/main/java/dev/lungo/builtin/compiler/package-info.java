/** Tells the model of the errors that its edit brought in. */
@NullMarked
package dev.lungo.builtin.compiler;

import org.jspecify.annotations.NullMarked;
