package dev.lungo.safety.sandbox;

import dev.lungo.conversation.Effect;

/**
 * How the sandbox stood in a command's way.
 *
 * @param cause a sentence for the model
 * @param needs the access with which the command would not have been stopped
 * @param setting the setting in which the user can list the path; empty if there is none
 */
public record Denial(String cause, Effect.Reach needs, String setting) {}
