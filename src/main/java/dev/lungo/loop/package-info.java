/**
 * The agent loop, and the two interfaces through which features steer it: {@code Context} and
 * {@code Supervisor}. Start reading here.
 */
@NullMarked
package dev.lungo.loop;

import org.jspecify.annotations.NullMarked;
