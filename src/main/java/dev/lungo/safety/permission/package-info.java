/**
 * Decides which calls go ahead, which ask and which are refused. {@link dev.lungo.permission.Judge}
 * weighs a call's effects against the mode and the user's rules, and {@link
 * dev.lungo.permission.Gate} puts what is left to the user.
 */
@NullMarked
package dev.lungo.safety.permission;

import org.jspecify.annotations.NullMarked;
