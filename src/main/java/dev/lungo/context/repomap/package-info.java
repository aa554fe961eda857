/**
 * Shows the model the structure of the code without its full text: a map of the repository, and the
 * outline of a file or folder.
 */
@NullMarked
package dev.lungo.context.repomap;

import org.jspecify.annotations.NullMarked;
