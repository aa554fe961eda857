/** The front end for scripts: one task, progress on stderr, and the result on stdout. */
@NullMarked
package dev.lungo.frontend.headless;

import org.jspecify.annotations.NullMarked;
