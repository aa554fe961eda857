/** Compile errors from the language servers that are installed, for languages other than Java. */
@NullMarked
package dev.lungo.builtin.compiler.lsp;

import org.jspecify.annotations.NullMarked;
