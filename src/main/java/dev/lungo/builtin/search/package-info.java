/** The tool that searches the text of files. */
@NullMarked
package dev.lungo.builtin.search;

import org.jspecify.annotations.NullMarked;
