package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.List;

/**
 * How the build calls javac.
 *
 * @param jdk the home of the JDK whose compiler it uses
 * @param jdkVersion that JDK's feature version, such as 17
 * @param release the language level, such as 8 or 17
 * @param encoding of the sources
 * @param flags all options but paths and folders. They include {@code --release} or {@code -source}
 *     and {@code -target}, {@code -encoding}, {@code -g}, {@code -parameters}, {@code -proc:},
 *     {@code -processor}, {@code -A}, {@code -Xplugin:} and {@code -Werror}, where the build gives
 *     them.
 * @param processorPath if it is empty, javac looks on the class path unless a flag forbids that
 */
public record CompilerOptions(
    Path jdk,
    int jdkVersion,
    int release,
    String encoding,
    List<String> flags,
    List<Path> processorPath) {}
