/** What really happened in a turn, whatever the model says, and the user's own check of it. */
@NullMarked
package dev.lungo.history.receipt;

import org.jspecify.annotations.NullMarked;
