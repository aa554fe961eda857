/** The {@code run_tests} tool, which runs a Maven or Gradle project's tests without the build. */
@NullMarked
package dev.lungo.builtin.compiler.tests;

import org.jspecify.annotations.NullMarked;
