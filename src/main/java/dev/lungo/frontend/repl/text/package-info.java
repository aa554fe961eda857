/** Styled lines that are safe to print, and their widths in a terminal's columns. */
@NullMarked
package dev.lungo.frontend.repl.text;

import org.jspecify.annotations.NullMarked;
