/** Reports what really happened in a turn, whatever the model says, and runs {@code --verify}. */
@NullMarked
package dev.lungo.history.receipt;

import org.jspecify.annotations.NullMarked;
