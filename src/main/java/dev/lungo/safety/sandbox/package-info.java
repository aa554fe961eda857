/**
 * Confines commands. A {@code View} says what they may see and write at this moment; bubblewrap on
 * Linux, or Seatbelt on macOS, enforces it.
 */
@NullMarked
package dev.lungo.safety.sandbox;

import org.jspecify.annotations.NullMarked;
