/**
 * Renders Markdown as it streams. Each finished row is emitted once, in time linear in the text.
 */
@NullMarked
package dev.lungo.frontend.repl.markdown;

import org.jspecify.annotations.NullMarked;
