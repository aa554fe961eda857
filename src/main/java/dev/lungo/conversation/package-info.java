/**
 * The words that every other package speaks: messages, the transcript, a turn, the effect of a tool
 * call and the events that a front end shows. It depends on the JDK alone.
 */
@NullMarked
package dev.lungo.conversation;

import org.jspecify.annotations.NullMarked;
