/** Walks a tree of folders on several threads, and applies git's ignore rules to it. */
@NullMarked
package dev.lungo.platform.tree;

import org.jspecify.annotations.NullMarked;
