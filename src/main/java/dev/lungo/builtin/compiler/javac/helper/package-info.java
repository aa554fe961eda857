/**
 * The program that runs in the helper JVM, inside the sandbox. It starts in {@code JavacHelper}.
 */
@NullMarked
package dev.lungo.builtin.compiler.javac.helper;

import org.jspecify.annotations.NullMarked;
