/**
 * What the model learns of the code without reading it: a map of the repository, the outline of a
 * file or folder, and the syntax errors that an edit brought in.
 */
@NullMarked
package dev.lungo.context.repomap;

import org.jspecify.annotations.NullMarked;
