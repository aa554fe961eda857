/** Supervisors that stop a turn which repeats itself, gives no answer or takes too long. */
@NullMarked
package dev.lungo.safety.guard;

import org.jspecify.annotations.NullMarked;
