/** The Java API, and the one place where all features are put together. */
@NullMarked
package dev.lungo.agent;

import org.jspecify.annotations.NullMarked;
