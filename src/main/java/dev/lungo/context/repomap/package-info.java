/** What the model is told about the project in its first request, and the {@code outline} tool. */
@NullMarked
package dev.lungo.context.repomap;

import org.jspecify.annotations.NullMarked;
