package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;

/** A Maven module or a Gradle project that has Java sources. */
public record BuildModule(Path folder, SourceSet main, SourceSet test, TestRunner runner) {}
