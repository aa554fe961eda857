/**
 * Confines commands. A {@link dev.lungo.safety.sandbox.MountPlan} says what a command may read and
 * write, and bubblewrap on Linux or Seatbelt on macOS enforces it.
 */
@NullMarked
package dev.lungo.safety.sandbox;

import org.jspecify.annotations.NullMarked;
