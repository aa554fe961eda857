/**
 * Keeps a conversation inside the model's window. Until the window is nearly full nothing changes,
 * so the provider's cache stays warm. Then old output gives way to handles that can be read again,
 * or, if that frees too little, older messages give way to a summary. Start with {@link
 * dev.lungo.compaction.Compaction}.
 */
@NullMarked
package dev.lungo.context.compaction;

import org.jspecify.annotations.NullMarked;
