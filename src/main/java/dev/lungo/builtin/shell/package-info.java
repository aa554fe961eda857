/** The tools that run commands and manage background jobs. */
@NullMarked
package dev.lungo.builtin.shell;

import org.jspecify.annotations.NullMarked;
