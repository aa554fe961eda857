/** Markdown as it streams: each finished row comes out once, in time linear in the text. */
@NullMarked
package dev.lungo.frontend.repl.markdown;

import org.jspecify.annotations.NullMarked;
