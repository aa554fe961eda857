/** The command line and the exit status. Only this package touches the process's own streams. */
@NullMarked
package dev.lungo.cli;

import org.jspecify.annotations.NullMarked;
