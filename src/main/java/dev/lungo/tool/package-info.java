/**
 * What a tool is, and the one path that every call takes: through the interceptors, to the tool's
 * plan, to its body.
 */
@NullMarked
package dev.lungo.tool;

import org.jspecify.annotations.NullMarked;
