/** Models behind an HTTP endpoint: switching between them, retries and cost. */
@NullMarked
package dev.lungo.provider;

import org.jspecify.annotations.NullMarked;
