/**
 * Decides which tool calls run, which need the user's approval and which are refused. Start reading
 * at {@link dev.lungo.safety.permission.Permissions}.
 */
@NullMarked
package dev.lungo.safety.permission;

import org.jspecify.annotations.NullMarked;
