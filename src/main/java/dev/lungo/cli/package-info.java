/**
 * The {@code lungo} command: its flags, subcommands and exit status. Only this package touches the
 * process's own streams and environment.
 */
@NullMarked
package dev.lungo.cli;

import org.jspecify.annotations.NullMarked;
