package dev.lungo.conversation;

/**
 * One file of a {@link SlashCommand.Patch}.
 *
 * @param path relative to the workspace, if the file is in it
 * @param size such as "+3 -1", "new +3" or "binary"
 * @param unified its part of the patch, with secrets masked
 * @param undo takes the change back, once the user has confirmed that
 */
public record FileDiff(String path, String size, String unified, SlashCommand.Handler undo) {}
