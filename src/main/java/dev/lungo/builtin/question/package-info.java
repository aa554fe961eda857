/** The tool by which the model asks the user a question. */
@NullMarked
package dev.lungo.builtin.question;

import org.jspecify.annotations.NullMarked;
