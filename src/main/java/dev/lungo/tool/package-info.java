/**
 * Defines tools and the path that every call takes: through the interceptors to the tool, which
 * first plans the call and then runs it. Also defines {@link dev.lungo.tool.Feature}.
 */
@NullMarked
package dev.lungo.tool;

import org.jspecify.annotations.NullMarked;
