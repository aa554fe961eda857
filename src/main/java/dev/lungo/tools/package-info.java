/** The tools that read, change, list and search files, and the cap on any tool's output. */
@NullMarked
package dev.lungo.tools;

import org.jspecify.annotations.NullMarked;
