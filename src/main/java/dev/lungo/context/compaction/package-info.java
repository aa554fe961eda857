/**
 * Keeps a conversation inside the model's context window. Nothing changes until the window is
 * nearly full, so the provider's cache stays warm. Then old output is moved to files, or, if that
 * frees too little, older messages are replaced by a summary. Start with {@link
 * dev.lungo.context.compaction.Compaction}.
 */
@NullMarked
package dev.lungo.context.compaction;

import org.jspecify.annotations.NullMarked;
