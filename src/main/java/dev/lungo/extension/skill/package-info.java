/** Skills and custom slash commands: Markdown that joins the conversation when it is used. */
@NullMarked
package dev.lungo.extension.skill;

import org.jspecify.annotations.NullMarked;
