/** The evaluation behind {@code ./eval}. It knows lungo only as a program. */
@NullMarked
package dev.lungo.evaluation;

import org.jspecify.annotations.NullMarked;
