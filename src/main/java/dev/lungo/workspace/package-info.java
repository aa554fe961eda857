/** The user's files and processes: paths, text, safe writes, walking the tree, and the shell. */
@NullMarked
package dev.lungo.workspace;

import org.jspecify.annotations.NullMarked;
