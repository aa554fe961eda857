/**
 * The types that all other packages share: messages, the transcript, a turn, the effect of a tool
 * call, and the events that a front end shows. This package depends only on the JDK.
 */
@NullMarked
package dev.lungo.conversation;

import org.jspecify.annotations.NullMarked;
