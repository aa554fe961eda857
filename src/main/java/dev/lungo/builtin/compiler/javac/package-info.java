/** Checks and compiles Java with the JDK's compiler, which runs in a helper JVM. */
@NullMarked
package dev.lungo.builtin.compiler.javac;

import org.jspecify.annotations.NullMarked;
