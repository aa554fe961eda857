/** The user's files: paths, globs, encodings, diffs and safe writes. */
@NullMarked
package dev.lungo.platform.files;

import org.jspecify.annotations.NullMarked;
