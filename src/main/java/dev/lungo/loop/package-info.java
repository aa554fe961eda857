/** The agent loop, and the two seams through which features steer it. Start reading here. */
@NullMarked
package dev.lungo.loop;

import org.jspecify.annotations.NullMarked;
