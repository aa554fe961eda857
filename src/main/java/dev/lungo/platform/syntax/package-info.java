/**
 * Parses source files and shell commands with tree-sitter, for outlines, syntax checks, permissions
 * and receipts.
 */
@NullMarked
package dev.lungo.platform.syntax;

import org.jspecify.annotations.NullMarked;
