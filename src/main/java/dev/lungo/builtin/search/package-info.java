/** The tools that list files and search their text. */
@NullMarked
package dev.lungo.builtin.search;

import org.jspecify.annotations.NullMarked;
