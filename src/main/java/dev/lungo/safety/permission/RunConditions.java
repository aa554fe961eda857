package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Mode;

/**
 * The circumstances in which a command would run.
 *
 * @param sandboxed whether a sandbox keeps its writes within the workspace and hides credentials
 * @param online whether it can reach other machines
 */
record RunConditions(Mode mode, boolean sandboxed, boolean online, Cancellation cancellation) {}
