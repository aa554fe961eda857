/** Child processes, shells and background threads. */
@NullMarked
package dev.lungo.platform.process;

import org.jspecify.annotations.NullMarked;
