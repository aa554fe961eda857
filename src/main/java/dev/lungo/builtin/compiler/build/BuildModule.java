package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;

/**
 * A Maven module or a Gradle project that has Java sources.
 *
 * @param name what selects it in the build: {@code group:artifact} for Maven's {@code -pl}, or a
 *     Gradle path such as {@code :app}, which is {@code :} for the root
 */
public record BuildModule(
    String name, Path folder, SourceSet main, SourceSet test, TestRunner runner) {}
