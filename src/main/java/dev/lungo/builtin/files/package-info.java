/** The tools that read, write and edit files. */
@NullMarked
package dev.lungo.builtin.files;

import org.jspecify.annotations.NullMarked;
