/** Supervisors that end a turn which goes nowhere or takes too long. */
@NullMarked
package dev.lungo.guard;

import org.jspecify.annotations.NullMarked;
