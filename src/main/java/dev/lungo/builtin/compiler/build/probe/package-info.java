/**
 * A Maven core extension that reports what {@code mvn test} would do. These classes never run in
 * lungo: they are copied into the sandbox and run in the project's own Maven, so they use only the
 * JDK and the API that Maven 3.6 to 4 have in common.
 */
@NullMarked
package dev.lungo.builtin.compiler.build.probe;

import org.jspecify.annotations.NullMarked;
