/**
 * The tools that read, write, edit and list files, and the cap on the size of every tool result.
 */
@NullMarked
package dev.lungo.builtin.files;

import org.jspecify.annotations.NullMarked;
