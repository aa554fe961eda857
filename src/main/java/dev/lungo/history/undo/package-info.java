/** Snapshots of the workspace, and undo and redo from them. */
@NullMarked
package dev.lungo.history.undo;

import org.jspecify.annotations.NullMarked;
