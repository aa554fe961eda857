/**
 * Undo. {@link dev.lungo.checkpoint.Checkpoints} looks at the files before and after each call and
 * writes the difference to the turn's journal, so what happens between calls stays the user's.
 * {@link dev.lungo.checkpoint.History} plays a journal backwards, merging it with later edits.
 */
@NullMarked
package dev.lungo.checkpoint;

import org.jspecify.annotations.NullMarked;
