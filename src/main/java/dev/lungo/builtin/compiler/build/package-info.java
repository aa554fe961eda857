/** Learns from Maven or Gradle how a project is compiled and tested. */
@NullMarked
package dev.lungo.builtin.compiler.build;

import org.jspecify.annotations.NullMarked;
