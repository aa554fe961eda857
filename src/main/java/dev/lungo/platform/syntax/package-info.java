/** Syntax trees of source files and shell commands, from tree-sitter. */
@NullMarked
package dev.lungo.platform.syntax;

import org.jspecify.annotations.NullMarked;
