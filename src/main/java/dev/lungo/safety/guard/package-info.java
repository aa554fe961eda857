/** Supervisors that end a turn which goes nowhere or takes too long. */
@NullMarked
package dev.lungo.safety.guard;

import org.jspecify.annotations.NullMarked;
