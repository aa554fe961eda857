package dev.lungo.safety.sandbox;

import dev.lungo.conversation.Effect;

/**
 * How the sandbox stood in a command's way.
 *
 * @param cause a sentence for the model
 * @param needs the access with which the command would not have been stopped
 * @param setting what the user can set to lift it for good; empty if there is nothing
 */
public record Denial(String cause, Effect.Reach needs, String setting) {}
