/**
 * The program that runs in the tests' own JVM. Its classes are copied there alone, so they may use
 * only the JDK and those parts of the JUnit Platform that versions 1 and 6 both have.
 */
@NullMarked
package dev.lungo.builtin.compiler.tests.runner;

import org.jspecify.annotations.NullMarked;
