/**
 * Skills and custom slash commands: Markdown files whose text is added to the conversation on use.
 */
@NullMarked
package dev.lungo.extension.skill;

import org.jspecify.annotations.NullMarked;
