/** What the model is told before the task: how to work, the project's instructions, and memory. */
@NullMarked
package dev.lungo.context.prompt;

import org.jspecify.annotations.NullMarked;
