/** What a compiler or a language server must offer, so that its errors come with an edit. */
@NullMarked
package dev.lungo.builtin.compiler.errors;

import org.jspecify.annotations.NullMarked;
